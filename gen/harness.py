"""Writes what the timing harness knows about each routine that it can time, from the tables of routines."""

import re

from .arguments import Argument, Routine, matrix, prefixed, sizes
from .code import Code
from .lapack_routines import LAPACK_ROUTINES
from .reference_routines import OBLONG, REFERENCE_ROUTINES, arrays, letter, optional_square, workspace
from .routines import ROUTINES

# In real arithmetic, by the routine's name in single precision, or else in single complex.
FLOPS = {
    "sgemm": "2.0 * m * n * k",
    **dict.fromkeys(["ssyrk", "cherk"], "(n + 1.0) * n * k"),
    **dict.fromkeys(["ssyr2k", "cher2k"], "2 * (n + 1.0) * n * k"),
    **dict.fromkeys(["ssymm", "chemm"], "2.0 * m * n * (side == LEFT ? m : n)"),
    **dict.fromkeys(["strsm", "strmm"], "1.0 * m * n * (side == LEFT ? m : n)"),
    **dict.fromkeys(["sgemv", "sger"], "2.0 * m * n"),
    **dict.fromkeys(["strsv", "strmv"], "1.0 * n * n"),
    **dict.fromkeys(["saxpy", "sdot"], "2.0 * n"),
    "ssymv": "2.0 * n * n",
    "spotrf": "1.0 * n * n * n / 3",
    "sgetrf": "(m + n - fmin(m, n) * 4 / 3) * fmin(m, n) * fmin(m, n)",
    "sgeqrf": "2 * (m + n - fmin(m, n) * 4 / 3) * fmin(m, n) * fmin(m, n)",
    "spbtrf": "(k + 3.0) * k * n",
    "sgbtrf": "(2 * k + 1.0) * k * n",
    "ssyevd": "14.0 / 3 * n * n * n",
    "sgesdd": "4.0 * (m + n) * fmin(m, n) * fmin(m, n) + 4 * pow(fmin(m, n), 3)",
    "skmeans": "2.0 * 11 * m * n * k",
}

# The report times these too. tune/tunable.c gives k-means this form, and the reference has gesdd, as the thin SVD.
KMEANS = Routine({"s": "skmeans"}, sizes("m n k") + matrix("a", "m", "n") + matrix("c", "m", "k", written=True), "")
SVD = letter("jobz", "SN") + sizes("m n") + OBLONG + arrays("s", "real") + optional_square("u", "jobz == 'S'")
SVD += optional_square("vt", "jobz == 'S'") + workspace("(4.0 * n + 7 + m) * n") + arrays("iwork", "index")
GESDD = Routine(prefixed("gesdd", "sd"), SVD, "", "info")

# These need operands of a special form, or are ours only to catch a fault.
LEFT_OUT = "batch|matcopy|rotm|cabs1|lamch|stebz|bdsqr|gebal|hseqr|trevc3"

LETTERS = {"transposition": "NTC", "part": "LU", "side": "LR", "diagonal": "NU"}

# What the harness gives an integer. It has three sizes, so a band has k diagonals on either side.
INTEGERS = {
    **dict.fromkeys(["nrhs", "kd", "kl", "ku", "k2"], "k"),
    **dict.fromkeys(["ihi", "ihiz", "iu", "nzc"], "n"),
    **{"m": "m", "n": "n", "k": "k", "smlsiz": "25"},
}


def least_of(length: Argument) -> str:
    return re.sub(r"^l\w+ < | && lwork != -1$", "", length.bad).replace("max(", "fmax(")


def diagonal_of(argument: Argument, routine: Routine, flags: list[str]) -> str:
    """Where an invertible operand has its diagonal: see tune/signatures.h."""
    if argument.name not in ("a", "ab", "ap") or not ("diag" in flags or routine.returns == "info"):
        return ""
    if argument.name == "ap":
        return ", .invertible = true, .drift = uplo ? 1 : n + 1, .curve = uplo ? 1 : -1"
    if argument.name == "ab" or next(iter(routine.names.values()))[1:3] == "tb":
        return f", .invertible = true, .diagonal_row = {'uplo ? k : 0' if 'uplo' in flags else '2 * k'}"
    shuffled = next(iter(routine.names.values()))[1:] in ("getrf", "gesv")
    return ", .invertible = true, .drift = 1" + ", .shuffled = true" * shuffled


