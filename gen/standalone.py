"""Writes one kernel as a C file that needs nothing else: the library's tiles, under a nest over blocks."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import plans, settings, tiles, vectors
from .code import Code
from .dependences import forbids_blocking
from .fixed import LARGEST
from .isa import Target
from .nests import NESTS, add_loops, legal_order

HERE = Path(__file__).resolve().parent
MOST_BLOCK = 1024


class Kernel(NamedTuple):
    meaning: str
    sizes: tuple[str, ...]
    operands: str
    kinds: tuple[str, ...]
    bodies: tuple[str, ...]  # for each statement of the nest, with i, j and k counting blocks


def part(array: str, sizes: str, indices: str) -> str:
    return f"block_of({array}, ld{array}, given_{sizes[0]}, given_{sizes[1]}, {indices[0]}, {indices[1]})"


def update(alpha: str, *operands: str) -> str:
    return f"multiply_block({alpha},\n    " + ",\n    ".join(operands) + ")"


KERNELS = {
    "gemm": Kernel(
        "C += alpha A B, where C is m by n and A is m by k",
        ("m", "n", "k"),
        "scalar alpha, const scalar *a, index_t lda, const scalar *b, index_t ldb, scalar *c, index_t ldc",
        ("product",),
        (update("alpha", part("a", "mk", "ik"), part("b", "kn", "kj"), part("c", "mn", "ij"), "WHOLE"),),
    ),
    "syrk": Kernel(
        "C += alpha A A^T in the lower triangle of C alone, where A is n by k",
        ("n", "k"),
        "scalar alpha, const scalar *a, index_t lda, scalar *c, index_t ldc",
        ("product", "diagonal"),
        (
            update(
                "alpha",
                part("a", "nk", "ik"),
                f"transposed({part('a', 'nk', 'jk')})",
                part("c", "nn", "ij"),
                "i == j ? LOWER : WHOLE",
            ),
        ),
    ),
    "trsm": Kernel(
        "B = B A^-1, where B is m by n and A is upper triangular, with a diagonal whose squares are normal numbers",
        ("m", "n"),
        "const scalar *a, index_t lda, scalar *b, index_t ldb",
        ("product", "solve"),
        (
            update("-1", part("b", "mn", "ik"), part("a", "nn", "kj"), part("b", "mn", "ij"), "WHOLE"),
            f"solve_block({part('a', 'nn', 'jj')},\n    {part('b', 'mn', 'ij')})",
        ),
    ),
}


def with_headers_inlined(text: str, generated: dict[str, str], seen: set[str], folder: Path) -> str:
    def inline(match: re.Match[str]) -> str:
        if (name := Path(match[1]).name) in seen:
            return ""
        seen.add(name)
        path = folder / match[1] if (folder / match[1]).exists() else HERE.parent / "kernels" / match[1]
        return with_headers_inlined(generated.get(name) or path.read_text(), generated, seen, path.parent)

    return re.sub(r'#include "(.*)"\n', inline, text.replace("#pragma once\n", ""))


def is_short(target: Target, shape: Sequence[int]) -> bool:
    return target.precision.parts == 1 and max(shape) <= LARGEST


def check_shape(routine: str, shape: Sequence[int] | None) -> None:
    if shape and (len(shape) != len(KERNELS[routine].sizes) or min(shape) < 1):
        raise ValueError(f"the shape of {routine} is {','.join(KERNELS[routine].sizes)}, each at least 1")


def fixed_shape_source(target: Target, routine: str, shape: Sequence[int], transposed: str) -> str:
    """The loops of the library's own fixed shapes, which are far shorter than its tiles."""
    check_shape(routine, shape)
    if "b" in transposed and routine != "gemm":
        raise ValueError(f"only A can be transposed in {routine}")
    kernel, (isa, precision) = KERNELS[routine], target
    name = f"attune_{precision.letter}{routine}_{'x'.join(map(str, shape))}" + f"_t{transposed}" * bool(transposed)
    parameters = kernel.operands.replace("index_t", "int64_t").replace("scalar", precision.real)
    a, b = (f"{x}, ld{x}, 1" if x in transposed else f"{x}, 1, ld{x}" for x in "ab")
    a_transposed = "a, 1, lda" if transposed else "a, lda, 1"
    fixed = ", ".join(f"{size} = {value}" for size, value in zip(kernel.sizes, shape, strict=True))
    flags = "".join(f" -m{feature}" for feature in isa.features)
    code = Code(__name__, "a stand-alone kernel from Attune, under its BSD-3-Clause licence")
    code.add(f"/* void {name}({parameters});", " *", f" * {kernel.meaning}; {fixed}.")
    code.add(*(f" * {x.upper()} is stored as its transpose." for x in transposed))
    code.add(" * Matrices are column-major, and the output overlaps no input. Nothing is checked.")
    code.add(f" * Compile as C or C++ with GCC or Clang, with -O2{flags} -ffp-contract=fast, never -ffast-math. */")
    code.add("#include <stdint.h>", "", f"typedef {precision.real} real;")
    code.add(f"#define VECTOR_BYTES {isa.vector_bytes}", f"#define SUMS {isa.registers * 3 // 4}", "")
    code.add((HERE.parent / "kernels/fixed/loops.h").read_text())
    bodies = {
        "gemm": [f"fixed_product(m, n, k, alpha, {a}, {b}, 1, c, ldc, 0);"],
        "syrk": [f"fixed_product(n, n, k, alpha, {a}, {a_transposed}, 1, c, ldc, 1);"],
        "trsm": [
            "real reciprocals[n];",
            "EACH(j, n) reciprocals[j] = 1 / a[j + j * lda];",
            f"fixed_solve(n, m, 1, {a_transposed}, reciprocals, b, ldb, 1);",
        ],
    }
    with code.block(f"void {name}({parameters})"):
        code.add(f"enum {{ {fixed} }};", *bodies[routine])
    return code.text()


