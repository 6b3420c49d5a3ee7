"""Exact covers without geometry, as DLX files state them."""
