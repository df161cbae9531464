"""The LAPACK routines that the library has its own code for."""

from .arguments import DIAG, UPLO, Argument, Routine, array, matrix, numbers, prefixed, sizes, trans


def lapack() -> list[Routine]:
    a, new_a, b = matrix("a", "n", "n"), matrix("a", "n", "n", written=True), matrix("b", "n", "nrhs", written=True)
    pivots, new_pivots = array("ipiv", False, "index"), array("ipiv", True, "index")
    n, system = sizes("n"), sizes("n nrhs")
    work = [*array("work", True), Argument("lwork", "index", "lwork < max(1, n) && lwork != -1")]
    rows: list[tuple[str, list[Argument], str]] = [
        ("potrf", UPLO + n + new_a, "potrf(uplo, A)"),
        ("potrs", UPLO + system + a + b, "solve_cholesky(A, uplo, B), 0"),
        ("posv", UPLO + system + new_a + b, "posv(uplo, A, B)"),
        ("potri", UPLO + n + new_a, "potri(uplo, A)"),
        ("getrf", sizes("m n") + matrix("a", "m", "n", written=True) + new_pivots, "factor_lu(&A, ipiv)"),
        (
            "getrs",
            trans() + system + matrix("a", "n", "n", "trans") + pivots + b,
            "solve_lu(A, trans != PLAIN, ipiv, B), 0",
        ),
        ("gesv", system + new_a + new_pivots + b, "gesv(A, ipiv, B)"),
        ("getri", n + new_a + pivots + work, "invert_lu(A, ipiv, work, lwork)"),
        ("trtri", UPLO + DIAG + n + new_a, "invert_triangle(triangle_of(A, uplo, PLAIN, diag))"),
        ("lauum", UPLO + n + new_a, "gram_of_triangle(as_lower(A, uplo)), 0"),
    ]
    routines = [Routine(prefixed(stem), arguments, call, "info", 3, ("fortran",)) for stem, arguments, call in rows]
    swap = numbers("n", "index") + array("a", True) + numbers("lda k1 k2", "index") + pivots + numbers("incx", "index")
    call = "swap_rows(&(view){a, k2, n, 1, lda, false}, ipiv, (span){k1 - 1, k2}, incx)"
    return [*routines, Routine(prefixed("laswp"), swap, call, level=1, interfaces=("fortran",))]


LAPACK_ROUTINES = lapack()
