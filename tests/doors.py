"""Writes, for each routine, a C function that calls it through whichever front the test names.

A test's names are those of double precision, or of double complex where only that has the routine.
"""

import sys
from pathlib import Path

from gen.arguments import FLAGS
from gen.code import Code, replace_file
from gen.isa import PRECISIONS
from gen.lapack_routines import LAPACK_ROUTINES
from gen.routines import ROUTINES
from gen.signatures import declaration, fronts_of

DECODERS = {"transposition": "trans_of", "part": "uplo_of", "side": "side_of", "diagonal": "diag_of"}
TYPES = {
    "index": "int",
    "position": "index_t",
    "info": "int",
    "index *": "int *",
    "const index *": "int *",
    **dict.fromkeys(FLAGS, "char"),
}


def passed(argument, front, precision):
    name, kind = argument.name, argument.type
    if front.door == "cblas":
        return (
            f"{DECODERS[kind]}({name})"
            if kind in FLAGS
            else f"&{name}"
            if kind == "scalar" and precision.parts == 2
            else name
        )
    if kind == "index":
        return f"&({front.width.integer}){{{name}}}"
    return f"EITHER_CASE({name})" if kind in FLAGS else name if kind.endswith("*") else f"&{name}"


def add_call(code, routine, front, precision):
    arguments = [passed(argument, front, precision) for argument in routine.arguments]
    if front.door == "cblas" and routine.level > 1:
        arguments.insert(0, "layout_of(way)")
    by_address, gives = front.parameters[-1].endswith(("*result", "*info")), routine.returns != "void"
    fortran, wide = int(front.door == "fortran"), int(bool(front.width.suffix))
    with code.block(f"if ((way == FORTRAN_DOOR) == {fortran} && wide_integers == {wide})"):
        opening = f"{'result = ' * (gives and not by_address)}{front.symbol}("
        ending = ") + 1;" if front.returns == "CBLAS_INDEX" else ");"
        code.listed(opening, arguments + ["&result"] * by_address, ending)


def header(precision):
    code = Code("tests/doors", f"callers for precision {precision.letter}")
    for routine in (r for r in ROUTINES + LAPACK_ROUTINES if precision.letter in r.names):
        usual = routine.names.get("d") or routine.names.get("z") or routine.names[precision.letter]
        result = TYPES.get(routine.returns, routine.returns)
        parameters = (declaration(TYPES.get(a.type, a.type), a.name) for a in routine.arguments)
        code.listed(f"static inline {result} call_{usual}(door way, ", parameters, ")")
        with code.block(""):
            width = "0" if routine in LAPACK_ROUTINES else "between(0, 1)"
            code.add(f"const int wide_integers = {width};", *[f"{result} result = 0;"] * (result != "void"))
            for front in fronts_of(routine, precision):
                twin = routine in LAPACK_ROUTINES and front.width.suffix  # these have their own test
                if not twin and (front.door == "cblas" or "sub" not in front.symbol):
                    add_call(code, routine, front, precision)
            code.add(*["return result;"] * (result != "void"))
    return code.text()


for letter, each in PRECISIONS.items():
    replace_file(Path(sys.argv[1], letter, "doors.h"), header(each))
