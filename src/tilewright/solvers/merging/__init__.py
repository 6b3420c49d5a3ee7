"""Counting by a transfer matrix."""
