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
        for output in in_parallel(
            lambda p: run_tester(SYSTEM / f"lapack/xlintst{p}", f"{p}test.in", BUILD / "lib"), "zcds"
        ):
            self.assertIn("End of tests", output)
            self.assertIn("GE routines passed the tests of the error exits", output)
            self.assertNotRegex(output, r"failed|\*\*\*")
