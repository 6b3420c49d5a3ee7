"""Read-only arrays. A model's digest is computed once, so nothing may change it afterwards."""

import numpy as np
from scipy import sparse


def freeze(*arrays: np.ndarray | sparse.csc_array | sparse.csr_array) -> None:
    """Make these arrays read-only, in place."""
    for array in arrays:
        if isinstance(array, np.ndarray):
            array.flags.writeable = False
        else:
            # SciPy would otherwise sort the entries in place when it first needs them sorted.
            array.sum_duplicates()
            freeze(array.data, array.indices, array.indptr)
