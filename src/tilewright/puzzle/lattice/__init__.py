"""Puzzles whose shapes are made of the cells of a lattice."""
