"""The solvers other than `search`, and the list of all."""
