"""k-means on a NumPy array, through ctypes."""

import ctypes as c

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Points(c.Structure):
    _fields_ = (("values", c.c_void_p), ("type", c.c_int), ("rows", c.c_int64), ("columns", c.c_int64))


class Options(c.Structure):
    _fields_ = (
        *((name, c.c_int) for name in ("k", "max_iter", "restarts")),
        *(("tol", c.c_double), ("seed", c.c_uint64), ("init", c.c_void_p), ("progress", c.c_void_p)),
    )


class Result(c.Structure):
    _fields_ = (
        *(("inertia", c.c_double), ("iterations", c.c_int), ("converged", c.c_int)),
        *(("bad_row", c.c_int64), ("bad_column", c.c_int64), ("message", c.c_char * 200)),
    )


attune = c.CDLL("libattune.so.0")
attune.attune_kmeans_defaults.restype = Options
TYPES = [np.dtype(name) for name in ("float32", "float64", "uint8")]  # in the order of attune_type


def kmeans(data: ArrayLike, k: int) -> tuple[NDArray[np.float64], NDArray[np.int32], float]:
    """The centres, each row's label and the inertia. Data in another order or type is copied."""
    given = np.asanyarray(data)
    if given.ndim not in (1, 2) or given.dtype.kind == "c" or np.any(getattr(given, "mask", False)):
        raise ValueError("points must be the rows of a real array, with no masked values")
    rows = given if given.ndim == 2 else given[:, None]
    values = np.require(rows, rows.dtype if rows.dtype in TYPES else np.float64, ["C", "ALIGNED"])
    if not 1 <= k <= len(values):
        raise ValueError(f"k must be from 1 to the number of points, {len(values)}")
    points = Points(values.ctypes.data, TYPES.index(values.dtype), *values.shape)
    centers, labels, result = np.empty((k, values.shape[1])), np.empty(len(values), np.int32), Result()
    options = attune.attune_kmeans_defaults(int(k))
    if attune.attune_kmeans(c.byref(points), c.byref(options), centers.ctypes, labels.ctypes, c.byref(result)):
        raise ValueError(result.message.decode())
    return centers, labels, result.inertia


if __name__ == "__main__":
    found, _, inertia = kmeans([[0, 0], [0, 1], [10, 10], [10, 11]], 2)
    print(sorted(found.tolist()), inertia)
