"""The LAPACK routines that only liblapack has. Most stand in front of the reference's own, and may decline a call."""

from .arguments import (
    SIDE,
    UPLO,
    Argument,
    Routine,
    array,
    matrix,
    numbers,
    prefixed,
    real_or_complex,
    sizes,
    spelt,
    with_leading,
)

N, M_N = sizes("n"), sizes("m n")
SQUARE, OBLONG = matrix("a", "n", "n", written=True), matrix("a", "m", "n", written=True)
TAU, PIVOTS = array("tau", True), array("ipiv", True, "index")


def letter(name: str, allowed: str) -> list[Argument]:
    return [Argument(name, "letter", " && ".join(f"{name} != '{one}'" for one in allowed))]


def size(name: str, bad: str) -> list[Argument]:
    return [Argument(name, "index", bad)]


def arrays(names: str, kind: str = "scalar", written: bool = True) -> list[Argument]:
    return [argument for name in names.split() for argument in array(name, written, kind)]


def workspace(least: str, name: str = "work", kind: str = "scalar") -> list[Argument]:
    """Too little is refused, and so is a query, which the reference then answers."""
    return arrays(name, kind) + size(f"l{name}", f"l{name} < {least}")


def optional_square(name: str, wanted: str) -> list[Argument]:
    """Its view has no rows unless it is wanted."""
    binding = f"[[maybe_unused]] const view {name.upper()} = column_major({name}, {wanted} ? n : 0, n, ld{name});"
    return [*arrays(name), Argument(f"ld{name}", "index", f"ld{name} < ({wanted} ? n : 1)", binding)]


def owned(names: dict[str, str], arguments: list[Argument], call: str, least_work: str) -> Routine:
    work = arrays("work") + size("lwork", f"lwork < max(1, {least_work}) && lwork != -1")
    call = f"noting_size(lwork == -1 ? 0 : ({call}, 0), work, max(1, {least_work}))"
    return Routine(names, arguments + work, call, "info", 3, ("fortran",))


def front(names: dict[str, str], arguments: list[Argument], call: str, returns: str = "info") -> Routine:
    return Routine(names, arguments, call, returns, 3, ("fortran",), declines=True)


def noted(call: str, least_work: str) -> str:
    return f"noting_size({call}, work, {least_work})"


def householder() -> list[Routine]:
    routines = [
        owned(prefixed("geqrf"), M_N + OBLONG + TAU, "geqrf(QR, A, tau)", "m ? n : 1"),
        owned(prefixed("gelqf"), M_N + OBLONG + TAU, "geqrf(LQ, A, tau)", "n ? m : 1"),
    ]
    for form in ("QR", "QL", "LQ", "RQ"):
        in_rows, stem, tau = form[1] == "Q", form.lower(), array("tau", False)
        shorter, order = "m" if in_rows else "n", "(side == LEFT ? m : n)"
        shape = sizes("m") + size("n", "n < m" if in_rows else "n < 0 || n > m") + size("k", f"k < 0 || k > {shorter}")
        names = real_or_complex("org" + stem, "ung" + stem)
        routines.append(owned(names, shape + OBLONG + tau, f"form_q({form}, A, k, tau)", shorter))
        trans = [Argument("trans", "transposition", "trans != PLAIN && trans != (PARTS == 1 ? TRANSPOSE : ADJOINT)")]
        operands = matrix("a", *(("k", order) if in_rows else (order, "k"))) + tau + matrix("c", "m", "n", written=True)
        arguments = SIDE + trans + M_N + size("k", f"k < 0 || k > {order}") + operands
        call = f"apply_q({form}, side == LEFT, trans != PLAIN, A, tau, C)"
        least = "m && n ? (side == LEFT ? n : m) : 1" if form == "QL" else "side == LEFT ? n : m"
        routines.append(owned(real_or_complex("orm" + stem, "unm" + stem), arguments, call, least))
    reflector = numbers("n", "index") + arrays("alpha x") + numbers("incx", "index") + TAU
    call = "*tau = n > 0 ? make_reflector(alpha, from_increment(x, n - 1, incx)) : 0"
    routines.append(Routine(prefixed("larfg"), reflector, call, level=1, interfaces=("fortran",)))
    some = size("m", "m < 1") + size("n", "n < 1")
    pivoted = some + OBLONG + arrays("jpvt", "index") + TAU
    system = size("m", "m < n") + size("n", "n < 1") + size("nrhs", "nrhs < 1")
    system += OBLONG + matrix("b", "m", "nrhs", written=True)
    return [
        *routines,
        front(prefixed("geqp3", "sd"), pivoted + workspace("3 * n + 1"), noted("geqp3(A, jpvt, tau)", "3 * n + 1")),
        front(
            prefixed("geqp3", "cz"),
            pivoted + workspace("n + 1") + arrays("rwork", "real"),
            noted("geqp3(A, jpvt, tau)", "n + 1"),
        ),
        front(
            prefixed("gels"),
            letter("trans", "N") + system + workspace("n + max(n, nrhs)"),
            noted("gels(A, B, work)", "n + max(n, nrhs)"),
        ),
    ]


