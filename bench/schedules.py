"""Compares the three MPI schedules. Arguments: the attune-mpi program, then mpirun and its options."""

import array
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCHEDULES = ("static", "push", "pull")
PROGRAM, MPIRUN = sys.argv[1], sys.argv[2:]


def write_points(path: Path, rows: int, columns: int) -> None:
    header = str({"descr": "=f4", "fortran_order": False, "shape": (rows, columns)}).ljust(117) + "\n"
    draw = random.Random(rows)
    values = array.array("f", (draw.random() for _ in range(rows * columns)))
    path.write_bytes(b"\x93NUMPY\1\0\x76\0" + header.encode() + values.tobytes())


def slow_down(launcher: subprocess.Popen[bytes], note: Path) -> None:
    """Stops the noted rank for three quarters of the time."""
    while launcher.poll() is None:
        for signal_number, seconds in ((signal.SIGSTOP, 0.003), (signal.SIGCONT, 0.001)):
            if note.exists() and (pid := note.read_text().strip()) and Path("/proc", pid).exists():
                os.kill(int(pid), signal_number)
            time.sleep(seconds)


def fit_seconds(points: Path, k: int, ranks: int, schedule: str, one_slow: bool) -> float:
    start, note = points.with_name("start.npy"), points.with_name("slow-rank")
    note.unlink(missing_ok=True)
    fit = [PROGRAM, "kmeans", str(points), "--init", str(start), "-k", str(k), "--max-iter=20", "--tol=0", "--json"]
    fit += ["--schedule", schedule]
    last = [":", "-n", "1", "sh", "-c", 'echo $$ >"$0"; exec "$@"', str(note), *fit] * one_slow
    with subprocess.Popen([*MPIRUN, "-n", str(ranks - one_slow), *fit, *last], stdout=subprocess.PIPE) as launcher:
        if one_slow:
            slow_down(launcher, note)
        return float(json.loads(launcher.communicate()[0])["fit_seconds"])


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    print(f"Milliseconds for 20 iterations. * marks more ranks than the {cores} cores.")
    print(f"{'points':>9}{'ranks':>14}", *(f"{name:>9}" for name in SCHEDULES))
    with tempfile.TemporaryDirectory() as scratch:
        points = Path(scratch, "points.npy")
        for rows, columns, k in ((1000, 2, 4), (4000, 2, 4), (16000, 2, 4), (500000, 16, 256)):
            write_points(points, rows, columns)
            write_points(points.with_name("start.npy"), k, columns)
            for ranks, one_slow in [(1, False), (2, False), (4, False), (16, False), *[(2, True)] * (columns > 2)]:
                times = (1e3 * fit_seconds(points, k, ranks, schedule, one_slow) for schedule in SCHEDULES)
                name = f"{ranks}{'*' * (ranks > cores)}{', one slow' * one_slow}"
                print(f"{rows:9}{name:>14}", *(f"{t:9.1f}" for t in times), flush=True)


main()
