"""The kernels that search a tree. `contract.py` says what one is."""