def reductions() -> list[Routine]:
    """The blocked forms end with a call of the unblocked ones."""
    d_e = arrays("d e", "real")
    tridiagonal, to_tridiagonal = UPLO + N + SQUARE + d_e + TAU, "tridiagonalize(uplo, A, d, e, tau)"
    bidiagonal, to_bidiagonal = M_N + OBLONG + d_e + arrays("tauq taup"), "bidiagonalize(A, d, e, tauq, taup)"
    active = size("ilo", "ilo < 1") + size("ihi", "ihi < ilo || ihi > n")
    hessenberg, to_hessenberg = N + active + SQUARE + TAU, "reduce_to_hessenberg(A, (span){ilo - 1, ihi}, tau)"
    return [
        front(real_or_complex("sytd2", "hetd2"), tridiagonal, to_tridiagonal),
        front(real_or_complex("sytrd", "hetrd"), tridiagonal + workspace("1"), noted(to_tridiagonal, "1")),
        front(prefixed("gebd2"), bidiagonal + arrays("work"), to_bidiagonal),
        front(prefixed("gebrd"), bidiagonal + workspace("max(m, n)"), noted(to_bidiagonal, "max(m, n)")),
        front(prefixed("gehd2"), hessenberg + arrays("work"), to_hessenberg),
    ]


