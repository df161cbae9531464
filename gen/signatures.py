"""How each routine looks from Fortran and from CBLAS, with 32-bit and 64-bit integers."""

from collections.abc import Iterator
from typing import NamedTuple

from .arguments import FLAGS, Argument, Routine
from .isa import Precision


class Width(NamedTuple):
    suffix: str
    integer: str


WIDTHS = (Width("", "int"), Width("_64", "int64_t"))


class EntryPoint(NamedTuple):
    symbol: str
    interface: str
    width: Width
    returns: str
    parameters: list[str]
    decoded: list[str]  # an expression for each of the routine's arguments
    delivery: str  # the statement that hands over {}, the result

    @property
    def opening(self) -> str:
        return f"{self.returns} {self.symbol}("


def c_type(kind: str, precision: Precision, width: Width, complex_as: str = "") -> str:
    scalar = precision.real if precision.parts == 1 else complex_as or f"{precision.real} _Complex"
    words = {"scalar": scalar, "real": precision.real, "index": width.integer, "position": width.integer}
    return " ".join(words.get(word, word) for word in kind.split())


def declaration(kind: str, name: str) -> str:
    return kind + name if kind.endswith("*") else f"{kind} {name}"


def fortran_parameter(argument: Argument, precision: Precision, width: Width) -> tuple[str, str]:
    """The declaration, and the expression that decodes it."""
    name, kind = argument.name, argument.type
    if kind in FLAGS or kind == "letter":
        return f"const char *{name}", f"{kind}_from_letter({name})"
    if kind.endswith("*"):
        return c_type(kind, precision, width) + name, f"INTEGERS({name})" if "index" in kind else name
    return f"const {c_type(kind, precision, width)} *{name}", f"*{name}"


def cblas_parameter(argument: Argument, precision: Precision, width: Width) -> tuple[str, str]:
    name, kind = argument.name, argument.type
    if kind in FLAGS:
        return f"{FLAGS[kind]} {name}", f"{kind}_from_cblas({name})"
    if kind == "scalar" and precision.parts == 2:
        return f"const void *{name}", f"*(const scalar *){name}"
    return declaration(c_type(kind, precision, width, complex_as="void"), name), name


def unzipped(pairs: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
    return [first for first, _ in pairs], [second for _, second in pairs]


def fortran_entry_points(routine: Routine, precision: Precision, width: Width) -> Iterator[EntryPoint]:
    name, result = routine.names[precision.letter], c_type(routine.returns, precision, width)
    parameters, decoded = unzipped([fortran_parameter(a, precision, width) for a in routine.arguments])
    parameters = ["const char *order"] * routine.has_order + parameters
    if result == "info":
        parameters.append(f"{width.integer} *info")
        yield EntryPoint(
            f"{name}{width.suffix}_", "fortran", width, "void", parameters, decoded, f"*info = ({width.integer}){{}};"
        )
        return
    yield EntryPoint(f"{name}{width.suffix}_", "fortran", width, result, parameters, decoded, f"return ({result}){{}};")
    if result != "void":  # the reference's subroutine form of each function
        parameters = [*parameters, f"{result} *result"]
        yield EntryPoint(
            f"{name}sub{width.suffix}_", "fortran", width, "void", parameters, decoded, f"*result = ({result}){{}};"
        )


def cblas_entry_point(routine: Routine, precision: Precision, width: Width) -> EntryPoint:
    name, result = routine.names[precision.letter], c_type(routine.returns, precision, width)
    parameters, decoded = unzipped([cblas_parameter(a, precision, width) for a in routine.arguments])
    delivery = "return {};"
    if routine.level > 1:
        parameters.insert(0, "CBLAS_LAYOUT layout")
    if routine.returns == "position":
        result, delivery = "CBLAS_INDEX", "return max(0, {} - 1);"
    elif routine.returns == "scalar" and precision.parts == 2:
        name, result, delivery = f"{name}_sub", "void", "*(scalar *)result = {};"
        parameters.append("void *result")
    return EntryPoint(f"cblas_{name}{width.suffix}", "cblas", width, result, parameters, decoded, delivery)


def entry_points_of(routine: Routine, precision: Precision) -> Iterator[EntryPoint]:
    for width in WIDTHS if precision.letter in routine.names else ():
        if "fortran" in routine.interfaces:
            yield from fortran_entry_points(routine, precision, width)
        if "cblas" in routine.interfaces:
            yield cblas_entry_point(routine, precision, width)


def grouped_gemm_parameters(gemm: Routine, precision: Precision, width: Width) -> list[str]:
    """cblas_?gemm_batch takes an array of each of gemm's arguments."""

    def as_array(argument: Argument) -> str:
        kind = FLAGS.get(argument.type) or c_type(argument.type, precision, width, complex_as="void")
        return f"{kind}*{argument.name}" if kind.endswith("*") else f"const {kind} *{argument.name}"

    sizes = [f"{width.integer} group_count", f"const {width.integer} *group_size"]
    return ["CBLAS_LAYOUT layout", *map(as_array, gemm.arguments), *sizes]


def openblas_spelling(entry: EntryPoint) -> str:
    """OpenBLAS ends a CBLAS name with 64_ where the reference has _64."""
    wide_cblas = entry.interface == "cblas" and entry.width.suffix
    return entry.symbol.removesuffix("_64") + "64_" if wide_cblas else entry.symbol


def argument_names(entry: EntryPoint) -> list[str]:
    return [parameter.replace("*", " ").split()[-1] for parameter in entry.parameters]
