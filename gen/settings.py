"""The settings that the tuner chooses, their limits, and the model that gives their defaults.

The model: a product blocked at b moves about 1/b words a flop, so b should be as large as a cache of M words allows
with a block of each of A, B and C in it, 3 b^2 <= M.
"""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from .code import Code
from .isa import MOST_COLUMNS, MOST_VECTORS, Target
from .tiles import add_packed_tile

Values = dict[str, int]
NEVER = 1 << 20


class Setting(NamedTuple):
    least: int
    most: int
    meaning: str


SETTINGS = {
    "tile_vectors": Setting(1, MOST_VECTORS, "height of the tile for packed A, in vectors"),
    "tile_columns": Setting(1, MOST_COLUMNS, "its width"),
    "unroll": Setting(1, 16, "steps of k in one turn of its loop"),
    "prefetch": Setting(0, 64, "steps of k by which it fetches A ahead; 0 for none"),
    "strided_vectors": Setting(1, MOST_VECTORS, "height of the tiles that read A in place, and of the solve tiles"),
    "tiny_size": Setting(0, 32, "products no larger than this each way skip planning"),
    "block_depth": Setting(1, 512, "steps of k in a block"),
    "block_rows": Setting(1, 4096, "rows of A in a block of that depth"),
    "block_columns": Setting(1, 16384, "columns of B in a block"),
    "dot_depth": Setting(1, 4096, "steps of k in a block of dot tiles"),
    "stream_size": Setting(0, 1 << 30, "elements above which an operand of a thin product is read as a stream"),
    "stream_depth": Setting(1, 512, "steps of k in a block of such a product"),
    "pack_a": Setting(0, NEVER, "columns of C from which an aligned A is packed"),
    "pack_split_a": Setting(0, NEVER, "the same, for an A whose vectors straddle cache lines"),
    "pack_colliding_a": Setting(0, NEVER, "the same, for an A whose columns share cache sets"),
    "pack_b": Setting(0, NEVER, "rows of C from which a B that is contiguous along k is packed"),
    "pack_strided_b": Setting(0, NEVER, "the same, for any other B"),
    "pack_colliding_b": Setting(0, NEVER, "the same, for a B whose rows share cache sets"),
    "transpose_cost": Setting(0, NEVER, "time to transpose a vector, in hundredths of a multiply-add"),
    "dot_step_cost": Setting(0, NEVER, "time for a multiply-add in a dot tile, in the same unit"),
    "dot_end_cost": Setting(0, NEVER, "time to add up the lanes of one dot product, in the same unit"),
    "solve_leaf": Setting(1, 512, "order of the largest triangle that is solved without halving"),
    "thin_solve_leaf": Setting(1, 512, "the same, when the right-hand sides do not fill a vector"),
    "unrolled_cholesky": Setting(0, 12, "largest Cholesky factorisation that is unrolled scalar code"),
    "unrolled_lu": Setting(0, 8, "the same, for LU"),
    "cholesky_leaf": Setting(1, 1536, "largest Cholesky factorisation that is left-looking, not a task graph"),
    "lu_recursion": Setting(1, 8192, "the same, for LU"),
    "lu_leaf": Setting(1, 64, "most columns that LU eliminates in registers"),
    "cholesky_panels": Setting(1, 1024, "panels into which Cholesky's task graph cuts a matrix"),
    "lu_panels": Setting(1, 1024, "panels into which LU cuts a matrix, either way"),
    "widest_panel": Setting(1, 512, "most columns in such a panel"),
    "distance_vectors": Setting(1, 3, "vectors of points in the k-means tile; single precision's serves all data"),
    "bounded_work": Setting(0, NEVER, "work for a point above which k-means keeps bounds; likewise"),
    "chunk_depth": Setting(16, NEVER, "least steps of k in a chunk, where a small result is summed in chunks"),
    "thread_work": Setting(1, 1 << 30, "vector multiply-adds that make one more thread pay, in level 3"),
    "thread_traffic": Setting(1, 1 << 30, "vectors of data that make one more thread pay, in levels 1 and 2"),
    "thread_factor_work": Setting(1, 1 << 30, "the same as thread_work, for a factorisation"),
}