def spectra() -> list[Routine]:
    n, d_e, real_work = size("n", "n < 2"), arrays("d e", "real"), arrays("work", "real")
    vectors, found = n + d_e + matrix("z", "n", "n", written=True), "tridiagonal_eigenvectors(d, e, Z)"
    reals, integers = "(n <= 25 ? 2 * n - 2 : 1 + 4 * n + PARTS * n * n)", "(n <= 25 ? 1 : 3 + 5 * n)"
    integer_work, counted = workspace(integers, "iwork", "index"), f"noting_count({found}, iwork, {integers})"
    selection = [*numbers("vl", "real"), Argument("vu", "real", "range == 'V' && vu <= vl")]
    selection += size("il", "range == 'I' && il < 1") + size("iu", "range == 'I' && (iu < il || iu > n)")
    wanted = "(selection){range, vl, vu, il, iu}"
    stemr = letter("jobz", "NV") + letter("range", "AVI") + n + d_e + selection + arrays("m", "index")
    stemr += arrays("w", "real") + optional_square("z", "jobz == 'V'") + numbers("nzc", "index")
    stemr += arrays("isuppz", "index") + arrays("tryrac", "int") + workspace("(jobz == 'V' ? 18 : 12) * n", kind="real")
    stemr += workspace("(jobz == 'V' ? 10 : 8) * n", "iwork", "index")
    stebz = letter("range", "I") + letter("order", "BE") + n + selection + numbers("abstol", "real")
    stebz += arrays("d e", "real", False) + arrays("m nsplit", "index") + arrays("w", "real")
    stebz += arrays("iblock isplit", "index") + real_work + arrays("iwork", "index")
    bdsdc = UPLO + letter("compq", "NPI") + n + d_e + optional_square("u", "compq == 'I'")
    bdsdc += optional_square("vt", "compq == 'I'") + arrays("q") + arrays("iq", "index") + real_work
    bdsqr = UPLO + sizes("n ncvt nru ncc") + d_e
    bdsqr += optional_square("vt", "ncvt") + arrays("u") + size("ldu", "ldu < max(1, nru)")
    bdsqr += optional_square("c", "ncc")
    lalsd = UPLO + numbers("smlsiz", "index") + n + size("nrhs", "nrhs < 1") + d_e
    lalsd += matrix("b", "n", "nrhs", written=True) + numbers("rcond", "real") + arrays("rank", "index")
    last = arrays("iwork", "index")
    return [
        front(prefixed("sterf", "sd"), n + d_e, "tridiagonal_spectrum(n, d, e, (real_vectors){})"),
        front(prefixed("steqr"), letter("compz", "I") + vectors + real_work, found),
        front(
            prefixed("stedc", "sd"),
            letter("compz", "I") + vectors + workspace(reals) + integer_work,
            noted(counted, reals),
        ),
        front(
            prefixed("stedc", "cz"),
            letter("compz", "I") + vectors + workspace("1") + workspace(reals, "rwork", "real") + integer_work,
            noted(f"noting_reals({counted}, rwork, {reals})", "1"),
        ),
        front(
            prefixed("stemr"),
            stemr,
            f"noting_reals(noting_count(stemr({wanted}, d, e, m, w, Z, nzc, isuppz, tryrac),\n"
            "iwork, 10 * n), work, 18 * n)",
        ),
        front(
            prefixed("stebz", "sd"),
            stebz,
            f"m.wide ? DECLINED : stebz(order, {wanted}, n, abstol, d, e,\n"
            "m.at, nsplit.at, w, iblock.at, isplit.at, work, iwork.at)",
        ),
        front(prefixed("bdsdc", "sd"), bdsdc + last, "bdsdc(uplo, compq, d, e, U, VT)"),
        front(prefixed("bdsqr"), bdsqr + real_work, "refuse_unless_finite(n, d, e)"),
        front(prefixed("lalsd", "sd"), lalsd + real_work + last, "lalsd(uplo, d, e, B, rcond, rank, work)"),
        front(
            prefixed("lalsd", "cz"),
            lalsd + arrays("work") + arrays("rwork", "real") + last,
            "lalsd(uplo, d, e, B, rcond, rank, rwork)",
        ),
    ]


def schur_routines(letters: str, values: str, least_work: str) -> list[Routine]:
    """A real routine has an array of imaginary parts, and a complex one has a real work array."""
    real, n = letters == "sd", size("n", "n < 1")
    both, rwork = ("wr, wi", "work") if real else ("w, w", "rwork")
    lahqr = numbers("wantt wantz", "int") + n + numbers("ilo", "index") + size("ihi", "ihi <= ilo")
    lahqr += matrix("h", "n", "n", written=True) + arrays(values) + numbers("iloz ihiz", "index")
    lahqr += arrays("z") + numbers("ldz", "index")
    z = "column_major(wantz ? z + iloz - 1 : z, wantz ? ihiz - iloz + 1 : 0, n, ldz)"
    geev = letter("jobvl", "NV") + letter("jobvr", "NV") + n + SQUARE + arrays(values)
    geev += optional_square("vl", "jobvl == 'V'") + optional_square("vr", "jobvr == 'V'")
    geev += workspace(least_work) + arrays("" if real else "rwork", "real")
    trevc3 = letter("side", "RB") + letter("howmny", "B") + arrays("select", "index") + n
    trevc3 += matrix("t", "n", "n", written=True) + optional_square("vl", "side == 'B'") + optional_square("vr", "true")
    trevc3 += size("mm", "mm < n") + arrays("m", "index") + workspace("3 * n" if real else "2 * n")
    trevc3 += [] if real else workspace("n", "rwork", "real")
    return [
        front(prefixed("lahqr", letters), lahqr, f"iterate_to_schur(wantt, H, (span){{ilo - 1, ihi}}, {both},\n{z})"),
        front(
            prefixed("geev", letters),
            geev,
            noted(f"geev(A, {both}, VL, VR, work, {rwork})", least_work),
        ),
        front(
            prefixed("trevc3", letters),
            trevc3,
            noted(f"noting_count(trevc3(side, T, VL, VR, work, lwork, {rwork}), m, n)", "3 * n"),
        ),
    ]


