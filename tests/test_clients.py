"""Other people's programs on our libraries. Each check first proves that ours are the ones loaded."""

import shutil
import sys
import unittest

from netlib import SYSTEM
from support import BUILD, DEBIAN_PYTHON, SOURCE, attempt, in_parallel, need, need_modules, new_folder, run

ATTUNE = BUILD / "bin/attune"
LIBRARIES = str(BUILD / "lib")


def logged(*command, **options):
    done = attempt(ATTUNE, "run", *command, env={"ATTUNE_VERBOSE": "1"}, **options)
    assert done.returncode == 0, done.stderr[-2000:]
    return done


def run_numpy_and_scipy_suites(build_folder):
    need_modules("numpy", "scipy")
    command = build_folder / "bin/attune", "run", DEBIAN_PYTHON, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"
    suites = [
        ("scipy.linalg", "-m", "not slow"),
        ("numpy.linalg", "-m", "not slow", "-k", "not xerbla_override"),
        ("numpy.core.tests.test_multiarray", "-k", "Matmul or Dot or Inner or Vdot"),
    ]
    for output in in_parallel(lambda suite: run(*command, "--pyargs", *suite, cwd=new_folder()), suites):
        assert " passed" in output, output


class Command(unittest.TestCase):
    def test_info(self):
        text = run(ATTUNE, "info", env={"OMP_NUM_THREADS": "1"})
        self.assertRegex(text, f"in {LIBRARIES}\ninstructions: .*\nsettings: (.|\n)*threads: 1\n")

    def test_run_says_when_the_libraries_were_not_used_and_keeps_the_status(self):
        done = attempt(ATTUNE, "run", "sh", "-c", "exit 3")
        self.assertEqual(done.returncode, 3)
        self.assertIn("never loaded", done.stderr)
        self.assertIn("never called", attempt(ATTUNE, "run", "--preload", "true").stderr)
        self.assertEqual(attempt(ATTUNE, "run", "no-such-program").returncode, 127)
        self.assertEqual(attempt(ATTUNE, "run", "sh", "-c", "kill $$").returncode, -15)

    def test_preload_reaches_a_program_with_its_own_blas(self):
        script = f"import ctypes as c; c.CDLL('{SYSTEM}/blas/libblas.so.3'); c.CDLL(None).cblas_dscal(0, 0, 1)"
        need(f"{SYSTEM}/blas/libblas.so.3")
        self.assertIn("attune: dscal n=0", logged("--preload", sys.executable, "-c", script).stderr)


class NumPy(unittest.TestCase):
    def test_calls_reach_both_libraries_and_are_logged(self):
        need_modules("numpy")
        script = "import numpy as n; a = n.eye(5); a @ n.ones((5, 3)); n.linalg.cholesky(a); n.linalg.solve(a, a)"
        log = logged(DEBIAN_PYTHON, "-c", script).stderr
        self.assertRegex(log, r"attune: dgemm transa=N transb=N m=5 n=3 k=5 .* layout=R \d+\.\d{3} us")
        self.assertRegex(log, "attune: dpotrf uplo=L n=5(.|\n)*attune: dgesv n=5 nrhs=5")

    def test_numpys_and_scipys_own_tests(self):
        run_numpy_and_scipy_suites(BUILD)


class R(unittest.TestCase):
    def test_products_and_factorisations(self):
        need("Rscript", f"{LIBRARIES}/liblapack.so.3")
        script = """set.seed(1); a <- matrix(rnorm(90000), 300); plain <- apply(a, 2, function(x) colSums(a * x))
            s <- crossprod(a) + diag(300)
            stopifnot(all.equal(t(a) %*% a, plain), all.equal(crossprod(a), plain), all.equal(crossprod(chol(s)), s),
                      all.equal(s %*% solve(s), diag(300)))
            cat(extSoftVersion()[["BLAS"]], La_library())"""
        done = logged("Rscript", "-e", script.replace("\n", ";").replace(",;", ","))
        self.assertEqual(done.stdout, f"{LIBRARIES}/libblas.so.3 {LIBRARIES}/liblapack.so.3")
        for routine in ("dgemm", "dsyrk", "dpotrf", "dgesv"):
            self.assertIn(f"attune: {routine} ", done.stderr)

    def test_r_keeps_its_own_library_folders(self):
        need("Rscript")
        command = "Rscript", "-e", 'cat(Sys.getenv("LD_LIBRARY_PATH"))'
        self.assertLessEqual(set(run(*command).split(":")) - {""}, set(logged(*command).stdout.split(":")))

    def test_the_example_through_dot_c(self):
        need("R")
        folder = shutil.copytree(SOURCE / "examples/r", new_folder() / "r")
        flags = {"PKG_CPPFLAGS": f"-I'{BUILD}/include'", "PKG_LIBS": f"-L'{LIBRARIES}' -lblas"}
        run("R", "CMD", "SHLIB", "multiply.c", cwd=folder, env=flags)
        done = logged("Rscript", "multiply.R", cwd=folder)
        self.assertIn("attune: dgemm transa=N transb=N m=2 n=2 k=3", done.stderr)
        self.assertRegex(done.stdout, r"22 +49\n.* 28 +64")