def model_block(cache_bytes: int, word_bytes: int) -> int:
    """The largest b with 3 b^2 <= M."""
    return isqrt(cache_bytes // word_bytes // 3)


def fullest_tiles(target: Target) -> list[tuple[int, int]]:
    """The shapes with the most sums, lowest first."""
    most = max(vectors * columns for vectors, columns in target.shapes())
    return [(v, c) for v, c in target.shapes() if v * c == most]


def defaults(target: Target, caches: Sequence[int]) -> Values:
    """`caches` has the size of each level of data cache in bytes, from the first."""
    word = target.precision.bytes
    second, last = caches[min(1, len(caches) - 1)], caches[-1]
    b = model_block(second, word)
    depth = min(SETTINGS["block_depth"].most, b * 3 // 2 // 8 * 8)
    # A wide tile takes the least of packed A from the second level; a tall one has the fewest strides to follow.
    (vectors, columns), (tallest, _) = fullest_tiles(target)[0], fullest_tiles(target)[-1]
    # Beyond this, even in a vast cache, a task graph keeps more cores busy.
    in_cache = min(SETTINGS["cholesky_leaf"].most, model_block(last, word))
    values = {
        "tile_vectors": vectors,
        "tile_columns": columns,
        "unroll": 4,
        "prefetch": 0,
        "strided_vectors": tallest if target.isa.registers > 16 else min(2, tallest),
        "tiny_size": 32,
        "block_depth": depth,
        "block_rows": b * b // max(1, depth),
        "block_columns": min(4096, model_block(last, word) ** 2 // max(1, depth)),
        "dot_depth": 2048,
        "stream_size": last // 2 // word,
        "stream_depth": 24,
        "pack_a": 400,
        "pack_split_a": 256,
        "pack_colliding_a": 64,
        "pack_b": NEVER,
        "pack_strided_b": 2000,
        "pack_colliding_b": 256,
        "transpose_cost": 500,
        "dot_step_cost": 120,
        "dot_end_cost": 500,
        "solve_leaf": 256,
        "thin_solve_leaf": 96,
        "unrolled_cholesky": 12 if target.precision.parts == 1 else 8,
        "unrolled_lu": 5,
        "cholesky_leaf": in_cache,
        "lu_recursion": in_cache,
        "lu_leaf": 48,
        "cholesky_panels": 10,
        "lu_panels": 8,
        "widest_panel": depth,
        "thread_factor_work": 250000,
        "distance_vectors": 3 if target.isa.registers > 16 else 2,
        "bounded_work": 32 * target.lanes,
        "chunk_depth": 1024,
        "thread_work": 20000,
        "thread_traffic": second // target.isa.vector_bytes // 4,
    }
    return {name: max(SETTINGS[name].least, min(SETTINGS[name].most, value)) for name, value in values.items()}


def fault(target: Target, values: Values) -> str | None:
    """What is wrong with these values, if anything."""
    for name, (least, most, _) in SETTINGS.items():
        if name not in values:
            return f"{name} is missing"
        if type(values[name]) is not int or not least <= values[name] <= most:
            return f"{name} is {values[name]!r}, not a whole number from {least} to {most}"
    for name in values.keys() - SETTINGS.keys():
        return f"{name} is not a setting"
    shape = values["tile_vectors"], values["tile_columns"]
    if shape not in target.shapes() or values["strided_vectors"] > target.tallest:
        return f"its tiles do not fit the registers of {target.isa.name}"
    return None


def settings_header() -> str:
    code = Code(__name__, "the names and limits of the settings")
    code.add("#pragma once", "", f"enum {{ MOST_COLUMNS = {MOST_COLUMNS} }};")
    code.listed("enum { ", (f"LARGEST_{name} = {setting.most}" for name, setting in SETTINGS.items()), " };")
    code.add("", "#define EACH_SETTING(X) \\")
    code.add(*(f"    X({name}, {s.least}, {s.most}) /* {s.meaning} */ \\" for name, s in SETTINGS.items()), "")
    return code.text()


def tuned_source(target: Target, values: Values) -> str:
    code = Code(__name__, f"the settings and packed tile for precision {target.precision.letter}, {target.isa.name}")
    code.add('#include "tile.h"')
    shape = (values[name] for name in ("tile_vectors", "tile_columns", "unroll", "prefetch"))
    tile = add_packed_tile(code, target, *shape)
    code.add("")
    with code.block("tuning tuned =", "};"):
        code.add(*(f".{name} = {values[name]}," for name in SETTINGS), f".packed_tile = {tile},")
    return code.text()
