"""The conclusions that the report and the summary share."""

from collections import defaultdict
from statistics import geometric_mean, mean, median
from typing import Any, NamedTuple

from gen.record import migration_note, profiled_calls

Record = dict[str, Any]

PRECISION_NAMES = {"d": "double", "s": "single", "z": "double complex", "c": "single complex"}
FAILURES = ("did not compile", "crashed", "hung", "wrong answer")
BUSY_SHARE = 0.85
NOISY = 0.03


OURS = "Attune"
ROUTINE_NAMES = {
    "dgemm": "GEMM",
    "dtrsm": "TRSM",
    "dsyrk": "SYRK",
    "dpotrf": "Cholesky",
    "dgetrf": "LU",
    "dgeqrf": "QR",
    "dsyevd": "Eigenvalues",
    "dgesdd": "SVD",
}


class Headline(NamedTuple):
    routine: str
    n: int
    gflops: float
    share_of_peak: float
    gains: list[float | None]  # over the fastest rival, at n = 30 and 500


def speeds(record: Record, study: str, routine: str) -> list[Record]:
    return [row for row in record["speeds"] if (row["study"], row["routine"]) == (study, routine)]


def own_curve(record: Record, routine: str) -> dict[int, float]:
    return {row["n"]: row["gflops"] for row in speeds(record, "size", routine) if row["version"] == OURS}


def leads(record: Record, routine: str) -> dict[int, tuple[float, str]]:
    """At each order, our speed over the fastest rival's, and which rival that is."""
    own, others = own_curve(record, routine), (r for r in speeds(record, "size", routine) if r["version"] != OURS)
    fastest = {row["n"]: row for row in sorted(others, key=lambda row: float(row["gflops"]))}
    return {n: (own[n] / row["gflops"], row["version"]) for n, row in fastest.items() if n in own}


def peak(record: Record) -> float:
    """In double precision. On a machine whose clock varies, a product may have run faster than any probe."""
    return float(
        max(
            record["peak_gflops"]["d"],
            record["probes"]["rates"]["d"]["peak_gflops"],
            *own_curve(record, "dgemm").values(),
        )
    )


def headlines(record: Record) -> list[Headline]:
    """Each routine in double precision, at the largest size that was timed."""
    lines = []
    for routine in ROUTINE_NAMES:
        own, ahead = own_curve(record, routine), leads(record, routine)
        gains = [ahead[n][0] if n in ahead else None for n in (30, 500)]
        lines += [Headline(routine, n, own[n], own[n] / peak(record), gains) for n in sorted(own)[-1:]]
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
    """Gain over the untuned library for each family of calls, on shapes that the search did not use."""
    ratios = defaultdict(list)
    for row in record["fresh"]:
        if row["precision"] == letter:
            ratios[row["family"]].append(1 + row["gain"])
    return {family: geometric_mean(each) - 1 for family, each in ratios.items()}


def kept_anything(record: Record, letter: str) -> bool:
    settings = any(row.get("kept") for row in record["search"]["candidates"] if row["precision"] == letter)
    return settings or bool(record["plans"][letter]) or record["search"]["fit_error"].get(letter) is not None


def profile_sentence(record: Record) -> str:
    if not (calls := profiled_calls(record)):
        return ""
    before = max(record["profile"]["library_seconds"], 1e-9)
    after = before - sum(row["seconds"] * row["gain"] / (1 + row["gain"]) for row in calls)
    kernels, plans = (sum(bool(row.get(key)) for row in calls) for key in ("kernel", "class"))
    if not kernels + plans:
        return "For the profile, nothing beat the general tune."
    return (
        f"For the profile: {kernels} fixed-shape kernels and {plans} plans. "
        f"Its time in the library should fall to {after / before:.0%}."
    )


def gain_sentence(record: Record, letter: str) -> str:
    gains = confirmed_gains(record, letter)
    if not gains:
        return "the defaults stay" if record["version"] == 1 else "there was no time to measure it"
    if record["version"] > 1 and not kept_anything(record, letter):
        return "nothing beat the model's choices"
    best = max(gains, key=lambda family: gains[family])
    average = geometric_mean(1 + row["gain"] for row in record["fresh"] if row["precision"] == letter) - 1
    if abs(average) < 0.0005:
        return "too little to measure"
    return f"{average:+.1%} on average, {gains[best]:+.1%} on {best} calls"


def regret_sentence(record: Record) -> str:
    rows = [row for row in record["fresh"] if "regret" in row]
    if not rows:
        return ""
    before, after = ([row[key] for row in rows] for key in ("regret_before", "regret"))
    return (
        f"Regret on {len(rows)} fresh shapes: {mean(after):.3f} on average and {max(after):.2f} at worst; "
        f"before the tune, {mean(before):.3f} and {max(before):.2f}."
    )


def class_count(record: Record, outcome: str) -> int:
    return sum(row[outcome] for row in record["search"]["classes"])


def warnings(record: Record) -> list[str]:
    search, timed = record["search"], timed_candidates(record)
    if not search["ran"]:
        return [
            f"The budget of {search['budget_seconds']:g} s left no time after the build, "
            "so the library has the model's defaults."
        ]
    found = [note] if (note := migration_note(record)) else []
    shares = [row["cpu_share"] for row in timed]
    noises = [row["noise"] for row in timed if row["noise"] is not None and row["rounds"] > 2]
    if (busy := sum(share < BUSY_SHARE for share in shares)) > len(shares) / 5:
        found.append(
            f"The machine was noisy: other programs took the core during {busy} of {len(shares)} trials. "
            "Only clear gains were kept, and the speeds shown may be low. Tune again when it is idle."
        )
    elif noises and median(noises) > NOISY:
        found.append(f"The machine was noisy: gains under {median(noises):.0%} could not be told from chance.")
    if failed := len(search["candidates"]) - len(timed) + class_count(record, "failed"):
        found.append(f"{failed} candidates failed and were skipped; the record says how.")
    if left := class_count(record, "not_visited"):
        found.append(f"{left} classes of shapes did not fit in the budget, and keep the model's plans.")
    if search["untried"]:
        found.append(f"{search['untried']} candidates did not fit in the budget; make tune BUDGET=900 tries more.")
    return found
