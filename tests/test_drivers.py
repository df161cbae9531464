"""QR, least squares, eigenvalues and the SVD, as programs call them."""

import json
import unittest

from netlib import SYSTEM
from support import BUILD, DEBIAN_PYTHON, PROGRAMS, attempt, in_parallel, need, need_modules, run

REFERENCE = f"{SYSTEM}/lapack:{SYSTEM}/blas"


def errors_and_bits(libraries, threads):
    settings = {"LD_LIBRARY_PATH": str(libraries), "ATTUNE_NUM_THREADS": str(threads)}
    return json.loads(run(DEBIAN_PYTHON, PROGRAMS / "drivers.py", env=settings))


class Drivers(unittest.TestCase):
    def test_errors_are_as_small_as_the_references_and_bits_repeat(self):
        need_modules("scipy")
        need(f"{SYSTEM}/lapack/liblapack.so.3", f"{SYSTEM}/blas/libblas.so.3")
        runs = (REFERENCE, 1), (BUILD / "lib", 1), (BUILD / "lib", 3)
        reference, ours, threaded = in_parallel(lambda each: errors_and_bits(*each), runs)
        self.assertGreater(len(ours), 500)
        self.assertEqual([case for case in ours if ours[case][1] != threaded[case][1]], [])
        errors = {case: (ours[case][0], reference[case][0]) for case in ours}
        self.assertEqual({case: pair for case, pair in errors.items() if not pair[0] <= 2 * pair[1] + 10}, {})

    def test_the_references_faults_are_mended(self):
        need_modules("scipy")
        done = attempt(DEBIAN_PYTHON, PROGRAMS / "inherited_faults.py", env={"LD_LIBRARY_PATH": f"{BUILD}/lib"})
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))
