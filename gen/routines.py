"""The table of routines from which every entry point and header is written."""

from .arguments import (
    ALPHA,
    BETA,
    DIAG,
    SIDE,
    UPLO,
    Argument,
    Routine,
    array,
    flag,
    level2_matrix,
    matrix,
    numbers,
    prefixed,
    real_or_complex,
    sizes,
    spelt,
    trans,
    vector,
)


def level1() -> list[Routine]:
    n = numbers("n", "index")
    x, y = (vector(name, checked=False) for name in "xy")
    new_x, new_y = (vector(name, written=True, checked=False) for name in "xy")
    rotation = array("a", True) + array("b", True) + array("c", True, "real") + array("s", True)
    weights = [argument for name in ("d1", "d2", "x1") for argument in array(name, True, "real")]
    rows: list[tuple[dict[str, str], list[Argument], str, str]] = [
        (prefixed("axpy"), n + ALPHA + x + new_y, "axpy(TWO(X, Y), alpha)", "void"),
        (prefixed("axpby"), n + ALPHA + x + BETA + new_y, "axpby(TWO(X, Y), alpha, beta)", "void"),
        (prefixed("scal"), n + ALPHA + new_x, "if (incx > 0) scal(ONE(X), alpha)", "void"),
        (
            spelt("csscal zdscal", "cz"),
            n + numbers("alpha", "real") + new_x,
            "if (incx > 0) scal_by_real(ONE(X), alpha)",
            "void",
        ),
        (prefixed("copy"), n + x + new_y, "copy_vector(TWO(X, Y))", "void"),
        (prefixed("swap"), n + new_x + new_y, "swap_vectors(TWO(X, Y))", "void"),
        (
            spelt("srot drot csrot zdrot"),
            n + new_x + new_y + numbers("c s", "real"),
            "transform_plane(TWO(X, Y), c, -s, s, c)",
            "void",
        ),
        (prefixed("rotm", "sd"), n + new_x + new_y + array("param", False, "real"), "rotm(TWO(X, Y), param)", "void"),
        (prefixed("rotg"), rotation, "rotg(a, b, c, s)", "void"),
        (
            prefixed("rotmg", "sd"),
            weights + numbers("y1", "real") + array("param", True, "real"),
            "rotmg(d1, d2, x1, y1, param)",
            "void",
        ),
        (real_or_complex("dot", "dotu"), n + x + y, "dot_product(TWO(X, Y), false)", "scalar"),
        (prefixed("dotc", "cz"), n + x + y, "dot_product(TWO(X, Y), true)", "scalar"),
        (spelt("dsdot"), n + x + y, "dot_in_double(TWO(X, Y))", "double"),
        (spelt("sdsdot"), n + ALPHA + x + y, "(float)(alpha + dot_in_double(TWO(X, Y)))", "real"),
        (spelt("snrm2 dnrm2 scnrm2 dznrm2"), n + x, "euclidean_norm(ONE(X))", "real"),
        (spelt("sasum dasum scasum dzasum"), n + x, "incx > 0 ? sum_of_sizes(ONE(X)) : 0", "real"),
        (spelt("isamax idamax icamax izamax"), n + x, "incx > 0 ? largest_entry(ONE(X)) : 0", "position"),
        (spelt("scabs1 dcabs1", "cz"), array("z", False), "size_of(*z)", "real"),
    ]
    return [Routine(*row, level=1) for row in rows]


def level2() -> list[Routine]:
    rows: list[tuple[dict[str, str], list[Argument], str]] = []
    x, y, new_x, new_y = vector("x"), vector("y"), vector("x", written=True), vector("y", written=True)
    for stem, storage, band in (("gemv", "full", ""), ("gbmv", "band", "kl ku")):
        operands = level2_matrix(storage, "m", "WHOLE", "trans") + vector("x", "trans == PLAIN ? n : m")
        operands += BETA + vector("y", "trans == PLAIN ? m : n", written=True)
        rows.append(
            (prefixed(stem), trans() + sizes(f"m n {band}") + ALPHA + operands, "gemv(alpha, &A, &X, beta, &Y)")
        )
    for names, kind in ((real_or_complex("ger", "geru"), "PLAIN"), (prefixed("gerc", "cz"), "CONJUGATE")):
        operands = vector("x", "m") + y + level2_matrix("full", "m", "WHOLE", "PLAIN", written=True)
        rows.append((names, sizes("m n") + ALPHA + operands, f"add_outer_products({kind}_OUTER, alpha, &X, &Y, &A)"))
    for storage, real, hermitian, triangular in (
        ("full", "sy", "he", "tr"),
        ("band", "sb", "hb", "tb"),
        ("packed", "sp", "hp", "tp"),
    ):
        order = sizes("n k" if storage == "band" else "n")
        operands = level2_matrix(storage, "n", "uplo", "PLAIN") + x + BETA + new_y
        rows.append(
            (
                real_or_complex(real + "mv", hermitian + "mv"),
                UPLO + order + ALPHA + operands,
                "symv(alpha, &A, &X, beta, &Y)",
            )
        )
        arguments = UPLO + trans() + DIAG + order + level2_matrix(storage, "n", "uplo", "trans") + new_x
        rows += [(prefixed(triangular + kind), arguments, f"tr{kind}(&A, diag == UNIT, &X)") for kind in ("mv", "sv")]
        if storage == "band":
            continue
        updated = level2_matrix(storage, "n", "uplo", "PLAIN", written=True)
        once, twice = numbers("alpha", "real") + x + updated, ALPHA + x + y + updated
        rows += [
            (
                real_or_complex(real + "r", hermitian + "r"),
                UPLO + order + once,
                "add_outer_products(HERMITIAN_ONCE, alpha, &X, &X, &A)",
            ),
            (
                real_or_complex(real + "r2", hermitian + "r2"),
                UPLO + order + twice,
                "add_outer_products(HERMITIAN_TWICE, alpha, &X, &Y, &A)",
            ),
        ]
    return [Routine(*row, level=2) for row in rows]


