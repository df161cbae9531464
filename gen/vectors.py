"""Writes vector.h: the few operations on vectors from which every kernel is built."""

import operator
from collections.abc import Iterable

from .code import Code
from .isa import INSTRUCTION_SETS, MOST_COLUMNS, Target


def shuffle(first: str, second: str, lanes: Iterable[int]) -> str:
    return f"__builtin_shufflevector({first}, {second}, {', '.join(map(str, lanes))})"


def lanes_of(target: Target, scalars: Iterable[int]) -> list[int]:
    parts = target.precision.parts
    return [scalar * parts + part for scalar in scalars for part in range(parts)]


def function(code: Code, signature: str, *body: str) -> None:
    code.add("")
    with code.block(f"INLINE {signature}"):
        code.add(*body)


def add_from_table(code: Code, target: Target) -> None:
    isa, bits = target.isa, 8 * target.precision.real_bytes
    words = {
        "x": "ps" if bits == 32 else "pd",
        "bits": bits,
        "lanes": target.lanes,
        "fma": "fmaf" if bits == 32 else "fma",
        "each_lane": "UNROLLED for (int lane = 0; lane < LANES; lane++)",
        "spread_keep": "_mm256_set1_epi32((int)keep)" if bits == 32 else "_mm256_set1_epi64x((long long)keep)",
        "lane_bits": ", ".join(str(1 << lane) for lane in range(target.lanes)),
        "to_sign_bit": ", ".join(str(bits - 1 - lane) for lane in range(target.lanes)),
    }

    def spell(lines: Iterable[str]) -> list[str]:
        return [line.format(**words) for line in lines]

    def shortcut(statement: str) -> list[str]:
        return [] if isa.free_masks else [f"if (all_lanes(keep)) {statement}"]

    function(code, "vector fused(vector a, vector b, vector c)", *spell(isa.fused))
    function(code, "vector fused_negated(vector a, vector b, vector c)", *spell(isa.fused_negated))
    code.add("", *spell([f"typedef {isa.verdict} verdict;"]))
    function(code, "verdict above(lane_numbers a, lane_numbers b)", *spell(isa.above))
    function(code, "vector where(verdict wanted, vector a, vector b)", *spell(isa.where))
    function(
        code,
        "lane_numbers where_numbers(verdict wanted, lane_numbers a, lane_numbers b)",
        "return (lane_numbers)where(wanted, (vector)a, (vector)b);",
    )
    function(code, "vector choose(lane_mask keep, vector a, vector b)", *spell(isa.choose))
    function(code, "vector fused_where(lane_mask keep, vector a, vector b, vector c)", *spell(isa.fused_where))
    function(code, "vector larger(vector a, vector b)", *spell(isa.larger))
    function(code, "lane_numbers larger_numbers(lane_numbers a, lane_numbers b)", *spell(isa.larger_numbers))
    function(code, "vector picked(vector v, lane_numbers which)", *spell(isa.picked))
    function(code, "vector square_roots(vector v)", *spell(isa.square_roots))
    if bits == 64:
        code.add("", f"typedef float half_vector __attribute__((vector_size({isa.vector_bytes // 2})));")
        function(code, "vector widened_floats(half_vector v)", *spell(isa.widened_floats))
        code.add("", f"typedef int16_t shorts __attribute__((vector_size({isa.vector_bytes // 4})));")
        function(code, "shorts low_shorts(lane_numbers v)", *spell(isa.low_shorts))
    else:
        function(code, "lane_numbers widened_shorts(const uint16_t *p)", *spell(isa.widened_shorts))
    function(code, "lane_mask equal_lanes(vector a, vector b)", *spell(isa.equal_lanes))
    function(
        code,
        "vector load_part(const scalar *from, lane_mask keep)",
        *shortcut("return load(from);"),
        "const real *p = (const real *)from;",
        *spell(isa.load_part),
    )
    function(
        code,
        "void store_part(scalar *to, lane_mask keep, vector v)",
        *shortcut("{ store(to, v); return; }"),
        "real *p = (real *)to;",
        *spell(isa.store_part),
    )
    function(
        code,
        "vector load_few(const void *p, lane_mask keep, int most [[maybe_unused]])",
        *spell(isa.load_few),
        "return load_part(p, keep);",
    )
    function(
        code,
        "void store_few(void *p, lane_mask keep, vector v, int most [[maybe_unused]])",
        *spell(isa.store_few),
        *["store_part(p, keep, v);"] * ("return;" not in isa.store_few),
    )


def add_complex_shuffles(code: Code, target: Target) -> None:
    lanes = range(target.lanes)
    for name, order in {
        "swap_parts": [lane ^ 1 for lane in lanes],
        "real_parts": [lane & ~1 for lane in lanes],
        "imaginary_parts": [lane | 1 for lane in lanes],
    }.items():
        function(code, f"vector {name}(vector v)", f"return {shuffle('v', 'v', order)};")
    function(code, "vector alternate(real x, real y)", f"return (vector){{{', '.join(['x, y'] * target.width)}}};")


