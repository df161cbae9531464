"""pip's NumPy, SciPy and scikit-learn under attune run. WHEELS_PYTHON names a Python that has them, with pytest."""

import json
import os
import unittest

from support import BUILD, CC, PROGRAMS, attempt, in_parallel, need, new_folder, run

ATTUNE = BUILD / "bin/attune"
PYTHON = os.environ.get(
    "WHEELS_PYTHON", "WHEELS_PYTHON, set to a Python with pip's scikit-learn, pytest and hypothesis"
)
THREADS = f"""import ctypes, numpy, scipy.linalg
scipy.linalg.cholesky(numpy.eye(3) @ numpy.eye(3))
def threads():
    numpy.eye(3) @ numpy.eye(3)
    return ctypes.CDLL("{BUILD}/lib/libblas.so.3").attune_get_num_threads()
"""


class Wheels(unittest.TestCase):
    def setUp(self):
        need(PYTHON, f"{BUILD}/lib/liblapack.so.3")

    def test_calls_reach_us_from_both_wheels_and_from_inside_their_lapack(self):
        script = "import numpy as n, scipy.linalg as s; a = n.tri(9); a @ a; n.linalg.svd(a)"
        script += "; s.qr(a); s.eigh(a); s.hessenberg(a)"
        done = attempt(ATTUNE, "run", PYTHON, "-c", script, env={"ATTUNE_VERBOSE": "1"})
        self.assertEqual(done.returncode, 0, done.stderr)
        for routine in ("dgemm", "dgebrd", "dbdsdc", "dgeqrf", "dsytrd", "dgehd2"):
            self.assertIn(f"attune: {routine} ", done.stderr)

    def test_the_usual_thread_controls(self):
        script = f"""{THREADS}
import joblib, threadpoolctl
with threadpoolctl.threadpool_limits(1, user_api="blas"):
    print(threads())
print(threads(), *joblib.Parallel(2)(joblib.delayed(threads)() for _ in range(2)))"""
        cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
        command = "env", "-uOMP_NUM_THREADS", "-uATTUNE_NUM_THREADS", "taskset", "-c", cpus, ATTUNE, "run"
        usual = run(*command, ATTUNE, "info").split("threads: ")[1].split()[0]
        self.assertEqual(run(*command, PYTHON, "-c", script).split(), ["1", usual, "1", "1"])

    def test_a_part_of_their_own_suites(self):
        suites = [
            ("numpy.linalg", "-m", "not slow"),
            (*(f"scipy.linalg.tests.test_{name}" for name in ("decomp", "decomp_ldl", "blas")), "-m", "not slow"),
            ("sklearn.linear_model.tests.test_base", "sklearn.mixture.tests.test_bayesian_mixture"),
        ]
        command = ATTUNE, "run", PYTHON, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "--pyargs"
        for output in in_parallel(lambda suite: run(*command, *suite, cwd=new_folder()), suites):
            self.assertIn(" passed", output)


class Settings(unittest.TestCase):
    def test_a_program_without_a_blas_loads_none(self):
        self.assertNotRegex(run(ATTUNE, "run", "cat", "/proc/self/maps"), "libblas|liblapack|libgomp|libgfortran")

    def test_a_program_tied_to_another_blas_by_rpath_gets_ours(self):
        folder = new_folder()
        run(
            *CC,
            "-shared",
            "-xc",
            "-",
            "-Wl,-soname,libcblas.so.3",
            "-o",
            folder / "libcblas.so.3",
            input="void cblas_dgemm() {}",
        )
        flags = f"-I{BUILD}/include", f"-Wl,--disable-new-dtags,-rpath,{folder}", folder / "libcblas.so.3", "-ldl"
        run(*CC, PROGRAMS / "client.c", *flags, "-o", folder / "client")
        self.assertTrue(run(ATTUNE, "run", folder / "client").startswith("19 22 43 50\n"))

    def test_a_sanitized_program_still_starts(self):
        need("clang-22")
        program = new_folder() / "program"
        run("clang-22", "-fsanitize=address", "-xc", "-", "-o", program, input="int main(void) {}")
        self.assertEqual(attempt(ATTUNE, "run", program).returncode, 0)

    def test_env_prints_what_run_sets(self):
        wanted = json.loads(run(ATTUNE, "env", "--json"))
        unset = [f"-u{name}" for name in wanted]
        by_run = run("env", *unset, ATTUNE, "run", "printenv", *wanted)
        by_shell = run("env", *unset, "sh", "-c", 'eval "$("$0" env)" && printenv "$@"', ATTUNE, *wanted)
        self.assertEqual([by_run.splitlines(), by_shell.splitlines()], [[*wanted.values()]] * 2)

    def test_the_rivals_variables_count_when_ours_is_not_set(self):
        for variables, count in (
            ({"OPENBLAS_NUM_THREADS": "3", "OMP_NUM_THREADS": "5"}, 3),
            ({"MKL_NUM_THREADS": "7"}, 7),
            ({"OPENBLAS_NUM_THREADS": "3", "ATTUNE_NUM_THREADS": "4"}, 4),
        ):
            self.assertIn(f"threads: {count}\n", run(ATTUNE, "info", env={"ATTUNE_NUM_THREADS": "", **variables}))

    def test_check_finds_a_wrong_library(self):
        self.assertRegex(run(ATTUNE, "check"), r"instructions: (.|\n)*answers: right(.|\n)*speed: ")
        folder = new_folder()
        run(*CC, "-shared", "-xc", "-", "-o", folder / "wrong.so", input="void sgemm_() {}")
        done = attempt(BUILD / "lib/attune-bench", folder / "wrong.so", "--check")
        self.assertEqual((done.returncode, "sgemm gave a wrong answer" in done.stderr), (1, True))
