"""Writes what the timing harness knows about each routine that it can time, from the table of routines."""

from .arguments import FLAGS, Argument, Routine, matrix, sizes
from .code import Code
from .lapack_routines import LAPACK_ROUTINES
from .reference_routines import REFERENCE_ROUTINES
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
    "skmeans": "2.0 * 11 * m * n * k",
}

# The row in which a band keeps its diagonal. The harness gives a band k diagonals on either side.
DIAGONAL_ROWS = {"spbtrf": "uplo ? k : 0", "sgbtrf": "2 * k"}
LETTERS = {
    "alpha": "x",
    "beta": "y",
    "ipiv": "p",
    "tau": "t",
    "work": "w",
    "lwork": "l",
    "kd": "k",
    "kl": "k",
    "ku": "k",
}

# tune/tunable.c gives k-means this form.
KMEANS = Routine({"s": "skmeans"}, sizes("m n k") + matrix("a", "m", "n") + matrix("c", "m", "k", written=True), "")


def add_signature(code: Code, routine: Routine, first_name: str) -> None:
    arguments, letters, operands = routine.arguments, "", {}
    flags = [argument.name for argument in arguments if argument.type in FLAGS]
    for argument, after in zip(arguments, [*arguments[1:], Argument("", "")], strict=True):
        if argument.extent[0]:
            written = not argument.type.startswith("const")
            letter = "C" if written else "B" if "A" in operands else "A"
            band = DIAGONAL_ROWS.get(first_name)
            invertible = argument.name in ("a", "ab") and ("diag" in flags or routine.returns == "info")
            marks = [invertible, invertible and not band and any(a.name == "ipiv" for a in arguments), bool(band)]
            operands[letter] = ", ".join([*argument.extent, *(str(mark).lower() for mark in marks), band or "0"])
            letters += letter if after.name.startswith("ld") else letter.lower()
        elif not argument.name.startswith(("ld", "inc")):
            letters += "f" if argument.type in FLAGS else LETTERS.get(argument.name, argument.name)
    letters += "i" * (routine.returns == "info")
    code.add("")
    with code.block(f"static signature like_{first_name}(const call *shape)"):
        code.add("[[maybe_unused]] const int m = shape->m, n = shape->n, k = shape->k, kd = k, kl = k, ku = k;")
        for place, name in enumerate(flags):
            usual = "L" if name in ("side", "uplo") else "N"
            code.add(f"[[maybe_unused]] const bool {name} = shape->flags[{place}] != '{usual}';")
        extents = ", ".join(f"{{{operands.get(letter, '')}}}" for letter in "ABC")
        names = ", ".join(f'"{name}"' for name in flags)
        code.add(f'return (signature){{"{letters}", {{{names}}}, {FLOPS[first_name]},', f"    {{{extents}}}}};")


def harness_source() -> str:
    code = Code(__name__, "the routines that the timing harness can call")
    code.add("#include <math.h>", "#include <string.h>", "", '#include "signatures.h"', "", "enum { PLAIN, LEFT = 0 };")
    timed = {next(iter(r.names.values())): r for r in (*ROUTINES, *LAPACK_ROUTINES, *REFERENCE_ROUTINES, KMEANS)}
    for first_name in FLOPS:
        add_signature(code, timed[first_name], first_name)
    code.add("")
    with code.block("signature describe_call(const call *shape)"):
        for first_name in FLOPS:
            tests = " || ".join(f'!strcmp(shape->routine, "{name}")' for name in timed[first_name].names.values())
            code.add(f"if ({tests})", f"    return like_{first_name}(shape);")
        code.add("return (signature){};")
    return code.text()
