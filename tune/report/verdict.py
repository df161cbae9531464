"""What a reader wants first: how we stand against the fastest rival, what the tune gained, and where we lose."""

from collections import Counter
from itertools import pairwise
from statistics import geometric_mean

from gen.record import profiled_calls

from .facts import (
    PRECISION_NAMES,
    ROUTINE_NAMES,
    Record,
    gain_sentence,
    headlines,
    kmeans_sentence,
    leads,
    own_curve,
    profile_sentence,
    regret_sentence,
    warnings,
)
from .markup import Html, paragraph, section, table, tag

DIP = 0.8
ADD_A_RIVAL = "Install one (apt-get install libopenblas0), or name it with RIVALS='NAME=FILE', and tune again."


def standing(record: Record) -> str:
    found = [lead for routine in ROUTINE_NAMES for lead in leads(record, routine).values()]
    if not found:
        return f"No other BLAS was found to compare with. {ADD_A_RIVAL}"
    mean, names = geometric_mean(ratio for ratio, _ in found), Counter(name for _, name in found)
    if set(names) == {"reference"}:
        return f"Attune is {mean:.1f}x as fast as the reference BLAS, which is no real rival. {ADD_A_RIVAL}"
    usual = names.most_common(1)[0][0]
    return f"Attune is {mean:.2f}x as fast as the fastest rival here, mostly {usual}, over {len(found)} timings."


def losses(record: Record) -> str:
    found = sorted(
        (ratio, routine, n, rival) for routine in ROUTINE_NAMES for n, (ratio, rival) in leads(record, routine).items()
    )
    lost = [f"{routine} at n={n} ({ratio:.2f}x {rival})" for ratio, routine, n, rival in found if ratio < 0.98]
    return f"It loses on {', '.join(lost)}." if lost else "It loses none of those by more than 2%." * bool(found)


def dips(record: Record) -> str:
    found = [
        f"{routine} at n={n} ({speed / before:.0%} of its speed at {smaller})"
        for routine in ROUTINE_NAMES
        for (smaller, before), (n, speed) in pairwise(sorted(own_curve(record, routine).items()))
        if speed < DIP * before
    ]
    return bool(found) * f"Our own speed dips for {', '.join(found)}. Noise can do that; attune bench will tell."


def profile_table(record: Record) -> Html | str:
    rows = [
        (row["call"], row["count"], "kernel" if row["kernel"] else "plan" * ("class" in row), f"{1 + row['gain']:.2f}x")
        for row in profiled_calls(record)
    ]
    return table(("Hot call", "Calls", "It got", "Speed"), rows) if rows else ""


def verdict(record: Record) -> Html:
    rows = [
        (
            ROUTINE_NAMES[line.routine],
            line.n,
            f"{line.gflops:.1f}",
            f"{line.share_of_peak:.0%}",
            *(f"{gain:.2f}x" if gain else "" for gain in line.gains),
        )
        for line in headlines(record)
    ]
    gained = f"The tune's gain in {PRECISION_NAMES['d']} precision: {gain_sentence(record, 'd')}."
    points = [standing(record), losses(record), gained, regret_sentence(record), dips(record)] * record["search"]["ran"]
    against = (f"Against the fastest rival, n={n}" for n in (30, 500))
    return section(
        "The verdict",
        tag("ul", *(tag("li", point) for point in (*points, profile_sentence(record)) if point)),
        *(tag("p", warning, class_="warning") for warning in warnings(record)),
        table(("One core", "n", "GFLOP/s", "Share of peak", *against), rows) if rows else "",
        profile_table(record),
        paragraph(kmeans_sentence(record)),
    )
