"""The dependence analysis against brute force, and the stand-alone kernels."""

import platform
import re
import sys
import unittest
from itertools import permutations, product

from gen import host
from gen.dependences import Nest, Statement, dependences, forbids_blocking, forbids_order, forbids_split, parallelism
from gen.isa import INSTRUCTION_SETS
from gen.nests import NESTS, ladder_source
from support import CC, PROGRAMS, SOURCE, need, new_folder, refusal, run


def plane(*texts):
    return Nest({"i": "n", "j": "n"}, tuple(map(Statement, texts)))


WAVE = plane("a[i][j] = a[i-1][j] + a[i][j-1]")
SKEWED = plane("a[i][j] = a[i-1][j+1]")
EXAMPLES = [*NESTS.values(), WAVE, SKEWED, plane("a[i][j] = a[j][i]"), plane("a[2*i][j] = a[2*i+1][j-1]")]
EXAMPLES += [plane("a[i][j] = b[i][j-1]", "b[i][j] = c[i][j]"), plane("a[i][j] = c[i][j]", "c[i][j] = a[i-1][j]")]


def enumerated(nest, size=5):
    accesses = {}
    for point in product(range(size), repeat=len(nest.loops)):
        names = dict(zip(nest.loops, point, strict=False))
        for number, statement in enumerate(nest.statements):
            if all(eval(text, {}, names) >= 0 for text in (*nest.domain, *statement.when)):
                for place, (array, subscripts) in enumerate(statement.references()):
                    cell = array, *(eval(text, {}, names) for text in subscripts)
                    accesses.setdefault(cell, []).append((point, number, place == 0))
    kinds = {(True, False): "flow", (False, True): "anti", (True, True): "output"}
    return {
        (kinds[a[2], b[2]], cell[0], a[1], b[1], tuple((y > x) - (y < x) for x, y in zip(a[0], b[0], strict=False)))
        for cell, touches in accesses.items()
        for a, b in product(touches, repeat=2)
        if a[:2] < b[:2] and (a[2] or b[2])
    }


class Dependences(unittest.TestCase):
    def test_match_brute_force(self):
        for nest in EXAMPLES:
            self.assertEqual({d[:5] for d in dependences(nest)}, enumerated(nest), nest)

    def test_the_worst_is_assumed_of_other_subscripts(self):
        nest = plane("a[i*j][0] = a[i%2][0]")
        self.assertGreaterEqual({d[:5] for d in dependences(nest)}, enumerated(nest))
        self.assertEqual(parallelism(nest, "ij", 0), "serial")

    def test_what_follows_from_them(self):
        self.assertEqual([parallelism(NESTS["gemm"], "ijk", d) for d in range(3)], ["direct", "direct", "reduction"])
        self.assertEqual({parallelism(WAVE, order, d) for order in ("ij", "ji") for d in (0, 1)}, {"wavefront"})
        self.assertFalse(any(forbids_order(nest, order) for nest in NESTS.values() for order in permutations("ijk")))
        self.assertTrue(forbids_order(SKEWED, "ji") and forbids_blocking(SKEWED) and not forbids_blocking(WAVE))
        self.assertTrue(forbids_split(EXAMPLES[-2]) and not forbids_split(EXAMPLES[-1]))


KERNEL = sys.executable, "-B", "-m", "gen", "kernel"


