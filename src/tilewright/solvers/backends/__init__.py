"""The integer-programming backends, one file each."""
