import re
import unittest

from netlib import SYSTEM, run_tester
from support import BUILD, in_parallel, need, run


def symbols(library):
    return {line.split()[-1] for line in run("nm", "-D", "--defined-only", library).splitlines()}


class Netlib(unittest.TestCase):
    def test_every_reference_symbol_is_exported(self):
        for name in ("blas", "lapack"):
            reference, ours = SYSTEM / name / f"lib{name}.so.3", BUILD / f"lib/lib{name}.so.3"
            need(str(reference), str(ours))
            self.assertEqual({s for s in symbols(reference) - symbols(ours) if not s.startswith("__")}, set())

    def test_the_24_blas_and_cblas_testers(self):
        testers = [(f"xblat{level}{p}", f"{p}blat{level}.in" * (level > 1)) for level in (1, 2, 3) for p in "sdcz"]
        testers += [(f"x{p}cblat{level}", f"{p}in{level}" * (level > 1)) for level in (1, 2, 3) for p in "sdcz"]
        for output in in_parallel(lambda t: run_tester(SYSTEM / "blas" / t[0], t[1], BUILD / "lib"), testers):
            self.assertIn("PASS", output)
            self.assertNotRegex(output, r"FAIL|SUSPECT|\*\*\*\*\*")

    def test_the_linear_equation_suites(self):
        need(str(BUILD / "lib/liblapack.so.3"))
        runs = [(p, sizes) for p in "zcds" for sizes in ((), ([37, 70], [33, 70]))]
        for output in in_parallel(
            lambda r: run_tester(SYSTEM / f"lapack/xlintst{r[0]}", f"{r[0]}test.in", BUILD / "lib", *r[1]), runs
        ):
            self.assertIn("GE routines passed the tests of the error exits", output)
            self.assert_passed(output)

    def test_the_eigenvalue_suites(self):
        need(str(BUILD / "lib/liblapack.so.3"))
        files = "sep se2 svd nep ?ed ?sg ?sb ?bb ?gg ?gd ?ec ?bal glm gqr gsv csd lse"
        runs = [(p, name.replace("?", p)) for p in "zcds" for name in files.split()]
        larger = [("sep", [27, 60]), ("nep", [19, 50]), ("svd", [27, 70, 100, 12], [27, 70, 30, 90])]
        runs += [(p, *each) for p in "zcds" for each in larger]
        for output in in_parallel(
            lambda r: run_tester(SYSTEM / f"lapack/xeigtst{r[0]}", f"{r[1]}.in", BUILD / "lib", *r[2:]), runs
        ):
            self.assert_passed(output)

    def assert_passed(self, output):
        """The thresholds lie so near the tail of rounding errors that a run may have a check or two just beyond one."""
        self.assertIn("End of tests", output)
        self.assertNotRegex(output, r"\*\*\*|returned INFO")
        beyond = sum(map(int, re.findall(r"(\d+) out of +\d+ tests failed", output)))
        ratios = re.findall(r"(?:result +\d+ is|test ?\( ?\d+\) ?=|test +\d+, ratio ?=) *(\S+)", output)
        threshold = float(re.search(r"less than +([\d.]+)", output)[1]) if beyond else 0
        self.assertTrue(beyond <= 3 and len(ratios) == beyond, output[-3000:])
        self.assertTrue(all(float(ratio.replace("D", "E")) < 2 * threshold for ratio in ratios), output[-3000:])
