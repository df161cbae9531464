"""The conclusions that the report and the summary share."""

from statistics import median
from typing import Any, NamedTuple

Record = dict[str, Any]

PRECISION_NAMES = {"d": "double", "s": "single", "z": "double complex", "c": "single complex"}
FAILURES = ("did not compile", "crashed", "hung", "wrong answer")
BUSY_SHARE = 0.85
NOISY = 0.03


OURS = "Attune"
ROUTINE_NAMES = {"dgemm": "GEMM", "dtrsm": "TRSM", "dsyrk": "SYRK", "dpotrf": "Cholesky", "dgetrf": "LU"}


class Headline(NamedTuple):
    routine: str
    n: int
    gflops: float
    share_of_peak: float
    gains: list[float | None]  # over the system's BLAS, at n = 30 and 500


def speeds(record: Record, study: str, routine: str) -> list[Record]:
    return [row for row in record["speeds"] if (row["study"], row["routine"]) == (study, routine)]


def system_blas(record: Record) -> str | None:
    return next((rival["name"] for rival in record["rivals"] if rival["system"]), None)


def headlines(record: Record) -> list[Headline]:
    """Each routine in double precision, at the largest size that was timed."""
    lines = []
    for routine in ROUTINE_NAMES:
        rows = speeds(record, "size", routine)
        own, other = ({r["n"]: r["gflops"] for r in rows if r["version"] == v} for v in (OURS, system_blas(record)))
        gains = [own[n] / other[n] if n in own and n in other else None for n in (30, 500)]
        lines += [Headline(routine, n, own[n], own[n] / record["peak_gflops"]["d"], gains) for n in sorted(own)[-1:]]
    return lines


def kmeans_sentence(record: Record) -> str:
    return "".join(
        f"Ten iterations of k-means on {row['n']:,} points of {row['m']} coordinates, with k = {row['k']}, "
        f"take {1e3 * row['seconds']:.0f} ms."
        for row in speeds(record, "kmeans", "skmeans")
    )


def level_names(probes: Record) -> list[str]:
    return [f"L{number}" if level["bytes"] else "memory" for number, level in enumerate(probes["levels"], 1)]


def timed_candidates(record: Record) -> list[Record]:
    return [row for row in record["search"]["candidates"] if row["verdict"] not in FAILURES]


def confirmed_gains(record: Record, letter: str) -> dict[str, float]:
    """Gain over the defaults for each workload, on shapes that the search did not use."""
    if record["search"]["reverted"][letter]:
        return {}
    rows = (row for row in timed_candidates(record) if row["stage"] == "confirmation" and row["precision"] == letter)
    return {row["workload"]: row["gain"] for row in rows}


def gain_sentence(record: Record, letter: str) -> str:
    gains = confirmed_gains(record, letter)
    if not gains:
        return "nothing beat the defaults, so they stay"
    best = max(gains, key=lambda workload: gains[workload])
    return f"{sum(gains.values()) / len(gains):+.1%} on average, {gains[best]:+.1%} on {best} calls"


def warnings(record: Record) -> list[str]:
    search, timed = record["search"], timed_candidates(record)
    if not search["ran"]:
        return [
            f"The budget of {search['budget_seconds']:g} s left no time after the build, "
            "so the library has the model's defaults."
        ]
    found = []
    shares = [row["cpu_share"] for row in timed]
    noises = [row["noise"] for row in timed if row["noise"] is not None]
    if (busy := sum(share < BUSY_SHARE for share in shares)) > len(shares) / 5:
        found.append(
            f"The machine was noisy: other programs took the core during {busy} of {len(shares)} trials. "
            "Only clear gains were kept, and the speeds shown may be low. Tune again when it is idle."
        )
    elif noises and median(noises) > NOISY:
        found.append(f"The machine was noisy: gains under {median(noises):.0%} could not be told from chance.")
    if failed := len(search["candidates"]) - len(timed):
        found.append(f"{failed} candidates failed and were skipped; the record says how.")
    if search["untried"]:
        found.append(f"{search['untried']} candidates did not fit in the budget; make tune BUDGET=900 tries more.")
    return found