def describe_array(argument: Argument, after: Argument, routine: Routine, flags: list[str]) -> str:
    name, written = argument.name, not argument.type.startswith("const")
    if name.endswith("work"):
        least = (
            least_of(after) if after.name == f"l{name}" else "12.0 * n * (k + 30)" * ("lalsd" in routine.call) or "0"
        )
        return f"{{WORK, .rows = (int)fmin(1 << 30, ({least}) + 8192 + 160.0 * fmin(longest, 20000) + longest)}}"
    if "index" in argument.type or "int" in argument.type:
        return f"{{{'ZEROS' if name in ('jpvt', 'tryrac') else 'PIVOTS'}, .rows = 2 * longest}}"
    default = ("n * (n + 1) / 2", "1") if name == "ap" else ("longest", "n" if after.name == f"ld{name}" else "1")
    rows, columns = argument.extent if argument.extent[0] else default
    if "kl + ku + 1" in after.bad or "k + 1" in after.bad:
        rows = least_of(after)
    marks = ", .real = true" * ("real" in argument.type) + ", .small = true" * (name == "tau")
    return f"{{{'OUTPUT' if written else 'INPUT'}, {rows}, {columns}{marks}{diagonal_of(argument, routine, flags)}}}"


def describe_argument(argument: Argument, after: Argument, routine: Routine, flags: list[str]) -> str:
    if argument.name in flags:
        return "{FLAG}"
    if argument.type.endswith("*"):
        return describe_array(argument, after, routine, flags)
    if argument.type in ("scalar", "real"):
        return "{SMALL}" if argument.name in ("rcond", "s") else "{ONE}"
    if re.fullmatch(r"ld\w+|l\w?work", argument.name):
        return "{LENGTH}"
    return f"{{INTEGER, .rows = {INTEGERS.get(argument.name, '1')}}}"


def add_signature(code: Code, routine: Routine, first_name: str) -> None:
    letters = {a.name: LETTERS.get(a.type) or "".join(re.findall("'(.)'", a.bad)) for a in routine.arguments}
    letters = {a.name: letters[a.name] for a in routine.arguments if a.type in (*LETTERS, "letter")}
    code.add("")
    with code.block(f"static signature like_{first_name}(const call *shape)"):
        code.add("SIZES;")
        for place, (name, allowed) in enumerate(letters.items()):
            is_letter = any(a.name == name and a.type == "letter" for a in routine.arguments)
            value = f"shape->flags[{place}]" + f" != '{allowed[0]}'" * (not is_letter)
            code.add(f"[[maybe_unused]] const int {name} = {value};")
        pairs = zip(routine.arguments, [*routine.arguments[1:], Argument("", "")], strict=True)
        described = [describe_argument(a, after, routine, [*letters]) for a, after in pairs]
        described += ["{PIVOTS, .rows = 1}"] * (routine.returns == "info")
        flags = ", ".join(f'{{"{name}", "{allowed}"}}' for name, allowed in letters.items())
        size_names = "".join(a.name + " " for a in routine.arguments if INTEGERS.get(a.name) in ("m", "n", "k"))
        opening = (
            f'return (signature){{{len(described)}, {FLOPS.get(first_name, "0")}, " {size_names}", {{{flags}}}, {{'
        )
        code.listed(opening, described, "}};")


def harness_source() -> str:
    code = Code(__name__, "the routines that the timing harness can call")
    code.add("#include <math.h>", "#include <stdlib.h>", "#include <string.h>", "", '#include "signatures.h"', "")
    code.add('#pragma GCC diagnostic ignored "-Wmissing-field-initializers"', "enum { PLAIN, LEFT = 0, PARTS = 2 };")
    code.add("#define SIZES [[maybe_unused]] const int m = shape->m, n = shape->n, k = shape->k, \\")
    code.add("    kd = k, kl = k, ku = k, nrhs = k, longest = (int)fmax(m, fmax(n, k))")
    describers = {}
    for routine in (*ROUTINES, *LAPACK_ROUTINES, *REFERENCE_ROUTINES, KMEANS, GESDD):
        if not re.search(LEFT_OUT, first_name := next(iter(routine.names.values()))):
            add_signature(code, routine, first_name)
            describers.update(dict.fromkeys(routine.names.values(), first_name))
    code.add("", "typedef struct { char name[16]; signature (*describe)(const call *); } describer;")
    rows = (f'{{"{name}", like_{first}}}' for name, first in sorted(describers.items()))
    code.listed("static const describer describers[] = {", rows, "};")
    code.add("", "static int by_name(const void *a, const void *b) { return strcmp(a, b); }", "")
    with code.block("signature describe_call(const call *shape)"):
        code.add(
            f"const describer *found = bsearch(shape->routine, describers, {len(describers)}, sizeof *found, by_name);"
        )
        code.add("return found ? found->describe(shape) : (signature){};")
    return code.text()
