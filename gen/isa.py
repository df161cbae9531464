"""The instruction sets and precisions. To port the library, add one entry to INSTRUCTION_SETS.

Arithmetic and shuffles use the compiler's vector extensions, so an entry spells only what those cannot say.
In the templates, {x} is the x86 suffix (ps, pd), {bits} the size of a real and {each_lane} a loop over lanes.
"""

from __future__ import annotations

from typing import NamedTuple


class Precision(NamedTuple):
    letter: str
    real_bytes: int
    parts: int  # reals in a scalar

    @property
    def bytes(self) -> int:
        return self.real_bytes * self.parts

    @property
    def real(self) -> str:
        return "float" if self.real_bytes == 4 else "double"


PRECISIONS = {
    p.letter: p for p in (Precision("s", 4, 1), Precision("d", 8, 1), Precision("c", 4, 2), Precision("z", 8, 2))
}

LANE_BY_LANE_LOAD = (
    "vector v = {{0}};",
    "{each_lane} if (keep >> lane & 1) v[lane] = p[lane];",
    "return v;",
)
LANE_BY_LANE_STORE = ("{each_lane} if (keep >> lane & 1) p[lane] = v[lane];",)
BLEND = "return (vector)(((lane_numbers)a & wanted) | ((lane_numbers)b & ~wanted));"
CHOOSE_BY_BITS = ("const lane_numbers wanted = ((lane_numbers){{{lane_bits}}} & (int{bits}_t)keep) != 0;", BLEND)
LARGER_BY_BITS = ("const lane_numbers wanted = a > b;", BLEND)
EQUAL_LANE_BY_LANE = (
    "lane_mask equal = 0;",
    "{each_lane} equal |= (lane_mask)(a[lane] == b[lane]) << lane;",
    "return equal;",
)
AVX2_MASK = "const __m256i mask = _mm256_sllv_epi{bits}({spread_keep}, (__m256i)(lane_numbers){{{to_sign_bit}}});"


class InstructionSet(NamedTuple):
    name: str
    architecture: str  # how the compiler's target triple starts; empty for any
    features: tuple[str, ...]  # one spelling serves -m, /proc/cpuinfo and __builtin_cpu_supports
    header: str
    vector_bytes: int
    registers: int
    free_masks: bool  # a partial load costs what a whole one does
    fused: tuple[str, ...]  # a * b + c
    load_part: tuple[str, ...] = LANE_BY_LANE_LOAD
    store_part: tuple[str, ...] = LANE_BY_LANE_STORE
    choose: tuple[str, ...] = CHOOSE_BY_BITS  # a in the lanes to keep, b in the others
    fused_where: tuple[str, ...] = ("return choose(keep, fused(a, b, c), c);",)
    larger: tuple[str, ...] = LARGER_BY_BITS  # a > b ? a : b
    equal_lanes: tuple[str, ...] = EQUAL_LANE_BY_LANE


# Fastest first: configure takes the first one that the host can run.
INSTRUCTION_SETS = {
    isa.name: isa
    for isa in (
        InstructionSet(
            name="avx512",
            architecture="x86_64",
            features=("avx512f", "avx512dq", "avx512vl", "avx512bw", "fma", "bmi2"),
            header="immintrin.h",
            vector_bytes=64,
            registers=32,
            free_masks=True,
            fused=("return _mm512_fmadd_{x}(a, b, c);",),
            load_part=("return _mm512_maskz_loadu_{x}(keep, p);",),
            store_part=("_mm512_mask_storeu_{x}(p, keep, v);",),
            choose=("return _mm512_mask_blend_{x}(keep, b, a);",),
            fused_where=("return _mm512_mask3_fmadd_{x}(a, b, c, keep);",),
            larger=("return _mm512_max_{x}(a, b);",),
            equal_lanes=("return _mm512_cmp_{x}_mask(a, b, _CMP_EQ_OQ);",),
        ),
        InstructionSet(
            name="avx2",
            architecture="x86_64",
            features=("avx2", "fma"),
            header="immintrin.h",
            vector_bytes=32,
            registers=16,
            free_masks=False,
            fused=("return _mm256_fmadd_{x}(a, b, c);",),
            load_part=(AVX2_MASK, "return _mm256_maskload_{x}(p, mask);"),
            store_part=(AVX2_MASK, "_mm256_maskstore_{x}(p, mask, v);"),
            larger=("return _mm256_max_{x}(a, b);",),
            equal_lanes=("return _mm256_movemask_{x}(_mm256_cmp_{x}(a, b, _CMP_EQ_OQ));",),
        ),
        InstructionSet(
            name="neon",
            architecture="aarch64",
            features=(),
            header="arm_neon.h",
            vector_bytes=16,
            registers=32,
            free_masks=False,
            fused=("return vfmaq_f{bits}(c, a, b);",),
        ),
        InstructionSet(
            name="portable",
            architecture="",
            features=(),
            header="math.h",
            vector_bytes=16,
            registers=16,
            free_masks=False,
            fused=(
                "#ifdef FAST_FMA",
                "{each_lane} c[lane] = {fma}(a[lane], b[lane], c[lane]);",
                "return c;",
                "#else",
                "return a * b + c;",
                "#endif",
            ),
        ),
    )
}

MOST_VECTORS = 4  # a tile's rows are the bits of one 64-bit mask
MOST_COLUMNS = 8  # each column's stride takes a general register


class Target(NamedTuple):
    """One precision on one instruction set."""

    isa: InstructionSet
    precision: Precision

    @property
    def lanes(self) -> int:
        return self.isa.vector_bytes // self.precision.real_bytes

    @property
    def width(self) -> int:
        """Scalars in a vector."""
        return self.lanes // self.precision.parts

    def widest(self, vectors: int) -> int:
        """The most columns for which a tile this many vectors high stays in registers."""
        parts, registers = self.precision.parts, self.isa.registers
        sums = min(registers * 3 // 4, registers - vectors - parts)
        return min(MOST_COLUMNS, sums // (vectors * parts))

    @property
    def tallest(self) -> int:
        """Beyond this height a tile loads as much as it computes."""
        return max(v for v in range(1, MOST_VECTORS + 1) if self.widest(v) * self.precision.parts >= 3)

    def shapes(self) -> list[tuple[int, int]]:
        """Every tile of the family, as (vectors, columns)."""
        return [(v, c) for v in range(1, self.tallest + 1) for c in range(1, self.widest(v) + 1)]
