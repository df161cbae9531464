"""Writes the distance tiles of k-means.

Points and centres are 16-bit integers, two coordinates to a lane, so the arithmetic is exact. A lane is a point. A tile
takes every centre in turn, a few at a time, and ends in a running minimum. apps/kmeans/tiles.h defines the arguments.
"""

from .code import Code
from .isa import InstructionSet, PairProduct
from .tiles import plus

HEIGHTS = (1, 2, 3)


def width_for(isa: InstructionSet, vectors: int) -> int:
    """Each vector of points also holds its best score, its second best and a label."""
    return max(2, min(8, (isa.registers - 4 * vectors - 2) // vectors))


def add_group(code: Code, product: str, vectors: int, centres: int, step: int, fetching: bool) -> None:
    """Rank some centres from `first`, whose pairs lie `step` apart."""
    sums = [(v, j) for j in range(centres) for v in range(vectors)]
    code.listed("words ", (f"s{v}{j} = every_lane(table->norms[first + {j}])" for v, j in sums), ";")
    with code.block(f"for (index_t p = 0; p < depth; p++, centres += {step})"):
        code.listed("const words ", (f"x{v} = points[p * {vectors} + {v}]" for v in range(vectors)), ";")
        if fetching:
            code.flow(f"fetch(points + p * {vectors} + {v}, FETCH_BYTES);" for v in range(vectors))
        code.flow(f"s{v}{j} = {product}(s{v}{j}, x{v}, every_lane(centres[{j}]));" for v, j in sums)
    code.flow(f"r{v} = ranked(r{v}, s{v}{j}, table->names[first + {j}]);" for v, j in sums)
    code.flow(f"scores[first * {vectors}{plus(j, str(vectors))} + {v}] = s{v}{j};" for v, j in sums)


def add_tile(code: Code, name: str, product: str, vectors: int, centres: int) -> None:
    with code.block(
        f"static void {name}(const centre_table *table, const words *points, ranking *ranks, words *scores)"
    ):
        code.add("const int32_t *centres = table->pairs;", "const index_t depth = table->depth, count = table->count;")
        code.add("if (depth < 1) unreachable();", "index_t first = 0;")
        code.listed("ranking ", (f"r{v} = no_ranking()" for v in range(vectors)), ";")
        for opening, fetching in ((f"if ({centres} <= count)", True), (f"while (first + {centres} <= count)", False)):
            with code.block(opening):
                add_group(code, product, vectors, centres, centres, fetching)
                code.add(f"first += {centres};")
        for left in range(1, centres):
            with code.block(f"if (count - first == {left})"):
                add_group(code, product, vectors, left, centres, True)
        code.flow(f"ranks[{v}] = r{v};" for v in range(vectors))


def add_family(code: Code, isa: InstructionSet, way: PairProduct) -> str:
    name, attribute = f"with_{way.feature or isa.name}", f'[[gnu::target("{way.feature}")]]' * bool(way.feature)
    code.add("", *[attribute] * bool(attribute))
    with code.block(f"INLINE words add_pairs_{name}(words s, words a, words b)"):
        code.add(*way.lines)
    for vectors in HEIGHTS:
        code.add("", *[attribute] * bool(attribute))
        add_tile(code, f"{name}_{vectors}", f"add_pairs_{name}", vectors, width_for(isa, vectors))
    tiles = (f"{{{name}_{v}, {v}, {width_for(isa, v)}}}" for v in HEIGHTS)
    code.listed(f"static const distance_tile {name}[] = {{", tiles, "};")
    return name


def distance_source(isa: InstructionSet) -> str:
    code = Code(__name__, f"distance tiles, {isa.name}")
    code.add('#include "../apps/kmeans/tiles.h"', "")
    for name, lines in (("least", isa.least_words), ("most", isa.most_words)):
        with code.block(f"INLINE words {name}(words a, words b)"):
            code.add(*lines)
    code.add("", "/* Of equal scores the first stays best. */")
    with code.block("INLINE ranking ranked(ranking r, words score, int32_t name)"):
        code.add(
            "const words names = where_numbers(above(r.best, score), every_lane(name), r.name);",
            "return (ranking){least(r.best, score), least(r.second, most(r.best, score)), names};",
        )
    families = {way.feature: add_family(code, isa, way) for way in isa.pair_products}
    code.add("")
    with code.block("int32_t add_up_pairs(const int32_t *point, const int32_t *centre, index_t depth)"):

        def step(total: str, at: str) -> str:
            pairs = f"(words)load((const float *)point + {at}), *(const words *)(centre + {at})"
            return f"{total} = add_pairs_{families['']}({total}, {pairs});"

        code.add("words s = every_lane(0), t = s;", "index_t p = 0;")
        with code.block("for (; p + LANES < depth; p += 2 * LANES)"):
            code.add(step("s", "p"), step("t", "p + LANES"))
        code.add(
            f"if (p < depth) {step('s', 'p')}",
            "s += t;",
            "int32_t whole = 0;",
            "for (int lane = 0; lane < LANES; lane++) whole += s[lane];",
            "return whole;",
        )
    code.add("")
    with code.block("distance_tile choose_distance_tile(index_t vectors)"):
        for feature, name in families.items():
            condition = f'if (__builtin_cpu_supports("{feature}")) ' * bool(feature)
            code.add(f"{condition}return {name}[vectors - 1];")
    return code.text()
