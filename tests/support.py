"""What the tests share: running commands, and builds in scratch folders."""

import atexit
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
PROGRAMS = SOURCE / "tests/programs"
BUILD = Path("build").resolve()
CORES = len(os.sched_getaffinity(0))
SCRATCH = Path(tempfile.mkdtemp(prefix="attune-test-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)

# A build inside a test must not inherit the outer make's jobs or variables.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "ONLY")}
ENVIRONMENT.update(OPENBLAS_NUM_THREADS="", MKL_NUM_THREADS="")
# Open MPI reads these, and other launchers ignore them: ranks talk through shared memory alone.
ENVIRONMENT.update(
    OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", OMPI_MCA_rmaps_base_oversubscribe="1"
)
ENVIRONMENT.update(OMPI_MCA_btl="self,vader", OMPI_MCA_pml="ob1", OMPI_MCA_osc="sm")
ENVIRONMENT["LSAN_OPTIONS"] = f"suppressions='{SOURCE}/tests/leaks.supp'"
DEBIAN_PYTHON = "/usr/bin/python3"
MPIRUN = "mpirun", "-n"
CC = os.environ.get("CC", "cc").split()


def attempt(*command, cwd=None, env=None, **options):
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    words, variables = [str(word) for word in command], {**ENVIRONMENT, **(env or {})}
    return subprocess.run(words, cwd=cwd, env=variables, capture_output=True, text=True, timeout=900, **options)


def run(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, f"{done.args} ended with {done.returncode}\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout


def refusal(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode > 0 and "Traceback" not in done.stderr, f"{done.args}: {done.returncode}\n{done.stderr}"
    return done.stderr


def need(*programs_or_files):
    for wanted in programs_or_files:
        if not shutil.which(wanted) and not os.path.exists(wanted):
            raise unittest.SkipTest(f"needs {wanted}")


def need_modules(*modules):
    need(DEBIAN_PYTHON, f"{BUILD}/lib/liblapack.so.3")
    if attempt(DEBIAN_PYTHON, "-c", f"import pytest, hypothesis, {', '.join(modules)}").returncode:
        raise unittest.SkipTest(f"needs Debian's python3-pytest, -hypothesis and {modules}")


def new_folder():
    return Path(tempfile.mkdtemp(dir=SCRATCH))


class Build:
    """An out-of-tree build."""

    def __init__(self, *options):
        self.folder = new_folder()
        self.library = self.folder / "build/lib/libblas.so.3"
        self.summary = self.configure(*options)

    def configure(self, *options):
        return run(os.path.relpath(source_link(), self.folder) + "/configure", *options, cwd=self.folder)

    def make(self, *goals, **options):
        return run("make", f"-j{CORES}", *goals, cwd=self.folder, **options)

    @property
    def record_path(self):
        return next(self.folder.glob("results/*/record.json"))

    @property
    def record(self):
        return json.loads(self.record_path.read_text())


@functools.cache
def source_link():
    """make cannot use a path with spaces, which the real one may have."""
    (SCRATCH / "source").symlink_to(SOURCE)
    return SCRATCH / "source"


def in_parallel(function, items):
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(function, items))


def library_tests(build_folder, parts=("s", "d", "c", "z", "apps")):
    return [build_folder / f"tests/library-{name}" for name in parts]


def leaks_in_refusals(test):
    """A reader that refuses a file ends the program, so it frees nothing."""
    return {"ASAN_OPTIONS": "detect_leaks=0"} if test[1].startswith("damaged_") else {}


def run_library_tests(programs, launcher=(), left_out="^$"):
    tests = [(program, name) for program in programs for name in run(*launcher, program).split()]
    tests = [(program, name) for program, name in tests if not re.search(left_out, f"{program.name}.{name}")]
    assert tests
    in_parallel(
        lambda test: run(*launcher, *test, env={"ATTUNE_TEST_SLOW": "1", **leaks_in_refusals(test)}),
        tests,
    )
