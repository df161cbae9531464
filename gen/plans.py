"""The vocabulary of plans, which the library, the tuner and the record share, and the cost model's first guesses."""

from collections.abc import Iterable
from typing import Any

from .code import Code
from .isa import MOST_VECTORS

OPERATIONS = {
    "product": "gemm and gemmt, as m, n, k; a triangle of C has m = 1",
    "triangular": "trsm and trmm, as right-hand sides and order",
    "symmetric": "symm and hemm, as order and columns",
    "rank_two": "syr2k and her2k, as n and k",
    "cholesky": "potrf, as its order",
    "lu": "getrf, as rows and columns; a square has 1 row",
    "matrix_vector": "gemv, as the stored rows and columns",
    "symmetric_vector": "symv and hemv, as the order",
    "triangular_vector": "trsv, as the order",
    "outer_product": "ger and its symmetric forms, as rows and columns",
    "vector_pass": "level 1, as the length",
    "reflection": "ormqr and its relatives, as rows, columns and reflectors; orgqr writes",
    "qr": "geqrf and gelqf, as rows and columns",
    "band": "gbtrf, as the diagonals below and above; pbtrf is a triangle",
    "spectrum": "divide and conquer, as the order; for eigenvalues it is square, and for vectors it writes",
}

# The tuner measures each combination of the first kind. The model alone allows for the second.
LAYOUTS = ("a_by_rows", "b_by_rows", "triangle", "square", "multiplies", "writes")
CIRCUMSTANCES = ("a_awkward", "b_awkward", "odd_rows", "one_run", "irregular")

METHODS = {
    "direct": "tiles on the operands where they lie",
    "direct_transposed": "the same, on the transposed product",
    "direct_dots": "the same, with vectors along k",
    "blocked": "tiles inside blocks for the caches",
    "blocked_transposed": "the same, on the transposed product",
    "blocked_dots": "the same, with vectors along k",
    "split": "tiles with several sets of sums",
    "by_vector": "as a matrix times a vector",
    "rows_apart": "whole vectors of rows, then the odd rows by a plan of their own",
    "strips": "a strip of rows at a time, in tiles",
    "halves": "halved around a product",
    "filled": "a product with a filled-out copy",
    "through_square": "one square product, added to its reflection",
    "side_by_side": "one product of twice the depth",
    "twice": "two products",
    "scalar_code": "unrolled scalar code",
    "in_registers": "elimination in registers",
    "pipeline": "left-looking panels",
    "task_graph": "right-looking panels, as a task graph",
    "sweep": "a few columns or vectors at a time",
    "squares": "a square of vectors at a time",
}

OPTIONS = {
    "pack_a": "packs A",
    "pack_b": "packs B",
    "stream": "reads the large operand a few long columns at a time",
    "fetch": "fetches ahead",
    "across": "keeps A's tile and moves across C",
    "wide": "takes a wider group",
}

# Picoseconds on a core that does two vector multiply-adds a cycle, at 3 GHz. A tune fits them to the machine.
COSTS = {
    "direct_call": (12000, "a call that needs no blocks"),
    "blocked_call": (25000, "a call that sets up blocks"),
    "block": (30000, "starting a block"),
    "tile": (3200, "starting a tile"),
    "multiply_add": (160, "a vector multiply-add in a tile"),
    "packed_multiply_add": (155, "the same, in the tile for packed panels"),
    "stall": (90, "a multiply-add that a small tile lacks to keep the core busy"),
    "operand_load": (20, "loading an operand in a tile"),
    "masked_load": (80, "the same, for part of a vector"),
    "result": (350, "loading and storing a vector of C"),
    "partial_result": (500, "the same, for part of a vector"),
    "far_result": (200, "the same, from beyond the second cache"),
    "fetched_result": (230, "the same, fetched ahead"),
    "strided_a": (30, "a vector of A, read in place from beyond the first cache"),
    "awkward_a": (110, "the same, where its columns share cache sets or pages are far apart"),
    "strided_b": (50, "a row of B's sliver, read in place from beyond the first cache"),
    "awkward_b": (200, "the same, where its rows share cache sets or pages are far apart"),
    "far_crossing": (900, "a vector from beyond the second cache, met across many columns"),
    "far_stream": (420, "the same, met down a few columns"),
    "fetched_stream": (430, "the same, fetched ahead"),
    "wasted_fetch": (50, "fetching a vector that is near already"),
    "dot_multiply_add": (190, "a multiply-add in a dot tile"),
    "dot_result": (600, "adding up the lanes of a dot product"),
    "copy_call": (4000, "starting a copy"),
    "copy": (600, "copying a vector"),
    "transpose": (720, "transposing a vector"),
    "partial_copy": (300, "writing part of a vector in a copy"),
    "solve_step": (1100, "a column of a solve tile, which waits for the last"),
    "diagonal": (1500, "preparing an element of a diagonal"),
    "scalar_step": (3500, "a column of unrolled scalar code"),
    "scalar_update": (260, "a multiply-add in it"),
    "factor_step": (7500, "a column of a factor tile"),
    "register_pivot": (11000, "a column of elimination in registers"),
    "register_update": (220, "updating a vector in it"),
    "pivot": (22000, "a column of elimination in memory"),
    "pivot_search": (2000, "scaling and searching a vector in it"),
    "elimination": (240, "updating a vector in it"),
    "swap": (600, "exchanging two elements"),
    "sweep_vector": (350, "a vector of a matrix in level 2"),
    "sweep_sums": (100, "updating a vector of sums there"),
    "sweep_group": (1800, "starting a group of columns there"),
    "reflected_vector": (520, "a vector that meets one reflector"),
    "paired_vector": (850, "the same, by a dot product and an axpy"),
    "ring_column": (800, "starting to update a column of a narrow band"),
    "square": (450, "a vector of a small symmetric matrix"),
}
MOST_COST = 10**9
MOST_BLOCK = 512
MOST_SIZE = 1 << 62