def symmetric_eigenvalues() -> list[Routine]:
    head = letter("jobz", "NV") + UPLO + size("n", "n < 2") + SQUARE + arrays("w", "real")
    integers, reals = "(jobz == 'V' ? 3 + 5 * n : 1)", "(jobz == 'V' ? 1 + 5 * n + 2 * n * n : n)"
    real_least, complex_least = (
        "(jobz == 'V' ? 1 + 6 * n + 2 * n * n : 2 * n + 1)",
        "(jobz == 'V' ? 2 + n : 1) * n + (jobz == 'N')",
    )
    last, call = (
        workspace(integers, "iwork", "index"),
        f"noting_count(syevd(jobz == 'V', uplo, A, w, {{}}),\niwork, {integers})",
    )
    real_call = noted(call.format("work + (jobz == 'V' ? 3 * n : n), work"), real_least)
    complex_call = noted(f"noting_reals({call.format('work, rwork')},\nrwork, {reals})", complex_least)
    return [
        front(prefixed("syevd", "sd"), head + workspace(real_least) + last, real_call),
        front(
            prefixed("heevd", "cz"),
            head + workspace(complex_least) + workspace(reals, "rwork", "real") + last,
            complex_call,
        ),
    ]


def general_eigenvalues() -> list[Routine]:
    balanced = letter("job", "PSB") + N + SQUARE + arrays("ilo ihi", "index") + arrays("scale", "real")
    head = letter("job", "ES") + letter("compz", "NIV") + size("n", "n < 1") + size("ilo", "ilo < 1")
    head += size("ihi", "ihi < ilo || ihi > n") + matrix("h", "n", "n", written=True)
    tail = optional_square("z", "compz != 'N'") + workspace("n")
    return [
        front(prefixed("gebal"), balanced, "skip_balancing(A, ilo, ihi, scale)"),
        front(prefixed("hseqr", "sd"), head + arrays("wr wi") + tail, "skip_iteration(H, ihi, wr, wi)"),
        front(prefixed("hseqr", "cz"), head + arrays("w") + tail, "skip_iteration(H, ihi, w, w)"),
        *schur_routines("sd", "wr wi", "4 * n"),
        *schur_routines("cz", "w", "2 * n"),
    ]


def solvers() -> list[Routine]:
    def band(rows: str, least: str, above: str, written: bool = True) -> list[Argument]:
        binding = f"const view AB = band_view(ab, {rows}, n, ldab, {above});"
        return with_leading("ab", written, f"ldab < {least}", binding, (least, "n"))

    cholesky = UPLO + sizes("n kd") + band("n", "kd + 1", "uplo == UPPER ? kd : 0")
    lu = sizes("m n kl ku") + band("m", "2 * kl + ku + 1", "kl + ku") + PIVOTS
    solve = letter("trans", "N") + sizes("n kl ku nrhs") + band("n", "2 * kl + ku + 1", "kl + ku", False)
    solve += array("ipiv", False, "index") + matrix("b", "n", "nrhs", written=True)
    routines = [front(prefixed("gbtrs"), solve, "solve_band_lu(AB, kl, ku, ipiv, B), 0")]
    for stem, arguments, call in (
        ("pb", cholesky, "factor_band_cholesky(as_lower(AB, uplo), kd)"),
        ("gb", lu, "factor_band_lu(AB, kl, ku, ipiv)"),
    ):
        routines += [Routine(prefixed(stem + end), arguments, call, "info", 3, ("fortran",)) for end in ("trf", "tf2")]
    for stem, letters in (("sy", "sdcz"), ("he", "cz")):
        arguments, call = UPLO + N + SQUARE + PIVOTS, f"factor_indefinite(uplo, {str(stem == 'he').lower()}, A, ipiv)"
        routines.append(front(prefixed(stem + "tf2", letters), arguments, call))
        routines.append(front(prefixed(stem + "trf", letters), arguments + workspace("1"), noted(call, "n")))
        # With more columns, it pays to rearrange the factors for a solve in blocks.
        few = UPLO + N + size("nrhs", "nrhs < 0 || nrhs > 4") + matrix("a", "n", "n") + array("ipiv", False, "index")
        few += matrix("b", "n", "nrhs", written=True)
        call = f"solve_indefinite(uplo, {str(stem == 'he').lower()}, A, ipiv, B), 0"
        routines.append(front(prefixed(stem + "trs", letters), few, call))
        routines.append(front(prefixed(stem + "trs2", letters), few + arrays("work"), call))
    return routines


