"""GEMM, SYRK and TRSM as loop nests, and the C loops for any legal order of them."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import permutations

from .code import Code
from .dependences import Nest, Statement, affine, forbids_blocking, forbids_order, forbids_split, parallelism

NESTS = {
    "gemm": Nest({"i": "m", "j": "n", "k": "depth"}, (Statement("c[i][j] += a[i][k] * b[k][j]"),)),
    "syrk": Nest({"i": "n", "j": "n", "k": "depth"}, (Statement("c[i][j] += a[i][k] * a[j][k]"),), ("i - j",)),
    "trsm": Nest(
        {"i": "m", "j": "n", "k": "n"},
        (Statement("b[i][j] -= b[i][k] * a[k][j]", ("j - k - 1",)), Statement("b[i][j] /= a[j][j]", ("k - j",))),
        ("j - k",),
    ),
}


def legal_order(nest: Nest, text: str) -> list[str]:
    order = re.findall(r"-?\w", text)
    if sorted(loop[-1] for loop in order) != sorted(nest.loops):
        raise ValueError(f"the order must name each of {', '.join(nest.loops)} once, not '{text}'")
    if dependence := forbids_order(nest, order):
        raise ValueError(f"the order {text} would reverse {dependence.describe(nest)}")
    return order


def open_loops(code: Code, stack: ExitStack, nest: Nest, order: Sequence[str], within: int = 0) -> None:
    """Each bound of the domain, which is a difference of two indices, goes to the inner of their loops."""
    for depth, loop in enumerate(order):
        index, outer = loop[-1], {other[-1] for other in order[:depth]}
        low, end = (
            (f"{index}0", f"min({index}0 + {within}, {nest.loops[index]})") if within else ("0", nest.loops[index])
        )
        for row in (affine(text) or {} for text in nest.domain):
            for other in outer & row.keys() if index in row else ():
                low, end = (f"max({low}, {other})", end) if row[index] > 0 else (low, f"min({end}, {other} + 1)")
        steps = f"{end} - 1; {index} >= {low}; {index}--" if loop[0] == "-" else f"{low}; {index} < {end}; {index}++"
        stack.enter_context(code.block(f"for (index_t {index} = {steps})"))


def add_loops(code: Code, nest: Nest, order: Sequence[str], bodies: Sequence[str], block: int = 0) -> None:
    with ExitStack() as stack:
        if block and (dependence := forbids_blocking(nest)):
            raise ValueError(f"blocking would reverse {dependence.describe(nest)}")
        for index, size in nest.loops.items() if block else ():
            stack.enter_context(code.block(f"for (index_t {index}0 = 0; {index}0 < {size}; {index}0 += {block})"))
        open_loops(code, stack, nest, order, block)
        for statement, body in zip(nest.statements, bodies, strict=False):
            code.add("".join(f"if ({condition} >= 0) " for condition in statement.when) + body + ";")


def add_plain_gemm(code: Code, name: str, order: str, block: int = 0) -> None:
    nest = NESTS["gemm"]
    body = re.sub(r"(\w)\[(\w)\]\[(\w)\]", r"\1[\2 + \3 * ld\1]", nest.statements[0].text)
    code.add("")
    with code.block(f"LADDER_GEMM({name})"):
        add_loops(code, nest, legal_order(nest, order), [body], block)


def ladder_source(block: int) -> str:
    code = Code(__name__, "the plain triple loop in each order, and blocked")
    code.add('#include "../tune/ladder.h"')
    for order in map("".join, permutations("ijk")):
        add_plain_gemm(code, order, order)
    add_plain_gemm(code, "blocked", "jki", block)
    return code.text()


def explanation(nest: Nest) -> str:
    lines = [statement.text for statement in nest.statements]
    for name, dependence in (("Blocking", forbids_blocking(nest)), ("Splitting the statements", forbids_split(nest))):
        lines.append(f"{name} is " + (f"forbidden by {dependence.describe(nest)}." if dependence else "legal."))
    for order in permutations(nest.loops):
        ways = ", ".join(f"{index} {parallelism(nest, order, depth)}" for depth, index in enumerate(order))
        lines.append(
            f"Order {''.join(order)}: " + ("illegal" if forbids_order(nest, order) else f"in parallel, {ways}")
        )
    return "\n".join(lines)
