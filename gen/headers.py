"""Writes the public headers that declare the entry points."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .arguments import Routine
from .code import Code
from .isa import PRECISIONS
from .lapack_routines import LAPACK_ROUTINES
from .routines import GEMM, ROUTINES
from .signatures import WIDTHS, entry_points_of, grouped_gemm_parameters, openblas_spelling

ENUMERATIONS = {
    "CBLAS_LAYOUT": (101, "RowMajor ColMajor"),
    "CBLAS_TRANSPOSE": (111, "NoTrans Trans ConjTrans ConjNoTrans"),
    "CBLAS_UPLO": (121, "Upper Lower"),
    "CBLAS_DIAG": (131, "NonUnit Unit"),
    "CBLAS_SIDE": (141, "Left Right"),
}


@contextmanager
def guarded(code: Code, guard: str) -> Iterator[None]:
    code.add(f"#ifndef {guard}", f"#define {guard}", "#include <stddef.h>", "#include <stdint.h>", "")
    code.add("#ifdef __cplusplus", 'extern "C" {', "#endif", "")
    yield
    code.add("", "#ifdef __cplusplus", "}", "#endif", "#endif")


def declare(code: Code, routines: Sequence[Routine], interface: str) -> None:
    for routine in routines:
        entries = [
            f
            for precision in PRECISIONS.values()
            for f in entry_points_of(routine, precision)
            if f.interface == interface
        ]
        code.add(*[""] * bool(entries))
        for entry in entries:
            code.listed(entry.opening, entry.parameters, ");")


def cblas_header() -> str:
    code = Code(__name__, "Attune's C interface to the BLAS. Names that end in _64 take 64-bit integers")
    with guarded(code, "CBLAS_H"):
        for name, (first, members) in ENUMERATIONS.items():
            values = (f"Cblas{member} = {value}" for value, member in enumerate(members.split(), first))
            code.listed(f"typedef enum {name} {{ ", values, f" }} {name};")
        code.add("#define CBLAS_ORDER CBLAS_LAYOUT", "#define CBLAS_INDEX size_t", "#define CBLAS_INT int")
        declare(code, ROUTINES, "cblas")
        code.add("")
        for letter, precision in PRECISIONS.items():
            for width in WIDTHS:
                parameters = grouped_gemm_parameters(GEMM, precision, width)
                code.listed(f"void cblas_{letter}gemm_batch{width.suffix}(", parameters, ");")
        code.add("", "/* OpenBLAS's names for the thread calls in attune.h. */")
        code.add("void openblas_set_num_threads(int count);", "int openblas_get_num_threads(void);")
        code.add("", "/* Called with the position of a bad argument. A program may define its own. */")
        for width in WIDTHS:
            listed = f"{width.integer} position, const char *routine, const char *format, ..."
            code.add(f"void cblas_xerbla{width.suffix}({listed});")
    return code.text()


def wide_cblas_header() -> str:
    code = Code(__name__, "CBLAS with 64-bit integers. cblas.h has the names that end in _64, and these are OpenBLAS's")
    code.add('#include "cblas.h"')
    with guarded(code, "CBLAS_64_H"):
        for entry in (e for routine in ROUTINES for p in PRECISIONS.values() for e in entry_points_of(routine, p)):
            if (other := openblas_spelling(entry)) != entry.symbol:
                code.listed(f"{entry.returns} {other}(", entry.parameters, ");")
    return code.text()


def declare_lapack(code: Code) -> None:
    """As lapack.h does, so that a program may include both: with a length for each letter. Macros supply those."""
    entries = [f for routine in LAPACK_ROUTINES for p in PRECISIONS.values() for f in entry_points_of(routine, p)]
    macros = {}
    code.add("")
    for entry in entries:
        letters = sum(parameter.startswith("const char") for parameter in entry.parameters) * (not entry.width.suffix)
        code.listed(f"{entry.returns} ({entry.symbol})(", entry.parameters + ["size_t"] * letters, ");")
        if letters:
            macros[entry.symbol] = len(entry.parameters) + letters
    code.add("")
    for count in sorted(set(macros.values())):
        names = ", ".join(f"a{i}" for i in range(count))
        code.add(f"#define ATTUNE_FIRST_{count}({names}, ...) {names}")
    for symbol, count in macros.items():
        code.add(f"#define {symbol}(...) {symbol}(ATTUNE_FIRST_{count}(__VA_ARGS__, 1, 1, 1, 1))")


def fortran_header() -> str:
    code = Code(__name__, "Attune's Fortran entry points, declared for C. No string lengths are needed")
    with guarded(code, "ATTUNE_FORTRAN_H"):
        code.add("/* Called with the position of a bad argument. A program may define its own. */")
        for width in WIDTHS:
            code.add(
                f"void xerbla{width.suffix}_(const char *routine, const {width.integer} *position, size_t length);"
            )
        declare(code, ROUTINES, "fortran")
        declare_lapack(code)
    return code.text()
