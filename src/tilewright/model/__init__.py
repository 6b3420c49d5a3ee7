"""The model, its builders, its presolve and its symmetry."""
