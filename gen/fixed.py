"""Writes entry points that try a few fixed shapes first. Linked ahead of the usual ones, they take their place."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .arguments import FLAGS, Routine
from .code import Code
from .entry_points import RESULTS, add_body, add_check, add_entry_point, decoded_arguments, inner_parameters
from .isa import Precision
from .lapack_routines import LAPACK_ROUTINES
from .routines import ROUTINES
from .signatures import EntryPoint, argument_names, entry_points_of, openblas_spelling

LARGEST = 32
MOST_WORK = 8192
MOST_KERNELS = 64
SIZES = ("m", "n", "k", "nrhs")
SLOT_BITS, SCATTER = 6, 0x9E3779B1

# In terms of the views that the routine's arguments become.
CALLS = {
    "gemm": "fixed_gemm(WHOLE, alpha, A, B, beta, C)",
    "syrk": "fixed_gemm(uplo, alpha, A, transposed(A), beta, C)",
    "symm": "fixed_symm(side == LEFT, uplo, alpha, A, B, beta, C)",
    "trsm": "fixed_trsm(side == LEFT, alpha, triangle_of(A, uplo, transa, diag), B)",
    "gemv": "fixed_gemm(WHOLE, alpha, view_of_operand(A), as_column(X), beta, as_column(Y))",
    "ger": "fixed_gemm(WHOLE, alpha, as_column(X), transposed(as_column(Y)), 1, view_of_operand(A))",
    "trsv": "fixed_trsm(true, 1, triangle_of(view_of_operand(A), uplo, trans, diag), as_column(X))",
    "potrf": "fixed_potrf(uplo, A)",
    "potrs": "fixed_potrs(uplo, A, B)",
    "posv": "fixed_potrf(uplo, A) ?: fixed_potrs(uplo, A, B)",
    "gesv": "fixed_gesv(A, ipiv, B)",
}

CONSTANTS = {
    "transposition": {"N": "PLAIN", "T": "TRANSPOSE", "C": "ADJOINT"},
    "part": {"L": "LOWER", "U": "UPPER"},
    "side": {"L": "LEFT", "R": "RIGHT"},
    "diagonal": {"N": "NON_UNIT", "U": "UNIT"},
}


class Shape(NamedTuple):
    name: str
    routine: Routine
    constants: dict[str, str]  # by argument, and row_major


def shape_of(text: object) -> Shape | None:
    """From a call as a log spells it. None unless a kernel can be written for it."""
    name, *words = (text.split() if isinstance(text, str) else []) or [""]
    routine = next((r for r in (*ROUTINES, *LAPACK_ROUTINES) if name in r.names.values()), None)
    if not routine or name[0] not in "sd" or name[1:] not in CALLS:
        return None
    given = {key: value for key, _, value in (word.partition("=") for word in words)}
    constants, work = {"row_major": str(given.get("layout") == "R").lower()}, 1
    for argument in routine.arguments:
        value = given.get(argument.name, "1" * argument.name.startswith("inc"))
        if argument.type in FLAGS:
            constants[argument.name] = CONSTANTS[argument.type].get(value, "")
        elif argument.type == "index" and not argument.name.startswith("ld"):
            most = 1 if argument.name.startswith("inc") else LARGEST
            constants[argument.name] = value if re.fullmatch("[1-9][0-9]?", value) and int(value) <= most else ""
            work *= int(constants[argument.name] or 1)
    return Shape(name, routine, constants) if all(constants.values()) and work <= MOST_WORK else None


def add_kernel(code: Code, shape: Shape, number: int) -> None:
    routine, result = shape.routine, RESULTS.get(shape.routine.returns, shape.routine.returns)
    code.listed(f"INLINE bool is_shape_{number}(", inner_parameters(routine, used=False), ")")
    with code.block(""):
        tests = [f"{name} == {value}" for name, value in shape.constants.items()]
        tests += ["alpha != 0"] * any(a.name == "alpha" for a in routine.arguments)
        code.flow(("return " + " &&\n".join(tests) + ";").split("\n"), "    ")
    code.listed(f"OUT_OF_LINE static {result} shape_{number}(", inner_parameters(routine, used=False), ")")
    with code.block(""):
        code.flow(f"{name} = {value};" for name, value in shape.constants.items())
        code.add(*(a.binding for a in routine.arguments if a.binding))
        code.add("return " * (result != "void") + CALLS[shape.name[1:]] + ";")


def add_shortcuts(code: Code, routine: Routine, name: str, entry: EntryPoint, shapes: dict[int, Shape]) -> None:
    """A hash of the sizes picks a function for one shape, or the usual one. With a branch instead, GCC would copy
    every argument that is on the stack."""
    usual = entry._replace(symbol=f"usual_{entry.symbol}")
    add_entry_point(code, routine, name, usual, "OUT_OF_LINE static")
    arguments, passed = ", ".join(decoded_arguments(routine, entry)), argument_names(entry)
    layout = "!cblas_position(layout, 0) && " * (entry.interface == "cblas")
    valid = f"{layout}!first_bad_{name}({arguments})"
    sizes = {a.name: value for a, value in zip(routine.arguments, entry.decoded, strict=True) if a.name in SIZES}
    first: dict[int, str] = {}
    for number, shape in reversed(shapes.items()):
        key = sum(int(shape.constants[size]) << 8 * place for place, size in enumerate(sizes))
        slot = key * SCATTER % 2**32 >> 32 - SLOT_BITS
        own = entry._replace(symbol=f"shape_{number}_{entry.symbol}")
        code.listed(f"OUT_OF_LINE static {own.opening}", entry.parameters, ")")
        with code.block(""):
            with code.block(f"if (__builtin_expect(is_shape_{number}({arguments}) &&\n{valid} && !watching(), 1))"):
                call = f"shape_{number}({arguments})"
                code.add(f"{call};" if routine.returns == "void" else entry.delivery.format(call), "return;")
            code.listed(f"{first.get(slot, usual.symbol)}(", passed, ");")
        first[slot] = own.symbol
    code.listed(f"REPLACEABLE {entry.opening}", entry.parameters, ")")
    with code.block(""):
        packed = " + ".join(f"((uint32_t)({value}) << {8 * place})" for place, value in enumerate(sizes.values()))
        slots = [first.get(slot, usual.symbol) for slot in range(2**SLOT_BITS)]
        code.listed(f"static typeof({usual.symbol}) *const slots[] = {{", slots, "};")
        code.listed(f"slots[({packed}) * {SCATTER}U >> {32 - SLOT_BITS}](", passed, ");")
    if (other := openblas_spelling(entry)) != entry.symbol:
        code.add(f'REPLACEABLE [[gnu::alias("{entry.symbol}")]] typeof({entry.symbol}) {other};')


def fixed_source(precision: Precision, routines: Sequence[Routine], calls: Iterable[str]) -> str:
    code = Code(__name__, f"fixed shapes in precision {precision.letter}")
    shapes = [s for s in map(shape_of, calls) if s and s.name[0] == precision.letter and s.routine in routines]
    code.add('#include "fixed/routines.h"' if shapes else "typedef int there_are_none;")
    for name in dict.fromkeys(shape.name for shape in shapes):
        own = {number: shape for number, shape in enumerate(shapes) if shape.name == name}
        routine = next(iter(own.values())).routine
        code.add("", f"/* ---- {name} */")
        for number, shape in own.items():
            add_kernel(code, shape, number)
        arguments = ", ".join(["row_major", *(a.name for a in routine.arguments)])
        choice = "".join(f"is_shape_{number}({arguments}) ? shape_{number}({arguments})\n: " for number in own)
        add_check(code, routine, name)
        add_body(code, routine._replace(call=f"({choice}({routine.call}))"), name)
        for entry in entry_points_of(routine, precision):
            add_shortcuts(code, routine, name, entry, own)
    return code.text()
