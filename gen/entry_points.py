"""Writes the entry points. Each routine has one check and one body; an entry point only decodes and delivers."""

import zlib
from collections.abc import Sequence

from .arguments import FLAGS, Argument, Routine
from .code import Code
from .isa import Precision
from .routines import GEMM
from .signatures import (
    WIDTHS,
    EntryPoint,
    Width,
    declaration,
    entry_points_of,
    grouped_gemm_parameters,
    openblas_spelling,
)

RESULTS = {"position": "index_t", "info": "index_t"}


def inner_parameters(routine: Routine, used: bool = True) -> list[str]:
    def spell(kind: str, name: str) -> str:
        kind = "integers" if "index *" in kind else kind.replace("index", "index_t").replace("letter", "char")
        return declaration(kind, name) + ("" if used else " [[maybe_unused]]")

    return [spell("bool", "row_major"), *(spell(a.type, a.name) for a in routine.arguments)]


def add_check(code: Code, routine: Routine, name: str) -> None:
    code.listed(f"INLINE int first_bad_{name}(", inner_parameters(routine, used=False), ")")
    with code.block(""):
        code.add(*(f"if ({a.bad}) return {i};" for i, a in enumerate(routine.arguments, 1) if a.bad), "return 0;")


def add_beginning(code: Code, name: str, shape: Sequence[str], wanted: str = "") -> None:
    code.add(f"uint64_t routine = with_value(0, {zlib.crc32(name.encode())}), shape = routine;")
    code.flow(f"shape = with_value(shape, {value});" for value in shape)
    begun = "attune_call_begins(routine, shape)"
    code.add(f"const watched_call watched = {f'{wanted} ? {begun} : (watched_call){{}}' if wanted else begun};")


def add_body(code: Code, routine: Routine, name: str) -> None:
    """The logged copy is out of line, so that a plain call keeps nothing alive for it."""
    result, gives = RESULTS.get(routine.returns, routine.returns), routine.returns != "void"
    code.listed(f"INLINE {result} run_{name}(", inner_parameters(routine, used=False), ")")
    with code.block(""):
        code.add(*(a.binding for a in routine.arguments if a.binding), f"{'return ' * gives}{routine.call};")

    shown = [a for a in routine.arguments if a.type in (*FLAGS, "letter", "index")]
    layout = "".join(f" {a.name}=%{'lld' if a.type == 'index' else 'c'}" for a in shown)
    values = [f"(long long){a.name}" if a.type == "index" else f"{a.type}_letter({a.name})" for a in shown]
    code.listed(f"COLD static {result} logged_{name}(", inner_parameters(routine), ")")
    with code.block(""):
        shape = [a.name for a in shown if not a.name.startswith("l")]  # neither leading dimensions nor workspace
        add_beginning(code, name, ["row_major", *shape])
        opening = f"{f'const {result} result = ' * gives}run_{name}(row_major, "
        code.listed(opening, (a.name for a in routine.arguments), ");")
        declined = "-1" if result == "real" else "DECLINED"
        code.add(*[f"if (result == {declined}) return uncount(watched), result;"] * routine.declines)
        shown_values = [f'"{name}{layout}%s"', *values, 'row_major ? " layout=R" : ""']
        code.listed("if (watched.began) attune_call_ends(watched, ", shown_values, ");")
        code.add(*["return result;"] * gives)


def add_refusal(code: Code, name: str, entry: EntryPoint, arguments: str) -> None:
    suffix = entry.width.suffix
    if entry.interface == "cblas":
        code.listed(f"const int bad = cblas_position(layout, first_bad_{name}(", [arguments], "));")
        code.add(f'if (bad) return attune_refuse_cblas{suffix}("cblas_{name}", bad);')
    else:
        ordered = entry.parameters[0] == "const char *order"
        opening = "cblas_position(layout_from_letter(order), " * ordered + f"first_bad_{name}("
        code.listed(f"const int bad = {opening}", [arguments], ")" * ordered + ");")
        code.add(*["if (bad) *info = -bad;"] * entry.parameters[-1].endswith("*info"))
        code.add(f'if (bad) return attune_refuse_fortran{suffix}("{name.upper():6}", bad);')


