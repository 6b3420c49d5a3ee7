"""Model files for other programs, and the solution files that they write."""