def product_operands(rows: str, stride: bool = False) -> list[Argument]:
    def step(name: str) -> list[Argument]:
        return sizes(f"stride{name}") if stride else []

    a, b = matrix("a", rows, "k", "transa") + step("a"), matrix("b", "k", "n", "transb") + step("b")
    return ALPHA + a + b + BETA + matrix("c", rows, "n", written=True) + step("c")


BOTH_TRANS = trans("transa") + trans("transb")
GEMM = Routine(prefixed("gemm"), BOTH_TRANS + sizes("m n k") + product_operands("m"), "gemm(alpha, A, B, beta, C)")


def level3() -> list[Routine]:
    order = "side == LEFT ? m : n"
    strided = BOTH_TRANS + sizes("m n k") + product_operands("m", stride=True) + sizes("batch_size")
    strides = "stridea, strideb, stridec, nullptr, nullptr, nullptr"
    batch = f"&(batch){{general_product(alpha, A, B, beta, C), batch_size, {strides}}}"
    routines = [
        GEMM,
        Routine(prefixed("gemm_batch_strided"), strided, f"multiply_batch({batch})", interfaces=("cblas",)),
    ]
    for stem in ("gemmtr", "gemmt"):
        arguments = UPLO + BOTH_TRANS + sizes("n k") + product_operands("n")
        routines.append(Routine(prefixed(stem), arguments, "gemmt(uplo, alpha, A, B, beta, C)"))
    for stem, action in (("trsm", "SOLVE"), ("trmm", "MULTIPLY")):
        operands = ALPHA + matrix("a", order, order, "transa") + matrix("b", "m", "n", written=True)
        call = f"apply_triangle({action}, side == LEFT, alpha, triangle_of(A, uplo, transa, diag), B)"
        routines.append(Routine(prefixed(stem), SIDE + UPLO + trans("transa") + DIAG + sizes("m n") + operands, call))
    for kind, letters, hermitian, refused, factor in (
        ("sy", "sdcz", "false", "ADJOINT", "scalar"),
        ("he", "cz", "true", "TRANSPOSE", "real"),
    ):
        operands = (
            ALPHA + matrix("a", order, order) + matrix("b", "m", "n") + BETA + matrix("c", "m", "n", written=True)
        )
        shape = UPLO + trans(complex_refuses=refused) + sizes("n k")
        a, b = (matrix(name, "n", "k", "trans") for name in "ab")
        c = numbers("beta", factor) + matrix("c", "n", "n", written=True)
        routines += [
            Routine(
                prefixed(kind + "mm", letters),
                SIDE + UPLO + sizes("m n") + operands,
                f"symm(side == LEFT, uplo, {hermitian}, alpha, A, B, beta, C)",
            ),
            Routine(
                prefixed(kind + "rk", letters),
                shape + numbers("alpha", factor) + a + c,
                f"rank_update(uplo, {hermitian}, false, alpha, A, A, beta, C)",
            ),
            Routine(
                prefixed(kind + "r2k", letters),
                shape + ALPHA + a + b + c,
                f"rank_update(uplo, {hermitian}, true, alpha, A, B, beta, C)",
            ),
        ]
    return routines


def copies() -> list[Routine]:
    """OpenBLAS's. The operation may also conjugate without transposing."""
    head = flag("trans", "copy_operation") + sizes("m n") + ALPHA
    a, shape = "too_narrow(m, n, lda, row_major, PLAIN)", "m, n, ldb, row_major, transposition_in(trans)"
    lda, ldb = [Argument("lda", "index", a)], [Argument("ldb", "index", f"too_narrow({shape})")]
    views = "alpha, source_of_copy(a, m, n, lda, row_major, trans), target_of_copy({}, m, n, ldb, row_major, trans)"
    apart, together = array("a", False) + lda + array("b", True) + ldb, array("a", True) + lda + ldb
    return [
        Routine(prefixed("omatcopy"), head + apart, f"copy_scaled({views.format('b')})", has_order=True),
        Routine(prefixed("imatcopy"), head + together, f"move_scaled({views.format('a')})", has_order=True),
    ]


ROUTINES = level1() + level2() + level3() + copies()