def standalone_source(target: Target, routine: str, block: int, order_text: str, shape: Sequence[int] | None) -> str:
    kernel, nest, (isa, precision) = KERNELS[routine], NESTS[routine], target
    order = legal_order(nest, order_text)
    assert not forbids_blocking(nest)
    check_shape(routine, shape)
    block = max(shape) if shape else block
    if not 1 <= block <= MOST_BLOCK:
        raise ValueError(f"a block, or a fixed size, must be from 1 to {MOST_BLOCK}")
    name = f"attune_{precision.letter}{routine}" + (f"_{'x'.join(map(str, shape))}" if shape else "")
    parameters = "".join(f"index_t given_{size}, " for size in kernel.sizes if not shape) + kernel.operands
    plain = parameters.replace("index_t", "int64_t").replace("given_", "")
    plain = plain.replace("scalar", precision.real + " _Complex" * (precision.parts - 1))
    fixed = ", ".join(f"{size} = {value}" for size, value in zip(kernel.sizes, shape or (), strict=False))

    code = Code(__name__, "a stand-alone kernel from Attune, under its BSD-3-Clause licence")
    code.add(f"/* void {name}({plain});", " *", f" * {kernel.meaning}{'; ' * bool(fixed)}{fixed}.", " * Preconditions:")
    code.add(" * - Matrices are column-major, and each leading dimension is at least the number of rows.")
    code.add(" * - No size is negative, and the output overlaps no input. Nothing is checked.")
    flags = "".join(f" -m{feature}" for feature in isa.features)
    code.add(
        f" * - Compile as C23 with GCC or Clang for {isa.name}, with -O2{flags}", " *   and never with -ffast-math. */"
    )
    code.add(f"#define PRECISION_{precision.letter}", f"enum {{ BLOCK = {block} }};", '#include "reciprocal.h"')
    unused = [
        f"static const tile_family {kind}_tiles;" for kind in ("diagonal", "solve", "split") if kind not in kernel.kinds
    ]
    code.add(
        *(tiles.family_source(target, kind) for kind in kernel.kinds), *unused, (HERE / "standalone.h").read_text()
    )
    with code.block(f"void {name}({parameters})"):
        code.add(
            *(f"const index_t given_{size} = {value};" for size, value in zip(kernel.sizes, shape or (), strict=False))
        )
        counts = (f"{'depth' if size == 'k' else size} = pieces(given_{size}, BLOCK)" for size in kernel.sizes)
        code.listed("const index_t ", counts, "; /* in blocks */")
        add_loops(code, nest, order, [body.replace("\n", "\n" + " " * 16) for body in kernel.bodies])
    generated = {"vector.h": vectors.vector_header(target), "settings.h": settings.settings_header()}
    generated["plans.h"] = plans.plans_header()
    text = with_headers_inlined(code.text(), generated, set(), HERE)
    return re.sub(r"\nINTERNAL extern [^;]*;", "", text).replace("\nconst tile_family", "\nstatic const tile_family")
