"""Writes the Fortran and CBLAS entry points, and cblas.h.

Each routine has one inline body that checks its arguments and makes the call. A front only decodes.
"""

from __future__ import annotations

from .arguments import FLAGS, Argument
from .code import Code
from .isa import PRECISIONS, Precision
from .routines import ROUTINES, Routine


def body_parameter(argument: Argument) -> str:
    kind = "index_t" if argument.type == "index" else argument.type
    return f"{kind} {argument.name}".replace("* ", "*")


def fortran_parameter(argument: Argument) -> tuple[str, str]:
    """The declaration, and the expression that decodes it."""
    name, kind = argument.name, argument.type
    if kind in FLAGS:
        return f"const char *{name}", f"{kind}_from_letter({name})"
    if kind.endswith("*"):
        return kind + name, name
    return f"const {'int' if kind == 'index' else kind} *{name}", f"*{name}"


def cblas_parameter(argument: Argument, precision: Precision) -> tuple[str, str]:
    name, kind = argument.name, argument.type
    if kind in FLAGS:
        return f"{FLAGS[kind]} {name}", f"{kind}_from_cblas({name})"
    if kind == "scalar" and precision.parts == 2:
        return f"const void *{name}", f"*(const scalar *){name}"
    kind = kind.replace("scalar", "void" if precision.parts == 2 else "real").replace("real", precision.real)
    return f"{kind.replace('index', 'int')} {name}".replace("* ", "*"), name


def cblas_parameters(routine: Routine, precision: Precision) -> list[str]:
    return ["CBLAS_LAYOUT layout", *(cblas_parameter(a, precision)[0] for a in routine.arguments)]


def add_routine(code: Code, routine: Routine, precision: Precision) -> None:
    name = routine.names[precision.letter]
    code.add("")
    code.listed(f"INLINE int checked_{name}(bool row_major, ", map(body_parameter, routine.arguments), ")")
    with code.block(""):
        code.add(*(f"if ({a.bad}) return {i};" for i, a in enumerate(routine.arguments, 1) if a.bad))
        code.add(*(a.binding for a in routine.arguments if a.binding), f"{routine.call};", "return 0;")

    declared, decoded = zip(*map(fortran_parameter, routine.arguments))
    code.add("")
    code.listed(f"EXPORTED void {name}_(", declared, ")")
    with code.block(""):
        code.listed(f"const int bad = checked_{name}(false, ", decoded, ");")
        code.add(f'if (bad) attune_refuse_fortran("{name.upper():6}", bad);')

    code.add("")
    code.listed(f"EXPORTED void cblas_{name}(", cblas_parameters(routine, precision), ")")
    with code.block(""):
        opening = f"const int bad = !known_layout(layout) ? -1 : checked_{name}(layout == CblasRowMajor, "
        code.listed(opening, (cblas_parameter(a, precision)[1] for a in routine.arguments), ");")
        code.add(f'if (bad) attune_refuse_cblas("cblas_{name}", bad < 0 ? 1 : bad + 1);')


def fronts_source(precision: Precision) -> str:
    code = Code(__name__, f"the entry points for precision {precision.letter}")
    code.add('#include "front.h"')
    for routine in ROUTINES:
        if precision.letter in routine.names:
            add_routine(code, routine, precision)
    return code.text()


ENUMERATIONS = {
    "CBLAS_LAYOUT": (101, "RowMajor ColMajor"),
    "CBLAS_TRANSPOSE": (111, "NoTrans Trans ConjTrans"),
    "CBLAS_UPLO": (121, "Upper Lower"),
    "CBLAS_DIAG": (131, "NonUnit Unit"),
    "CBLAS_SIDE": (141, "Left Right"),
}


def cblas_header() -> str:
    code = Code(__name__, "Attune's C interface to the BLAS")
    code.add("#ifndef CBLAS_H", "#define CBLAS_H", "", "#ifdef __cplusplus", 'extern "C" {', "#endif", "")
    for name, (first, members) in ENUMERATIONS.items():
        values = (f"Cblas{member} = {value}" for value, member in enumerate(members.split(), first))
        code.listed(f"typedef enum {name} {{ ", values, f" }} {name};")
    code.add("#define CBLAS_ORDER CBLAS_LAYOUT")
    for routine in ROUTINES:
        code.add("")
        for letter, name in routine.names.items():
            code.listed(f"void cblas_{name}(", cblas_parameters(routine, PRECISIONS[letter]), ");")
    code.add(
        "",
        "/* Called with the position of a bad argument. A program may define its own. */",
        "void cblas_xerbla(int position, const char *routine, const char *format, ...);",
    )
    code.add("", "#ifdef __cplusplus", "}", "#endif", "#endif")
    return code.text()


def fortran_header() -> str:
    code = Code(__name__, "the Fortran entry points, declared for C")
    code.add("#pragma once")
    for routine in ROUTINES:
        code.add("")
        for letter, name in routine.names.items():
            precision = PRECISIONS[letter]
            scalar = precision.real + " _Complex" * (precision.parts - 1)
            declared = (fortran_parameter(argument)[0] for argument in routine.arguments)
            code.listed(
                f"void {name}_(", (d.replace("real", precision.real).replace("scalar", scalar) for d in declared), ");"
            )
    return code.text()
