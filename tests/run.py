"""Runs the C and Python tests whose names contain the argument."""

import sys
import time
import unittest
from collections import Counter

from support import BUILD, SOURCE, attempt, in_parallel, library_tests, run

sys.path.insert(0, str(SOURCE))
WANTED = sys.argv[1] if len(sys.argv) > 1 else ""


def announce(outcome, name, started, details=""):
    print(f"{outcome:8}{name} ({time.monotonic() - started:.1f} s)", details, flush=True)
    return outcome


def run_c_test(test):
    started, done = time.monotonic(), attempt(*test)
    name = f"{test[0].name}.{test[1]}"
    if done.returncode:
        return announce("failed", name, started, f"\nexit status {done.returncode}: {done.stderr}")
    return announce("passed", name, started)


def run_python_test(test):
    started, result = time.monotonic(), unittest.TestResult()
    test.run(result)
    if not result.wasSuccessful():
        details = "".join(f"\n{case}\n{trace}" for case, trace in result.errors + result.failures)
        return announce("failed", test.id(), started, details)
    if result.skipped:
        return announce("skipped", test.id(), started, result.skipped[0][1])
    return announce("passed", test.id(), started)


def flatten(suite):
    return [suite] if isinstance(suite, unittest.TestCase) else [test for part in suite for test in flatten(part)]


programs = [*library_tests(BUILD), BUILD / "tests/parts"]
c_tests = [(program, name) for program in programs for name in run(program).split()]
outcomes = Counter(in_parallel(run_c_test, [test for test in c_tests if WANTED in f"{test[0].name}.{test[1]}"]))
python_tests = flatten(unittest.defaultTestLoader.discover(str(SOURCE / "tests")))
outcomes.update(run_python_test(test) for test in python_tests if WANTED in test.id())
skipped = f", {outcomes['skipped']} skipped" if outcomes["skipped"] else ""
print(f"{outcomes['passed']} passed, {outcomes['failed']} failed{skipped}")
sys.exit(bool(outcomes["failed"] or not outcomes))