def decoded_arguments(routine: Routine, entry: EntryPoint) -> list[str]:
    row_major = "layout == CblasRowMajor" if entry.interface == "cblas" and routine.level > 1 else "false"
    if entry.interface == "fortran" and routine.has_order:
        row_major = "layout_from_letter(order) == CblasRowMajor"
    return [row_major, *entry.decoded]


def add_entry_point(code: Code, routine: Routine, name: str, entry: EntryPoint, linkage: str = "REPLACEABLE") -> None:
    arguments = ",\n".join(decoded_arguments(routine, entry))
    code.listed(f"{linkage} {entry.opening}", entry.parameters, ")")
    with code.block(""):
        if routine.level > 1:
            add_refusal(code, name, entry, arguments)
        call = f"(watching() ? logged_{name}({arguments})\n: run_{name}({arguments}))"
        code.flow((f"{call};" if routine.returns == "void" else entry.delivery.format(call)).split("\n"), "    ")


def add_routine(code: Code, routine: Routine, precision: Precision) -> None:
    name = routine.names[precision.letter]
    if routine.level > 1:
        add_check(code, routine, name)
    add_body(code, routine, name)
    for entry in entry_points_of(routine, precision):
        add_entry_point(code, routine, name, entry)
        if (other := openblas_spelling(entry)) != entry.symbol:
            code.add(f'REPLACEABLE [[gnu::alias("{entry.symbol}")]] typeof({entry.symbol}) {other};')


def add_grouped_gemm(code: Code, precision: Precision, width: Width) -> None:
    """Every group is checked before any is run."""
    name = GEMM.names[precision.letter]

    def of_group(argument: Argument) -> str:
        if argument.type in FLAGS:
            return f"{argument.type}_from_cblas({argument.name}[g])"
        if argument.type == "scalar":
            return f"((const scalar *){argument.name})[g]"
        return "nullptr" if argument.type.endswith("*") else f"{argument.name}[g]"

    arguments = ["layout == CblasRowMajor", *map(of_group, GEMM.arguments)]
    count = len(GEMM.arguments) + 2
    code.listed(
        f"REPLACEABLE void cblas_{name}_batch{width.suffix}(", grouped_gemm_parameters(GEMM, precision, width), ")"
    )
    with code.block(""):
        code.add(f"int bad = cblas_position(layout, group_count < 0 ? {count - 1} : 0);")
        with code.block("for (index_t g = 0; g < group_count && !bad; g++)"):
            code.listed(f"bad = cblas_position(layout, first_bad_{name}(", arguments, "));")
            code.add(f"if (!bad && group_size[g] < 0) bad = {count + 1};")
        code.add(f'if (bad) return attune_refuse_cblas{width.suffix}("cblas_{name}_batch", bad);')
        with code.block("for (index_t g = 0, done = 0; g < group_count; done += group_size[g++])"):
            lists = ["(const scalar *const *)a + done", "(const scalar *const *)b + done", "(scalar *const *)c + done"]
            code.listed(f"run_{name}_group(", [*arguments, "group_size[g]", *lists], ");")


def add_group_body(code: Code, name: str) -> None:
    lists = ["const scalar *const *list_a", "const scalar *const *list_b", "scalar *const *list_c"]
    code.listed(f"static void run_{name}_group(", [*inner_parameters(GEMM), "index_t count", *lists], ")")
    with code.block(""):
        add_beginning(code, f"{name}_batch", ["m", "n", "k", "count"], "watching()")
        code.add(
            *(a.binding for a in GEMM.arguments if a.binding),
            "multiply_batch(&(batch){general_product(alpha, A, B, beta, C), count, 0, 0, 0, list_a, list_b, list_c});",
            f'if (watched.began) attune_call_ends(watched, "{name}_batch m=%lld n=%lld k=%lld group_size=%lld",',
            "    (long long)m, (long long)n, (long long)k, (long long)count);",
        )


def entry_points_source(precision: Precision, routines: Sequence[Routine], header: str = "entry_point.h") -> str:
    code = Code(__name__, f"entry points for precision {precision.letter}")
    code.add(f'#include "{header}"')
    for routine in routines:
        if not (name := routine.names.get(precision.letter)):
            continue
        code.add("", f"/* ---- {name} */")
        add_routine(code, routine, precision)
        if routine is GEMM:
            add_group_body(code, name)
            for width in WIDTHS:
                add_grouped_gemm(code, precision, width)
    return code.text()
