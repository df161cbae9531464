"""The instruction sets and precisions. To port the library, add one entry to INSTRUCTION_SETS.

Arithmetic and shuffles use the compiler's vector extensions, so an entry spells only what those cannot say.
In the templates, {x} is the x86 suffix (ps, pd), {bits} the size of a real and {each_lane} a loop over lanes.
"""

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
PICK_BY_COMPILER = (
    "#ifdef __clang__",
    "return __builtin_shufflevector(v, which);",
    "#else",
    "return __builtin_shuffle(v, which);",
    "#endif",
)
AVX2_PICK = (
    "__m256i words = (__m256i)which;",
    "if (LANES == 4) words = _mm256_shuffle_epi32(words + words, 0xa0) | _mm256_set1_epi64x(1LL << 32);",
    "return (vector)_mm256_permutevar8x32_ps((__m256)v, words);",
)
AVX2_MASK = "const __m256i mask = _mm256_sllv_epi{bits}({spread_keep}, (__m256i)(lane_numbers){{{to_sign_bit}}});"
# A masked store takes a dozen cycles on some processors. The lanes to store are always neighbours.
STORE_IN_PIECES = (
    "keep &= (1U << LANES) - 1;",
    "if (!keep) return;",
    "const int first = __builtin_ctz((unsigned)keep), count = __builtin_popcount((unsigned)keep), end = first + count;",
    "const real *lanes = (const real *)&v;",
    "UNROLLED for (int piece = LANES / 2; piece >= PARTS; piece /= 2) {{",
    "    if (count < piece && piece > PARTS) continue;",
    "    __builtin_memcpy(p + first, lanes + first, piece * sizeof(real));",
    "    if (piece > PARTS) __builtin_memcpy(p + end - piece, lanes + end - piece, piece * sizeof(real));",
    "    break;",
    "}}",
)
AVX2_STORE_FIRST = (
    "if (2 * most > WIDTH && all_lanes(keep)) return store(p, v);",
    "const unsigned bytes = __builtin_popcount((unsigned)keep) * sizeof(real);",
    "__m128 part = _mm256_castps256_ps128((__m256)v);",
    "char *to = p;",
    "if (most * sizeof(scalar) >= 16 && bytes & 16)",
    "    _mm_storeu_ps((float *)to, part), part = _mm256_extractf128_ps((__m256)v, 1), to += 16;",
    "if (sizeof(scalar) <= 8 && bytes & 8)",
    "    _mm_storeu_si64(to, (__m128i)part), part = _mm_movehl_ps(part, part), to += 8;",
    "if (sizeof(scalar) == 4 && bytes & 4) _mm_storeu_si32(to, (__m128i)part);",
    "return;",
)


class PairProduct(NamedTuple):
    """s + a b, where each 32-bit lane of a and b holds two 16-bit numbers, and their two products are added."""

    feature: str  # that it needs beyond the set's own; looked for at run time
    lines: tuple[str, ...]


def x86_words(operation: str, bits: int) -> str:
    return f"(words)_mm{bits}_{operation}((__m{bits}i)a, (__m{bits}i)b)"


PLAIN_PAIRS = PairProduct(
    "",
    (
        "const words low_a = ((a & 0xffff) ^ 0x8000) - 0x8000, low_b = ((b & 0xffff) ^ 0x8000) - 0x8000;",
        "return s + low_a * low_b + (a >> 16) * (b >> 16);",
    ),
)
NEON_PAIRS = PairProduct(
    "",
    (
        "const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;",
        "return s + (words)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));",
    ),
)


