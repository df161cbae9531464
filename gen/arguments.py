"""The kinds of argument that BLAS routines take, with the checks and views that go with each."""

from __future__ import annotations

from typing import NamedTuple

FLAGS = {"transposition": "CBLAS_TRANSPOSE", "part": "CBLAS_UPLO", "side": "CBLAS_SIDE", "diagonal": "CBLAS_DIAG"}


class Argument(NamedTuple):
    name: str
    type: str  # a key of FLAGS, index, scalar or real; or an array of one, as "const scalar *"
    bad: str = ""  # the C condition under which it is refused
    binding: str = ""  # a C declaration for the call, made once all arguments have passed


def flag(name: str, kind: str, also_bad: str = "") -> list[Argument]:
    return [Argument(name, kind, f"{name} == UNKNOWN_{kind.upper()}" + (f" || {also_bad}" if also_bad else ""))]


def trans(name: str = "trans", complex_refuses: str = "") -> list[Argument]:
    return flag(name, "transposition", complex_refuses and f"(PARTS == 2 && {name} == {complex_refuses})")


UPLO, SIDE, DIAG = flag("uplo", "part"), flag("side", "side"), flag("diag", "diagonal")


def sizes(names: str) -> list[Argument]:
    return [Argument(name, "index", f"{name} < 0") for name in names.split()]


def number(name: str, kind: str = "scalar") -> list[Argument]:
    return [Argument(name, kind)]


ALPHA, BETA = number("alpha"), number("beta")


def array(name: str, written: bool, kind: str = "scalar") -> list[Argument]:
    return [Argument(name, f"{'' if written else 'const '}{kind} *")]


def matrix(name: str, rows: str, columns: str, op: str = "PLAIN", written: bool = False) -> list[Argument]:
    """An array and its leading dimension. The view, named in capitals, is op(matrix), `rows` by `columns`."""
    shape = f"{rows}, {columns}, ld{name}, row_major, {op}"
    view = f"const view {name.upper()} = matrix_view({name}, {shape});"
    return [*array(name, written), Argument(f"ld{name}", "index", f"too_narrow({shape})", view)]
