"""Runs LAPACK's drivers on hard matrices, through SciPy, on whichever library is loaded.

Prints each case's backward error in roundings, and a hash of its results."""

import hashlib
import json

import numpy as np
import scipy.linalg as sl

KINDS = "plain", "graded", "clustered", "deficient", "huge", "tiny"


def matrix(rng, kind, m, n, dtype):
    def drawn(*shape):
        return rng.standard_normal(shape) + (1j * rng.standard_normal(shape) if dtype in "FD" else 0)

    limits, a = np.finfo(dtype), drawn(m, n)
    if kind == "graded":
        a *= np.outer(np.geomspace(1, limits.eps, m), np.geomspace(1, limits.eps, n))
    if kind == "clustered":
        a = np.eye(m, n) + np.outer(drawn(m), drawn(n)) / m + a * limits.eps * 30
    if kind == "deficient":
        a = np.repeat(drawn(m, n // 3 + 1), 3, axis=1)[:, :n]
    scale = {"huge": limits.eps / limits.tiny, "tiny": limits.tiny / limits.eps}.get(kind, 1)
    return (a * scale).astype(dtype), float(scale)


def wide(*arrays):
    return [np.asarray(a, np.result_type(a, np.float64)) for a in arrays]


def relative(error, a):
    return np.linalg.norm(error) / np.linalg.norm(a)


def skew(q):
    return np.linalg.norm(q.conj().T @ q - np.eye(q.shape[1])) / q.shape[1] ** 0.5


def qr(a, scale, pivoting):
    results = sl.qr(a, mode="economic", pivoting=pivoting)
    a, q, r = wide(a[:, results[2]] if pivoting else a, *results[:2])
    return results, max(relative(q @ (r / scale) - a / scale, a / scale), skew(q))


def svd(a, scale, driver):
    results = *sl.svd(a, full_matrices=False, lapack_driver=driver), sl.svdvals(a)
    a, u, s, vt, alone = wide(a, *results)
    errors = relative(u * (s / scale) @ vt - a / scale, a / scale), relative((alone - s) / scale, s / scale)
    return results, max(*errors, skew(u), skew(vt.conj().T))


def lstsq(a, scale, driver):
    b = a @ np.ones(a.shape[1], a.dtype)
    x = sl.lstsq(a, b, cond=50 * np.finfo(a.dtype).eps, lapack_driver=driver)[0]
    a, b, found = wide(a, b, x)
    return [x], relative(a / scale @ found - b / scale, a / scale) / np.linalg.norm(found)


def eigh(a, scale, driver):
    a = a + a.conj().T
    lower = len(a) % 2 == 0
    results = *sl.eigh(a, driver=driver, lower=lower), sl.eigvalsh(a, driver=driver, lower=lower)
    a, w, v, alone = wide(a, *results)
    errors = relative(a / scale @ v - v * (w / scale), a / scale), relative((alone - w) / scale, w / scale)
    return results, max(*errors, skew(v))


def eig(a, scale, _):
    results = sl.eig(a)
    a, w, v = wide(a, *results)
    return results, relative(a / scale @ v - v * (w / scale), a / scale)


def indefinite(a, scale, name):
    name = "sysv" if a.dtype.kind == "f" else name
    a = a + (a.conj().T if name == "hesv" else a.T)
    b = a @ np.ones((len(a), 1 + len(a) % 7), a.dtype)
    solve = sl.get_lapack_funcs(name, [a])
    x, info = solve(a, b, lower=len(a) % 2, lwork=64 * len(a))[2:]
    a, b, found = wide(a, b, x)
    return [x], 0 if info else relative(a / scale @ found - b / scale, a / scale) / np.linalg.norm(found)


OBLONG = [(qr, False), (qr, True), (svd, "gesdd"), (svd, "gesvd"), (lstsq, "gelsd"), (lstsq, "gelsy")]
SQUARE = [(eigh, "evd"), (eigh, "evr"), (eigh, "ev"), (eig, None), (indefinite, "sysv"), (indefinite, "hesv")]

found = {}
for number, (dtype, kind) in enumerate((dtype, kind) for dtype in "fdFD" for kind in KINDS):
    rng = np.random.default_rng(number)
    for check, option in OBLONG + SQUARE:
        sizes = [rng.integers(2, 12), rng.integers(12, 90), *[rng.integers(280, 330)] * (rng.integers(8) == 0)]
        for n in sizes:
            m = n if (check, option) in SQUARE else rng.choice([n, n + 3, n // 2, 20 * n if n < 90 else 2 * n])
            a, scale = matrix(rng, kind, m, n, dtype)
            results, error = check(a, scale, option)
            bits = hashlib.sha256(b"".join(result.tobytes() for result in results)).hexdigest()
            found[f"{check.__name__} {option} {dtype} {kind} {m}x{n}"] = float(error / np.finfo(dtype).eps), bits
print(json.dumps(found))
