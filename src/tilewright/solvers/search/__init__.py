"""Compiled kernels behind one driver."""
