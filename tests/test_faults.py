import os
import unittest

from support import BUILD, CC, PROGRAMS, SOURCE, new_folder, run


def run_fault_tests(build_folder, compiler):
    program = new_folder() / "faults"
    sources = PROGRAMS / "faults.c", SOURCE / "tests/library/check.c"
    flags = (
        "-D_GNU_SOURCE",
        "-std=gnu23",
        "-O1",
        "-fopenmp",
        "-rdynamic",
        f"-I{build_folder}/include",
        f"-I{SOURCE}/support",
    )
    run(*compiler, *flags, *sources, "-ldl", "-pthread", "-o", program)
    unset = "-u", "OMP_NUM_THREADS", "-u", "ATTUNE_NUM_THREADS"
    for name in run(program).split():
        run("env", *unset, program, name, env={"LD_LIBRARY_PATH": f"{build_folder}/lib"})


class Faults(unittest.TestCase):
    def test_forks_callers_limits_and_thread_counts(self):
        if "omp" not in run("ldd", BUILD / "lib/libblas.so.3"):
            self.skipTest("needs OpenMP")
        run_fault_tests(BUILD, CC)

    def test_places_limit_the_threads(self):
        one_place = {"OMP_PLACES": f"{{{min(os.sched_getaffinity(0))}}}"}
        info = run("env", "-uOMP_NUM_THREADS", "-uATTUNE_NUM_THREADS", BUILD / "bin/attune", "info", env=one_place)
        self.assertRegex(info, r"threads: 1\b")
