"""Short proofs that there is no tiling."""
