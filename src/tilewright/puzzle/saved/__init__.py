"""Tilings as files: written, and read back against their puzzle."""