def helpers() -> list[Routine]:
    def unchecked(name: str) -> list[Argument]:
        binding = f"const view {name.upper()} = column_major({name}, m, n, ld{name});"
        return [*arrays(name), Argument(f"ld{name}", "index", binding=binding)]

    any_part, norm, work = (
        numbers("uplo", "part") + numbers("m n", "index"),
        letter("norm", "M"),
        arrays("work", "real"),
    )
    lascl = letter("type", "G") + numbers("kl ku", "index") + numbers("cfrom cto", "real") + M_N + OBLONG
    lasr = SIDE + letter("pivot", "V") + letter("direct", "FB") + M_N + arrays("c s", "real", False) + OBLONG
    lassq = size("n", "n < 1") + arrays("x", written=False) + size("incx", "incx < 1") + arrays("scale sumsq", "real")
    symmetric = norm + UPLO + N + matrix("a", "n", "n") + work
    plain = [
        (prefixed("lacpy"), any_part + unchecked("a") + unchecked("b"), "copy_part(A, uplo, B)"),
        (prefixed("laset"), any_part + numbers("alpha beta") + unchecked("a"), "fill(A, uplo, alpha, beta)"),
    ]
    return [
        *(Routine(names, arguments, call, level=1, interfaces=("fortran",)) for names, arguments, call in plain),
        front(prefixed("lamch", "sd"), letter("cmach", "EPSU"), "machine_constant(cmach)", "real"),
        front(prefixed("lange"), norm + M_N + matrix("a", "m", "n") + work, "largest_modulus(A, WHOLE, false)", "real"),
        front(spelt("slansy dlansy clanhe zlanhe"), symmetric, "largest_modulus(A, uplo, true)", "real"),
        front(prefixed("lascl"), lascl, "rescale(A, cfrom, cto)"),
        front(prefixed("lassq"), lassq, "add_squares(n, x, incx, scale, sumsq)", "void"),
        front(
            prefixed("lasr"),
            lasr,
            "rotate_neighbours(side == LEFT ? transposed(A) : A, c, s, direct == 'B'), 0",
            "void",
        ),
    ]


REFERENCE_ROUTINES = [
    *householder(),
    *reductions(),
    *spectra(),
    *symmetric_eigenvalues(),
    *general_eigenvalues(),
    *solvers(),
    *helpers(),
]

# These store a workspace of the order of n^2 as a float, perhaps rounded down. Each has so many arguments before
# its work array, and the complex form has a real one two arguments later.
ROUNDED_SIZES = {
    ("ssygvd", "chegvd"): 9,
    ("sspevd", "chpevd"): 7,
    ("sspgvd", "chpgvd"): 9,
    ("ssbevd", "chbevd"): 9,
    ("ssbgvd", "chbgvd"): 12,
    ("ssbevd_2stage", "chbevd_2stage"): 9,
    ("sstevd", ""): 6,
}
