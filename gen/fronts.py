"""Writes the entry points that stand in front of the reference's, whose own code the build renames."""

from .arguments import Routine
from .code import Code
from .entry_points import add_body, add_check
from .isa import PRECISIONS, Precision
from .reference_routines import REFERENCE_ROUTINES, ROUNDED_SIZES
from .signatures import EntryPoint, argument_names, entry_points_of

RENAMED = "attune_reference_"

# Routines of the reference that ours call. Those with a scalar among their arguments are of the same precision.
CALLED = {
    "larrr": "const int *n, const real *d, real *e, int *info",
    "lanv2": ", ".join(f"real *{name}" for name in ("a", "b", "c", "d", "r1", "i1", "r2", "i2", "cs", "sn")),
    "gebak": "const char *job, const char *side, const int *n, const int *ilo, const int *ihi, const real *scale, "
    "const int *m, scalar *v, const int *ldv, int *info, size_t, size_t",
    "sterf": "const int *n, real *d, real *e, int *info",
    "lasq1": "const int *n, real *d, real *e, real *work, int *info",
}


def in_precision(precision: Precision) -> list[tuple[Routine, str]]:
    return [(r, r.names[precision.letter]) for r in REFERENCE_ROUTINES if r.declines and precision.letter in r.names]


def letter_count(entry: EntryPoint) -> int:
    return sum(parameter.startswith("const char") for parameter in entry.parameters)


def reference_header(precision: Precision) -> str:
    code = Code(__name__, f"the reference's own routines in precision {precision.letter}")
    code.add("#pragma once", '#include "scalar.h"', "")
    for stem, parameters in CALLED.items():
        letter = precision.letter if "scalar" in parameters else "s" if precision.real == "float" else "d"
        code.listed(f"void {stem}(", parameters.split(", "), f') __asm__("{letter}{stem}_");')
    code.add("", "/* For arguments that only some precisions have. */")
    for parts, kind in enumerate(("REAL", "COMPLEX"), 1):
        code.add(f"#define ONLY_{kind}(...)" + " __VA_ARGS__" * (precision.parts == parts))
    for routine, name in in_precision(precision):
        entry = next(entry_points_of(routine, precision))
        with_lengths = entry.parameters + ["size_t"] * letter_count(entry)
        code.listed(f"{entry.returns} reference_{name[1:]}(", with_lengths, f') __asm__("{RENAMED}{name}_");')
    return code.text()


def attempt_symbol(entry: EntryPoint) -> str:
    return f"attune_attempt_{entry.symbol}"


def attempt_parameters(entry: EntryPoint) -> list[str]:
    return entry.parameters + [f"{entry.returns} *result"] * (entry.returns != "void")


def add_attempt(code: Code, routine: Routine, name: str, entry: EntryPoint) -> None:
    """True if ours took the call. It leaves bad arguments to the reference, and sizes that its helpers cannot hold."""
    arguments = ",\n".join(["false", *entry.decoded])
    kind, declined = ("real", "-1") if routine.returns == "real" else ("index_t", "DECLINED")
    sizes = [f"*{a.name}" for a in routine.arguments if a.type == "index" and a.bad and entry.width.suffix]
    code.listed(f"EXPORTED OUT_OF_LINE bool {attempt_symbol(entry)}(", attempt_parameters(entry), ")")
    with code.block(""):
        code.add(*[f"if (({' | '.join(sizes)}) > INT32_MAX) return false;"] * bool(sizes))
        code.listed(f"if (first_bad_{name}(", [arguments], ")) return false;")
        outcome = f"watching() ? logged_{name}({arguments})\n: run_{name}({arguments});"
        code.flow(f"const {kind} outcome = {outcome}".split("\n"), "    ")
        deliveries = {"info": [entry.delivery.format("outcome")], "real": ["*result = outcome;"], "void": []}
        code.add(f"if (outcome == {declined}) return false;", *deliveries[routine.returns], "return true;")


def add_front(code: Code, routine: Routine, name: str, precision: Precision) -> None:
    add_check(code, routine, name)
    add_body(code, routine._replace(returns="real" if routine.returns == "real" else "info"), name)
    entries = [entry for entry in entry_points_of(routine, precision) if "sub_" not in entry.symbol]
    for entry in entries:
        add_attempt(code, routine, name, entry)
    entry, gives = entries[0], routine.returns == "real"
    given = argument_names(entry)
    code.listed(f"REPLACEABLE {entry.opening}", entry.parameters, ")")
    with code.block(""):
        code.add(*["real result;"] * gives)
        code.listed(f"if ({attempt_symbol(entry)}(", given + ["&result"] * gives, f")) return{' result' * gives};")
        code.listed("return " * gives + f"reference_{name[1:]}(", given + ["1"] * letter_count(entry), ");")
        sizes = [array for array in ("work", "rwork") if f"l{array}" in given and precision.real == "float"]
        code.add(*(f"if (*info == 0) round_size_up((real *){array});" for array in sizes))


def add_rounded_size(code: Code, name: str, before: int, parts: int) -> None:
    arguments = [f"a{i}" for i in range(before + 3 + 2 * parts)]
    parameters = [f"void *{argument}" for argument in arguments]
    code.add("")
    code.listed(f"void {RENAMED}{name}_(", [*parameters, "size_t", "size_t"], ");")
    code.listed(f"REPLACEABLE void {name}_(", parameters, ")")
    with code.block(""):
        code.listed(f"{RENAMED}{name}_(", [*arguments, "1", "1"], ");")
        code.add(*(f"if (*(int *){arguments[-1]} == 0) round_size_up(a{before + 2 * part});" for part in range(parts)))


def fronts_source(precision: Precision) -> str:
    code = Code(__name__, f"entry points in front of the reference's, for precision {precision.letter}")
    code.add('#include "reference_entry_point.h"')
    for routine, name in in_precision(precision):
        code.add("", f"/* ---- {name} */")
        add_front(code, routine, name, precision)
    for names, before in ROUNDED_SIZES.items():
        if (name := names[precision.parts - 1])[:1] == precision.letter:
            add_rounded_size(code, name, before, precision.parts)
    return code.text()


def archive_edits(owned_elsewhere: list[Routine]) -> str:
    """A line for each of the reference's routines that ours replace or stand in front of."""
    routines = [*owned_elsewhere, *REFERENCE_ROUTINES]
    lines = [
        f"{'rename' if r.declines else 'remove'} {r.names[p]}" for r in routines for p in PRECISIONS if p in r.names
    ]
    lines += [f"rename {name}" for names in ROUNDED_SIZES for name in names if name]
    return "".join(f"{line}\n" for line in [*lines, "remove xerbla", "remove xerbla_array", "remove lsame"])
