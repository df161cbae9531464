"""k-means through ctypes. With NumPy, pass array.ctypes.data of C-ordered arrays instead."""

import ctypes as c


class Points(c.Structure):
    _fields_ = (("values", c.c_void_p), ("is_double", c.c_int), ("rows", c.c_int64), ("columns", c.c_int64))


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

values = (c.c_double * 8)(0, 0, 0, 1, 10, 10, 10, 11)
points, options = Points(c.addressof(values), 1, 4, 2), attune.attune_kmeans_defaults(2)
centers, labels, result = (c.c_double * 4)(), (c.c_int32 * 4)(), Result()
if attune.attune_kmeans(c.byref(points), c.byref(options), centers, labels, c.byref(result)):
    raise ValueError(result.message.decode())
print(sorted([centers[:2], centers[2:]]), result.inertia)
