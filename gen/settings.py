"""The settings that the tuner chooses, their limits, and the model that gives their defaults.

The model: a product blocked at b moves about 1/b words a flop, so b should be as large as a cache of M words allows
with a block of each of A, B and C in it, 3 b^2 <= M.
"""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from .code import Code
from .isa import MOST_COLUMNS, MOST_VECTORS, Target
from .plans import COSTS, Entry, entry_initialiser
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
    "block_depth": Setting(1, 512, "steps of k in a block"),
    "block_rows": Setting(1, 4096, "rows of A in a block of that depth"),
    "block_columns": Setting(1, 16384, "columns of B in a block"),
    "dot_depth": Setting(1, 4096, "steps of k in a block of dot tiles"),
    "stream_depth": Setting(1, 512, "steps of k in a block of an operand that is read as a stream"),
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


def busy_tiles(target: Target) -> list[tuple[int, int]]:
    """The shapes that fit the registers and have sums enough to keep a core busy: fullest first, then lowest."""
    shapes = sorted(target.shapes(), key=lambda shape: (-shape[0] * shape[1], shape[0]))
    return [
        (v, c) for v, c in shapes if 3 * v * c >= 2 * shapes[0][0] * shapes[0][1] and (v > 1 or target.tallest == 1)
    ]


def defaults(target: Target, caches: Sequence[int]) -> Values:
    """`caches` has the size of each level of data cache in bytes, from the first."""
    word = target.precision.bytes
    second, last = caches[min(1, len(caches) - 1)], caches[-1]
    b = model_block(second, word)
    depth = min(SETTINGS["block_depth"].most, b * 3 // 2 // 8 * 8)
    # A wide tile takes the least of packed A from the second level.
    vectors, columns = busy_tiles(target)[0]
    values = {
        "tile_vectors": vectors,
        "tile_columns": columns,
        "unroll": 4,
        "prefetch": 0,
        "block_depth": depth,
        "block_rows": b * b // max(1, depth),
        "block_columns": min(4096, model_block(last, word) ** 2 // max(1, depth)),
        "dot_depth": 2048,
        "stream_depth": 24,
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
    if shape not in target.shapes():
        return f"its tiles do not fit the registers of {target.isa.name}"
    return None


def settings_header() -> str:
    code = Code(__name__, "the names and limits of the settings")
    code.add("#pragma once", "", f"enum {{ MOST_COLUMNS = {MOST_COLUMNS} }};")
    code.listed("enum { ", (f"LARGEST_{name} = {setting.most}" for name, setting in SETTINGS.items()), " };")
    code.add("", "#define EACH_SETTING(X) \\")
    code.add(*(f"    X({name}, {s.least}, {s.most}) /* {s.meaning} */ \\" for name, s in SETTINGS.items()), "")
    return code.text()


def tuned_source(target: Target, values: Values, costs: Values, measured: Sequence[Entry] = ()) -> str:
    code = Code(
        __name__,
        f"the settings, costs, plans and packed tile for precision {target.precision.letter}, {target.isa.name}",
    )
    code.add('#include "tile.h"')
    shape = (values[name] for name in ("tile_vectors", "tile_columns", "unroll", "prefetch"))
    tile = add_packed_tile(code, target, *shape)
    code.add("")
    if measured:
        with code.block("static const measured_class measured[] =", "};"):
            code.add(*map(entry_initialiser, measured))
        code.add("")
    with code.block("tuning tuned =", "};"):
        code.add(*(f".{name} = {values[name]}," for name in SETTINGS), f".packed_tile = {tile},")
        code.add(*(f".costs[COST_{name.upper()}] = {costs.get(name, usual)}," for name, (usual, _) in COSTS.items()))
        code.add(*[f".measured = measured, .measured_count = {len(measured)},"] * bool(measured))
    return code.text()