class InstructionSet(NamedTuple):
    name: str
    architecture: str  # how the compiler's target triple starts; empty for any
    features: tuple[str, ...]  # one spelling serves -m, /proc/cpuinfo and __builtin_cpu_supports
    header: str
    vector_bytes: int
    registers: int
    free_masks: bool  # a partial load costs what a whole one does
    fused: tuple[str, ...]  # a * b + c
    register: str = ""  # the letter for a vector register in inline assembly
    fused_negated: tuple[str, ...] = ("return fused(-a, b, c);",)
    load_part: tuple[str, ...] = LANE_BY_LANE_LOAD
    store_part: tuple[str, ...] = LANE_BY_LANE_STORE
    # The same, for the first few scalars, with a constant bound of `most`. A load leaves later lanes undefined.
    load_few: tuple[str, ...] = ()
    store_few: tuple[str, ...] = ()
    choose: tuple[str, ...] = CHOOSE_BY_BITS  # a in the lanes to keep, b in the others
    fused_where: tuple[str, ...] = ("return choose(keep, fused(a, b, c), c);",)
    larger: tuple[str, ...] = LARGER_BY_BITS  # a > b ? a : b
    larger_numbers: tuple[str, ...] = ("return where_numbers(above(a, b), a, b);",)
    # A verdict is the result of a comparison as the processor holds it: quicker to use than a lane_mask.
    verdict: str = "lane_numbers"
    above: tuple[str, ...] = ("return a > b;",)
    where: tuple[str, ...] = (BLEND,)
    picked: tuple[str, ...] = PICK_BY_COMPILER  # lane i gets v[which[i] % LANES]
    equal_lanes: tuple[str, ...] = EQUAL_LANE_BY_LANE
    square_roots: tuple[str, ...] = ("{each_lane} v[lane] = square_root(v[lane]);", "return v;")
    widened_floats: tuple[str, ...] = ("return __builtin_convertvector(v, vector);",)
    widened_shorts: tuple[str, ...] = ("lane_numbers v = {{0}};", "{each_lane} v[lane] = p[lane];", "return v;")
    low_shorts: tuple[str, ...] = ("return __builtin_convertvector(v, shorts);",)
    # For k-means, on vectors of 32-bit words. The pair products go fastest first.
    pair_products: tuple[PairProduct, ...] = (PLAIN_PAIRS,)
    least_words: tuple[str, ...] = ("return b ^ ((a ^ b) & (a < b));",)
    most_words: tuple[str, ...] = ("return a ^ ((a ^ b) & (a < b));",)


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
            register="v",
            fused_negated=("return _mm512_fnmadd_{x}(a, b, c);",),
            load_part=(
                "vector v = _mm512_maskz_loadu_{x}(keep, p);",
                '__asm__("" : "+v"(v)); /* clang 22 drops the mask where every use has the same one */',
                "return v;",
            ),
            store_part=("_mm512_mask_storeu_{x}(p, keep, v);",),
            # A whole vector's reach crosses a cache line, and overlaps its neighbours, even where it is masked off.
            load_few=(
                "if (4 * most <= WIDTH) return _mm512_cast{x}128_{x}512(_mm_maskz_loadu_{x}(keep, p));",
                "if (2 * most <= WIDTH) return _mm512_cast{x}256_{x}512(_mm256_maskz_loadu_{x}(keep, p));",
            ),
            # Without the asm, gcc stores the part with a masked vextract, which faults on lanes that are off.
            store_few=(
                "if (4 * most <= WIDTH) {{",
                "    auto part = _mm512_cast{x}512_{x}128(v);",
                '    __asm__("" : "+v"(part));',
                "    return _mm_mask_storeu_{x}(p, keep, part);",
                "}} else if (2 * most <= WIDTH) {{",
                "    auto part = _mm512_cast{x}512_{x}256(v);",
                '    __asm__("" : "+v"(part));',
                "    return _mm256_mask_storeu_{x}(p, keep, part);",
                "}}",
            ),
            choose=("return _mm512_mask_blend_{x}(keep, b, a);",),
            fused_where=("return _mm512_mask3_fmadd_{x}(a, b, c, keep);",),
            larger=("return _mm512_max_{x}(a, b);",),
            larger_numbers=("return (lane_numbers)_mm512_max_epi{bits}((__m512i)a, (__m512i)b);",),
            verdict="__mmask{lanes}",
            above=("return _mm512_cmpgt_epi{bits}_mask((__m512i)a, (__m512i)b);",),
            where=("return _mm512_mask_blend_{x}(wanted, b, a);",),
            picked=("return _mm512_permutexvar_{x}((__m512i)which, v);",),
            equal_lanes=("return _mm512_cmp_{x}_mask(a, b, _CMP_EQ_OQ);",),
            square_roots=("return _mm512_sqrt_{x}(v);",),
            widened_shorts=("return (lane_numbers)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)p));",),
            low_shorts=("return (shorts)_mm512_cvtepi64_epi16((__m512i)v);",),
            widened_floats=("return _mm512_cvtps_pd(v);",),
            pair_products=(
                PairProduct("avx512vnni", ("return (words)_mm512_dpwssd_epi32((__m512i)s, (__m512i)a, (__m512i)b);",)),
                PairProduct("", (f"return s + {x86_words('madd_epi16', 512)};",)),
            ),
            least_words=(f"return {x86_words('min_epi32', 512)};",),
            most_words=(f"return {x86_words('max_epi32', 512)};",),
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
            register="x",
            fused_negated=("return _mm256_fnmadd_{x}(a, b, c);",),
            load_part=(AVX2_MASK, "return _mm256_maskload_{x}(p, mask);"),
            store_part=STORE_IN_PIECES,
            store_few=AVX2_STORE_FIRST,
            larger=("return _mm256_max_{x}(a, b);",),
            where=("return _mm256_blendv_{x}(b, a, (vector)wanted);",),
            picked=AVX2_PICK,
            equal_lanes=("return _mm256_movemask_{x}(_mm256_cmp_{x}(a, b, _CMP_EQ_OQ));",),
            square_roots=("return _mm256_sqrt_{x}(v);",),
            widened_shorts=("return (lane_numbers)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)p));",),
            widened_floats=("return _mm256_cvtps_pd(v);",),
            pair_products=(PairProduct("", (f"return s + {x86_words('madd_epi16', 256)};",)),),
            least_words=(f"return {x86_words('min_epi32', 256)};",),
            most_words=(f"return {x86_words('max_epi32', 256)};",),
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
            register="w",
            square_roots=("return vsqrtq_f{bits}(v);",),
            pair_products=(NEON_PAIRS,),
            least_words=("return (words)vminq_s32((int32x4_t)a, (int32x4_t)b);",),
            most_words=("return (words)vmaxq_s32((int32x4_t)a, (int32x4_t)b);",),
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
