"""The kinds of argument that routines take, with the checks and views that go with each."""

from typing import NamedTuple

FLAGS = {
    "copy_operation": "CBLAS_TRANSPOSE",
    "transposition": "CBLAS_TRANSPOSE",
    "part": "CBLAS_UPLO",
    "side": "CBLAS_SIDE",
    "diagonal": "CBLAS_DIAG",
}


class Argument(NamedTuple):
    name: str
    type: str  # a key of FLAGS, letter, index, scalar or real; or an array of one, as "const scalar *"
    bad: str = ""  # the C condition under which it is refused
    binding: str = ""  # a C declaration for the call, made once all arguments have passed; views are in capitals
    extent: tuple[str, str] = ("", "")  # an array's stored rows and columns


def flag(name: str, kind: str, also_bad: str = "") -> list[Argument]:
    return [Argument(name, kind, f"{name} == UNKNOWN_{kind.upper()}" + (f" || {also_bad}" if also_bad else ""))]


def trans(name: str = "trans", complex_refuses: str = "") -> list[Argument]:
    return flag(name, "transposition", complex_refuses and f"(PARTS == 2 && {name} == {complex_refuses})")


UPLO, SIDE, DIAG = flag("uplo", "part"), flag("side", "side"), flag("diag", "diagonal")


def sizes(names: str) -> list[Argument]:
    return [Argument(name, "index", f"{name} < 0") for name in names.split()]


def numbers(names: str, kind: str = "scalar") -> list[Argument]:
    return [Argument(name, kind) for name in names.split()]


ALPHA, BETA = numbers("alpha"), numbers("beta")


def array(name: str, written: bool, kind: str = "scalar", binding: str = "") -> list[Argument]:
    return [Argument(name, f"{'' if written else 'const '}{kind} *", binding=binding)]


def vector(name: str, count: str = "n", written: bool = False, checked: bool = True) -> list[Argument]:
    view = f"const strided {name.upper()} = from_increment({name}, {count}, inc{name});"
    return [
        array(name, written)[0]._replace(extent=(count, "1")),
        Argument(f"inc{name}", "index", f"inc{name} == 0" if checked else "", view),
    ]


def with_leading(name: str, written: bool, bad: str, binding: str, extent: tuple[str, str]) -> list[Argument]:
    return [array(name, written)[0]._replace(extent=extent), Argument(f"ld{name}", "index", bad, binding)]


def matrix(name: str, rows: str, columns: str, op: str = "PLAIN", written: bool = False) -> list[Argument]:
    """For level 3. The view is op(matrix), `rows` by `columns`."""
    shape = f"{rows}, {columns}, ld{name}, row_major, {op}"
    binding = f"const view {name.upper()} = matrix_view({name}, {shape});"
    stored = (rows, columns) if op == "PLAIN" else (f"{op} ? {columns} : {rows}", f"{op} ? {rows} : {columns}")
    return with_leading(name, written, f"too_narrow({shape})", binding, stored)


def level2_matrix(storage: str, rows: str, stored: str, op: str, written: bool = False) -> list[Argument]:
    """The matrix is `rows` by n, and `stored` is its part. A band is kl and ku wide, or k for a triangle."""
    shape = f"{rows}, n, {stored}, row_major, {op}"
    if storage == "packed":
        return array("ap", written, binding=f"const operand A = packed_operand(ap, n, {stored}, row_major, {op});")
    if storage == "full":
        bad, view = f"too_narrow({rows}, n, lda, row_major, PLAIN)", f"full_operand(a, lda, {shape})"
    else:
        bad = "lda < kl + ku + 1" if stored == "WHOLE" else "lda < k + 1"
        view = f"band_operand(a, lda, {'kl, ku' if stored == 'WHOLE' else 'k, k'}, {shape})"
    return with_leading("a", written, bad, f"const operand A = {view};", (rows, "n"))


class Routine(NamedTuple):
    names: dict[str, str]  # by precision
    arguments: list[Argument]
    call: str
    returns: str = "void"  # or scalar, real, float, double, position (which CBLAS counts from 0) or LAPACK's info
    level: int = 3
    interfaces: tuple[str, ...] = ("fortran", "cblas")
    declines: bool = False  # it may leave a call to the reference's routine, and has no 64-bit twin
    has_order: bool = False  # its Fortran form takes the layout too, as a letter


def prefixed(stem: str, letters: str = "sdcz") -> dict[str, str]:
    return {letter: letter + stem for letter in letters}


def real_or_complex(real_stem: str, complex_stem: str) -> dict[str, str]:
    return {**prefixed(real_stem, "sd"), **prefixed(complex_stem, "cz")}


def spelt(names: str, letters: str = "sdcz") -> dict[str, str]:
    return dict(zip(letters, names.split(), strict=False))
