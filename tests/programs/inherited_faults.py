"""Calls on which reference LAPACK hangs, stops the program or is silently wrong. Ours prints nothing."""

import contextlib

import numpy as np
import scipy.linalg as sl
from numpy.testing import assert_allclose

for dtype in "fdFD":
    limits, real = np.finfo(dtype), dtype.lower()
    close = {"rtol": 20 * limits.eps}

    def lapack(name, dtype=dtype):
        return sl.get_lapack_funcs(name, dtype=np.dtype(dtype))

    big = 2.0 ** (limits.maxexp - 3)
    factored, tau = lapack("geqrf")(np.array([[4, 1], [3, 2], [0, 1]], dtype) * big)[:2]
    assert np.isfinite(tau).all()
    assert_allclose(abs(np.triu(factored)[:2] / big), [[5, 2], [0, 2**0.5]], **close)

    small = np.dtype(real).type(limits.tiny) / 256
    band, b = np.array([[0] * 5, [1] * 5, [4] * 5, [1] * 5], dtype), np.array([5, 6, 6, 6, 5], dtype)
    assert_allclose(lapack("gbsv")(1, 1, band * small, b * small)[2], 1, rtol=1000 * limits.eps)

    a = np.diag([1, 0.8100000000000002753, 0.04000000000000007022, 0.1599999999999999201]).astype(dtype)
    a[2, 1], a[3, 0] = 0.1800000000000001876, -0.3999999999999999112
    assert_allclose(sl.eigh(a, subset_by_index=(3, 3), driver="evr")[0], [1.16], **close)

    d, e = np.array([-2, 1], real), np.array([2], real)
    assert_allclose(sl.eigh_tridiagonal(d, e, select="i", select_range=(0, 0), lapack_driver="stemr")[0], [-3], **close)

    for n in (3, 30, 200):
        for bad in (np.inf, np.nan):
            a = np.ones((n + 2, n), dtype) + np.eye(n + 2, n, dtype=dtype)
            a[0, 0], loose = bad, {"check_finite": False}
            calls = [
                *(lambda a=a, o=loose, d=d: sl.svd(a, lapack_driver=d, **o)[1] for d in ("gesdd", "gesvd")),
                *(lambda a=a, o=loose, d=d: sl.lstsq(a, a[:, 1], lapack_driver=d, **o)[0] for d in ("gelsd", "gelss")),
                *(lambda a=a, o=loose, d=d: sl.eigh(a[:-2], driver=d, **o)[0] for d in ("ev", "evd")),
                lambda a=a, o=loose: sl.svdvals(a, **o),
                lambda a=a, o=loose: sl.eig(a[:-2], **o)[0],
                lambda a=a, o=loose: sl.schur(a[:-2], **o)[0],
            ]
            for number, call in enumerate(calls):
                with contextlib.suppress(sl.LinAlgError, ValueError), np.errstate(all="ignore"):
                    assert not np.isfinite(call()).all(), (dtype, n, bad, number)

for n in range(2895, 2900):
    assert int(sl.lapack.ssyevd_lwork(n)[0]) >= 1 + 6 * n + 2 * n * n
    assert int(sl.lapack.cheevd_lwork(n)[2]) >= 1 + 5 * n + 2 * n * n