class StandAlone(unittest.TestCase):
    def test_kernels_compile_alone_and_are_right(self):
        isa = host.usable_sets(platform.machine())[0]
        for routine, letter, set_name, options in [
            ("gemm", "d", isa, ("--block", 13, "--order=k-ji")),
            ("gemm", "s", isa, ("--shape", "37,37,37")),
            ("syrk", "z", "portable", ("--block", 8, "--order", "ijk")),
            ("trsm", "c", isa, ("--block", 16, "--order=k-ij")),
            ("trsm", "d", "portable", ("--shape", "37,37")),
        ]:
            folder = new_folder()
            source = run(*KERNEL, routine, "--precision", letter, "--isa", set_name, *options, cwd=SOURCE)
            (folder / "kernel.c").write_text(source)
            flags = [f"-m{feature}" for feature in INSTRUCTION_SETS[set_name].features]
            flags += [f"-DKERNEL={re.search(r'void (attune_.*?)[(]', source)[1]}", f"-DIS_{routine}"]
            flags += ["-DFIXED_SHAPE"] * ("--shape" in options)
            run(
                *CC,
                "-O1",
                "-Wall",
                "-Werror",
                *flags,
                "-include",
                "kernel.c",
                "-x",
                "c",
                PROGRAMS / "standalone.inc",
                "-lm",
                "-o",
                "check",
                cwd=folder,
            )
            run(folder / "check")

    def test_fixed_shapes_are_short_and_right_in_c_and_cxx(self):
        isa = host.usable_sets(platform.machine())[0]
        flags = ["-O2", "-Wall", "-Wextra", "-Werror", *(f"-m{f}" for f in INSTRUCTION_SETS[isa].features)]
        for turn, (routine, shape, transposed) in enumerate(
            [
                ("gemm", "6,6,6", ""),
                ("gemm", "29,17,3", "a"),
                ("gemm", "3,1,5", "b"),
                ("gemm", "1,9,2", "ab"),
                ("syrk", "11,4", ""),
                ("syrk", "5,7", "a"),
                ("trsm", "7,5", ""),
                ("trsm", "2,9", "a"),
            ]
        ):
            options = "--precision", "ds"[turn % 2], "--shape", shape, *["--transpose", transposed] * bool(transposed)
            source, folder = run(*KERNEL, routine, *options, cwd=SOURCE), new_folder()
            self.assertLess(source.count("\n"), 120)
            sizes = [int(size) for size in shape.split(",")]
            m, n, k = {"gemm": sizes, "syrk": sizes[:1] + sizes, "trsm": sizes + sizes[1:]}[routine]
            (folder / "kernel.c").write_text(source)
            settings = [f"-DKERNEL={re.search(r'void (attune_.*?)[(]', source)[1]}", f"-DIS_{routine}", "-DFIXED_SHAPE"]
            settings += [f"-DM={m}", f"-DN={n}", f"-DK={k}", *(f"-DTRANSPOSED_{x.upper()}" for x in transposed)]
            for language in ("c", "c++"):
                files = "-include", "kernel.c", "-x", language, PROGRAMS / "standalone.inc"
                run(*CC, *flags, *settings, "-Dscalar=real", *files, "-o", "check", cwd=folder)
                run(folder / "check")

    def test_an_illegal_order_is_refused_with_its_dependence(self):
        self.assertIn("flow dependence on b", refusal(*KERNEL, "trsm", "--order=i-jk", cwd=SOURCE))


class WordCounts(unittest.TestCase):
    def test_blocking_moves_what_the_model_says(self):
        need("valgrind")
        n, block, folder = 264, 24, new_folder()  # an LRU cache needs room for five blocks to keep three: 23 KiB
        main = f"int main(void) {{ static alignas(64) double m[3][{n * n}]; int n = {n};"
        main += " dgemm_blocked(0, 0, &n, &n, &n, 0, m[0], &n, m[1], &n, 0, m[2], &n); return m[2][9] != 0; }"
        (folder / "blocked.c").write_text(ladder_source(block) + main)
        run(*CC, "-O1", f"-I{SOURCE}/kernels", "blocked.c", "-o", "blocked", cwd=folder)
        caches = "--cache-sim=yes", "--D1=32768,512,64", "--LL=8388608,16,64", "--I1=32768,8,64"
        run("valgrind", "--tool=cachegrind", *caches, "--cachegrind-out-file=counts", "./blocked", cwd=folder)
        lines = dict(line.split(":", 1) for line in (folder / "counts").read_text().splitlines() if ": " in line)
        counts = dict(zip(lines["events"].split(), map(int, lines["summary"].split()), strict=False))
        self.assertAlmostEqual(8 * (counts["D1mr"] + counts["D1mw"]) / (2 * n**3 / block + n**2), 1, delta=0.1)
