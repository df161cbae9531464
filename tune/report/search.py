"""The candidates, the winners and the noise."""

from gen.settings import SETTINGS

from .charts import Axis, Series, gallery, line_chart
from .facts import PRECISION_NAMES, Record, confirmed_gains, gain_sentence, timed_candidates
from .markup import Html, paragraph, section, table, tag


def percent(fraction: float | None, sign: str = "") -> str:
    return "" if fraction is None else f"{fraction:{sign}.1%}"


def candidate_chart(record: Record) -> Html:
    rows = [row for row in timed_candidates(record) if row["stage"] != "confirmation"]

    def gains(verdict: str) -> list[tuple[float, float]]:
        return [(i, 100 * row["gain"]) for i, row in enumerate(rows, 1) if row["verdict"] == verdict]

    series = [
        Series(v, gains(v), style, joined=False) for v, style in (("faster", 0), ("no different", 5), ("slower", 1))
    ]
    return line_chart("Each candidate against the best so far", Axis("candidate, in order"), Axis("gain, %"), series)


def noise_chart(record: Record) -> Html:
    points = [(i, 100 * row["noise"]) for i, row in enumerate(timed_candidates(record), 1) if row["noise"]]
    series = [Series("noise", points, 2, joined=False)]
    return line_chart("The gain a candidate had to exceed", Axis("candidate, in order"), Axis("noise, %", 10), series)


def candidate_table(record: Record) -> Html:
    rows = (
        (
            ", ".join(f"{name} {value}" for name, value in row["changes"].items()),
            *(row[key] for key in ("precision", "stage", "workload")),
            row["verdict"] + {None: "", True: ", kept", False: ", thrown away"}[row.get("kept")],
            percent(row.get("gain"), "+"),
            percent(row.get("noise")),
        )
        for row in record["search"]["candidates"]
    )
    return table(("Change", "Precision", "Stage", "Timed on", "Verdict", "Gain", "Noise"), rows)


def winner_table(record: Record) -> Html:
    winners, retired = record["winners"], record["retired"] if record["version"] == 1 else {"d": {}}
    rows = [(f"{name}: {s.meaning}", *(winners[p][name] for p in PRECISION_NAMES)) for name, s in SETTINGS.items()]
    rows += [(f"{name}: no longer applies", *(retired[p].get(name) for p in PRECISION_NAMES)) for name in retired["d"]]
    return table(("Setting", *PRECISION_NAMES), rows)


def search(record: Record) -> Html:
    found = record["search"]
    gains = {letter: confirmed_gains(record, letter) for letter in PRECISION_NAMES}
    families = sorted({family for each in gains.values() for family in each})
    gain_rows = ((f, *(percent(gains[p].get(f), "+") for p in PRECISION_NAMES)) for f in families)
    return section(
        "The search",
        paragraph(
            f"It took {found['seconds']:g} s, of {found['budget_seconds']:g} allowed. In {len(found['candidates'])} "
            "trials of settings, each candidate was checked, then timed in turn with the best so far. One whose gain "
            "exceeded the noise then had to hold it on shapes that the search had not used."
        ),
        tag("ul", *(tag("li", f"{name}: {gain_sentence(record, p)}") for p, name in PRECISION_NAMES.items())),
        table(("Gain over the defaults", *PRECISION_NAMES), gain_rows) if families else "",
        gallery(candidate_chart(record), noise_chart(record)),
        tag("details", tag("summary", "The winning settings"), winner_table(record)),
        tag("details", tag("summary", "Every candidate"), candidate_table(record)),
    )
