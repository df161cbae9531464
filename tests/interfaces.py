"""Writes, for each routine, a C function that calls it through whichever entry the test names.

A test's names are those of double precision, or of double complex where only that has the routine.
"""

import sys
from pathlib import Path

from gen.arguments import FLAGS
from gen.code import Code, replace_file
from gen.isa import PRECISIONS
from gen.lapack_routines import LAPACK_ROUTINES
from gen.routines import ROUTINES
from gen.signatures import declaration, entry_points_of

DECODERS = {"transposition": "trans_of", "part": "uplo_of", "side": "side_of", "diagonal": "diag_of"}
TYPES = {
    "index": "int",
    "position": "index_t",
    "info": "int",
    "index *": "int *",
    "const index *": "int *",
    **dict.fromkeys(FLAGS, "char"),
}


def passed(argument, entry, precision):
    name, kind = argument.name, argument.type
    if entry.interface == "cblas":
        return (
            f"{DECODERS[kind]}({name})"
            if kind in FLAGS
            else f"&{name}"
            if kind == "scalar" and precision.parts == 2
            else name
        )
    if kind == "index":
        return f"&({entry.width.integer}){{{name}}}"
    return f"EITHER_CASE({name})" if kind in FLAGS else name if kind.endswith("*") else f"&{name}"


def add_call(code, routine, entry, precision):
    arguments = [passed(argument, entry, precision) for argument in routine.arguments]
    if entry.interface == "cblas" and routine.level > 1:
        arguments.insert(0, "layout_of(way)")
    by_address, gives = entry.parameters[-1].endswith(("*result", "*info")), routine.returns != "void"
    fortran, wide = int(entry.interface == "fortran"), int(bool(entry.width.suffix))
    with code.block(f"if ((way == FORTRAN_INTERFACE) == {fortran} && wide_integers == {wide})"):
        opening = f"{'result = ' * (gives and not by_address)}{entry.symbol}("
        ending = ") + 1;" if entry.returns == "CBLAS_INDEX" else ");"
        code.listed(opening, arguments + ["&result"] * by_address, ending)


def header(precision):
    code = Code("tests/interfaces", f"callers for precision {precision.letter}")
    for routine in (r for r in ROUTINES + LAPACK_ROUTINES if precision.letter in r.names and not r.has_order):
        usual = routine.names.get("d") or routine.names.get("z") or routine.names[precision.letter]
        result = TYPES.get(routine.returns, routine.returns)
        parameters = (declaration(TYPES.get(a.type, a.type), a.name) for a in routine.arguments)
        code.listed(f"static inline {result} call_{usual}(interface way, ", parameters, ")")
        with code.block(""):
            width = "0" if routine in LAPACK_ROUTINES else "between(0, 1)"
            code.add(f"const int wide_integers = {width};", *[f"{result} result = 0;"] * (result != "void"))
            for entry in entry_points_of(routine, precision):
                twin = routine in LAPACK_ROUTINES and entry.width.suffix  # these have their own test
                if not twin and (entry.interface == "cblas" or "sub" not in entry.symbol):
                    add_call(code, routine, entry, precision)
            code.add(*["return result;"] * (result != "void"))
    return code.text()


for letter, each in PRECISIONS.items():
    replace_file(Path(sys.argv[1], letter, "interfaces.h"), header(each))