def add_triangle_masks(code: Code, target: Target) -> None:
    """For each row at which a diagonal may cross a tile's column, the lanes of its first vector on either side."""
    parts, reach = target.precision.parts, target.tallest * target.width + MOST_COLUMNS
    code.add("", "typedef uint16_t short_mask;", f"enum {{ ROW_0_IN_TABLE = {reach} }};")
    for name, stored in (("lanes_from_row", operator.ge), ("lanes_up_to_row", operator.le)):
        masks = (
            sum(stored(lane // parts, row) << lane for lane in range(target.lanes)) for row in range(-reach, reach)
        )
        code.listed(f"[[maybe_unused]] static const short_mask {name}[] = {{", map(hex, masks), "};")


def add_fold(code: Code, target: Target) -> None:
    even, odd = (shuffle("a", "b", lanes_of(target, range(first, 2 * target.width, 2))) for first in (0, 1))
    function(
        code,
        "vector add_neighbours(vector a, vector b)",
        f"const vector even = {even};",
        f"const vector odd = {odd};",
        "return even + odd;",
    )


def add_reductions(code: Code, target: Target) -> None:
    """Each folds the vector in half until every scalar holds the result."""
    distances = [target.width >> s for s in range(1, target.width.bit_length())]
    others = [shuffle("v", "v", lanes_of(target, (i ^ d for i in range(target.width)))) for d in distances]
    function(code, "vector added_across(vector v)", *(f"v += {other};" for other in others), "return v;")
    function(code, "vector larger_across(vector v)", *(f"v = larger(v, {other});" for other in others), "return v;")
    folds = (f"v = larger_numbers(v, {other});" for other in others)
    function(code, "lane_numbers larger_numbers_across(lane_numbers v)", *folds, "return v;")


def add_transpose(code: Code, target: Target) -> None:
    """Zip within 16-byte groups, then unzip whole groups: every shuffle is one instruction on every set."""
    width, group = target.width, 16 // target.precision.bytes
    groups = width // group
    zipped = [
        [g * group + half * group // 2 + i // 2 + i % 2 * width for g in range(groups) for i in range(group)]
        for half in (0, 1)
    ]
    unzipped = [[g * group + i for g in range(half, 2 * groups, 2) for i in range(group)] for half in (0, 1)]
    stages = [(group >> s, zipped) for s in range(1, group.bit_length())]
    stages += [(group << s, unzipped) for s in range(groups.bit_length() - 1)]
    code.add("")
    with code.block("INLINE void transpose_square(vector v[WIDTH])"):
        for distance, (low, high) in stages:
            with code.block("UNROLLED for (int i = 0; i < WIDTH; i++)"):
                code.add(
                    f"if (i & {distance}) continue;",
                    f"const vector a = v[i], b = v[i + {distance}];",
                    f"v[i] = {shuffle('a', 'b', lanes_of(target, low))};",
                    f"v[i + {distance}] = {shuffle('a', 'b', lanes_of(target, high))};",
                )
        if not stages:
            code.add("(void)v;")


def vector_header(target: Target) -> str:
    isa, precision = target
    code = Code(__name__, f"{isa.name} vectors for precision {precision.letter}")
    size = f"vector_size({isa.vector_bytes})"
    code.add(
        "#pragma once",
        f"#include <{isa.header}>",
        "",
        '#include "scalar.h"',
        "",
        f"enum {{ LANES = {target.lanes}, WIDTH = {target.width} }}; /* reals and scalars in a vector */",
        f"enum {{ REGISTERS = {isa.registers}, TALLEST = {target.tallest} }};",
        f"typedef real vector __attribute__(({size}));",
        f"typedef real loose_vector __attribute__(({size}, aligned({precision.real_bytes}), may_alias));",
        f"typedef int{8 * precision.real_bytes}_t lane_number;",
        f"typedef lane_number lane_numbers __attribute__(({size}));",
        f"#define EACH_LANE ((lane_numbers){{{', '.join(map(str, range(target.lanes)))}}})",
        "typedef uint64_t lane_mask; /* a bit for each lane; bits past LANES belong to the vectors that follow */",
    )
    tie = f'"+{isa.register}"(v)' if isa.register else ""
    code.add("", "/* Keeps the compiler from loading so far ahead of this vector that it runs out of registers. */")
    code.add(f'#define SETTLE_VECTOR(v) __asm__ volatile("" : {tie} : : "memory")')
    function(code, "bool all_lanes(lane_mask keep)", f"return (~keep & {(1 << target.lanes) - 1:#x}) == 0;")
    function(code, "vector load(const scalar *from)", "return *(const loose_vector *)from;")
    function(
        code,
        "vector load_once(const scalar *from)",
        "/* For a vector with several uses, each of which gcc would otherwise give a load of its own. */",
        "return *(const volatile loose_vector *)from;",
    )
    function(code, "void store(scalar *to, vector v)", "*(loose_vector *)to = v;")
    function(code, "vector splat(real x)", f"return (vector){{{', '.join(['x'] * target.lanes)}}};")
    add_from_table(code, target)
    if precision.parts == 2:
        add_complex_shuffles(code, target)
    add_triangle_masks(code, target)
    add_fold(code, target)
    add_reductions(code, target)
    add_transpose(code, target)
    return code.text()


def features_header(chosen: str, architecture: str) -> str:
    code = Code(__name__, "which instruction sets the running processor has")
    code.add("#pragma once", f'#define BUILT_FOR "{chosen}"', f"#define BUILT_FOR_USABLE USABLE_{chosen}")
    native = [isa for isa in INSTRUCTION_SETS.values() if architecture.startswith(isa.architecture)]
    for isa in native:
        tests = " && ".join(f'__builtin_cpu_supports("{feature}")' for feature in isa.features)
        code.add(f"#define USABLE_{isa.name} ({tests or 1})")
    code.add(f"#define EACH_INSTRUCTION_SET(X) {' '.join(f'X({isa.name})' for isa in native)}")
    return code.text()