Entry = dict[str, Any]


def bits(names: Iterable[str], prefix: str = "") -> list[str]:
    return [f"{prefix}{name.upper()} = {1 << place}" for place, name in enumerate(names)]


def plans_header() -> str:
    code = Code(__name__, "the vocabulary of plans")
    code.add("#pragma once", "#include <stdint.h>", "")
    code.listed("typedef enum : uint8_t { ", [f"OP_{name.upper()}" for name in OPERATIONS], ", OPERATIONS } operation;")
    code.listed("typedef enum : uint8_t { NO_METHOD, ", map(str.upper, METHODS), ", METHODS } method;")
    code.listed("typedef enum { ", [f"COST_{name.upper()}" for name in COSTS], ", COSTS } cost;")
    code.listed("enum : unsigned { ", bits(LAYOUTS + CIRCUMSTANCES, "IS_"), " };")
    code.listed("enum : uint8_t { ", bits(OPTIONS), " };")
    code.add(f"enum {{ MEASURED_LAYOUTS = {(1 << len(LAYOUTS)) - 1}, LAYOUT_BITS = {len(LAYOUTS + CIRCUMSTANCES)} }};")
    tables = {
        "OPERATION_NAMES": [*OPERATIONS],
        "LAYOUT_NAMES": [*LAYOUTS, *CIRCUMSTANCES],
        "METHOD_NAMES": ["none", *METHODS],
        "METHOD_MEANINGS": ["nothing to do", *METHODS.values()],
        "OPTION_NAMES": [*OPTIONS],
        "OPTION_MEANINGS": [*OPTIONS.values()],
        "COST_NAMES": [*COSTS],
    }
    code.add("", *(f"#define {name} " + ", ".join(f'"{word}"' for word in words) for name, words in tables.items()))
    return code.text()


def is_whole(value: object, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most


def is_one_of(value: object, names: Iterable[str]) -> bool:
    return isinstance(value, str) and value in names


def is_list_of(value: object, names: Iterable[str]) -> bool:
    return isinstance(value, list) and all(is_one_of(item, names) for item in value)


def cost_fault(costs: object) -> str | None:
    if not isinstance(costs, dict):
        return "there are no costs"
    wrong = (name for name, value in costs.items() if name not in COSTS or not is_whole(value, 0, MOST_COST))
    return next((f"the cost {name} is unknown, or not a whole number from 0 to {MOST_COST}" for name in wrong), None)


def entry_fault(entry: object) -> str | None:
    """What is wrong with a measured class and its plan, if anything."""
    if not isinstance(entry, dict) or not isinstance(plan := entry.get("plan"), dict):
        return "a class has no plan"
    sizes = entry.get("sizes")
    checks = {
        "operation": is_one_of(entry.get("operation"), OPERATIONS),
        "layout": is_list_of(entry.get("layout"), LAYOUTS),
        "sizes": isinstance(sizes, list)
        and len(sizes) == 3
        and all(isinstance(s, list) and len(s) == 2 and all(is_whole(end, 1, MOST_SIZE) for end in s) for s in sizes),
        "method": is_one_of(plan.get("method"), METHODS),
        "height": is_whole(plan.get("height"), 0, MOST_VECTORS),
        "options": is_list_of(plan.get("options"), OPTIONS),
        "block": is_whole(plan.get("block"), 0, MOST_BLOCK),
    }
    return next((f"a class has a bad {name}" for name, sound in checks.items() if not sound), None)


def entry_initialiser(entry: Entry) -> str:
    plan = entry["plan"]
    layout = " | ".join(f"IS_{name.upper()}" for name in entry["layout"]) or "0"
    options = " | ".join(map(str.upper, plan["options"])) or "0"
    least, most = (", ".join(str(ends[end]) for ends in entry["sizes"]) for end in (0, 1))
    chosen = f"{{{plan['method'].upper()}, {plan['height']}, {options}, {plan['block']} / BLOCK_UNIT}}"
    return f"{{OP_{entry['operation'].upper()}, {layout}, {chosen}, {{{least}}}, {{{most}}}}},"
