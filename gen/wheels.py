"""Writes our routines under the names by which pip's wheels and Julia import their own OpenBLAS."""

from collections.abc import Iterator

from .code import Code
from .fronts import attempt_parameters, attempt_symbol, letter_count
from .isa import PRECISIONS
from .lapack_routines import LAPACK_ROUTINES
from .reference_routines import REFERENCE_ROUTINES
from .routines import ROUTINES
from .signatures import EntryPoint, argument_names, entry_points_of, openblas_spelling


def aliases(entry: EntryPoint) -> Iterator[str]:
    """Unprefixed names with 32-bit integers are left alone, since some programs use them for 64-bit ones."""
    yield "scipy_" + openblas_spelling(entry)
    if entry.width.suffix:
        yield openblas_spelling(entry)


def add_forwarder(code: Code, alias: str, entry: EntryPoint) -> None:
    code.listed(f"EXPORTED {entry.returns} {alias}(", entry.parameters, ")")
    with code.block(""):
        code.add("static targets found;", "any_function *to = found.ours;")
        code.add(f'if (!to) to = find_either(&found, "{entry.symbol}", __func__);')
        code.listed("return " * (entry.returns != "void") + f"((typeof({alias}) *)to)(", argument_names(entry), ");")


def add_front(code: Code, alias: str, entry: EntryPoint) -> None:
    gives, names, lengths = entry.returns != "void", argument_names(entry), letter_count(entry)
    code.listed(f"EXPORTED {entry.returns} {alias}(", entry.parameters, ")")
    with code.block(""):
        code.add("static targets found;", f'if (!found.theirs) find_both(&found, "{attempt_symbol(entry)}", __func__);')
        code.listed("typedef bool attempt(", attempt_parameters(entry), ");")
        code.listed(f"typedef {entry.returns} theirs(", entry.parameters + ["size_t"] * lengths, ");")
        code.add(*[f"{entry.returns} result;"] * gives)
        closing = f")) return{' result' * gives};"
        code.listed("if (found.ours && ((attempt *)found.ours)(", names + ["&result"] * gives, closing)
        code.listed("return " * gives + "((theirs *)found.theirs)(", names + ["1"] * lengths, ");")


def wheels_source() -> str:
    code = Code(__name__, "the routines of attune-wheels.so")
    code.add('#include "cblas.h"', '#include "wheels.h"', "")
    for routine in (*ROUTINES, *LAPACK_ROUTINES, *REFERENCE_ROUTINES):
        for entry in (e for precision in PRECISIONS.values() for e in entry_points_of(routine, precision)):
            if entry.interface == "fortran" and "sub_" in entry.symbol:
                continue  # only the reference has these
            for alias in aliases(entry):
                (add_front if routine.declines else add_forwarder)(code, alias, entry)
    return code.text()
