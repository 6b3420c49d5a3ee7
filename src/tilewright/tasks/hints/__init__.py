"""The next moves towards a solution."""
