"""Why there is no tiling."""
