"""The candidates, the winners and the noise."""

from gen.settings import NEVER, SETTINGS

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
            *(row[key] for key in ("precision", "stage", "workload", "verdict")),
            percent(row.get("gain"), "+"),
            percent(row.get("noise")),
        )
        for row in record["search"]["candidates"]
    )
    return table(("Change", "Precision", "Stage", "Timed on", "Verdict", "Gain", "Noise"), rows)


def winner_table(record: Record) -> Html:
    def cell(name: str, letter: str) -> object:
        value = record["winners"][letter][name]
        return "never" if value == NEVER == SETTINGS[name].most else value

    rows = ((f"{name}: {s.meaning}", *(cell(name, p) for p in PRECISION_NAMES)) for name, s in SETTINGS.items())
    return table(("Setting", *PRECISION_NAMES), rows)


def search(record: Record) -> Html:
    found = record["search"]
    gains = {letter: confirmed_gains(record, letter) for letter in PRECISION_NAMES}
    workloads = list({workload: None for each in gains.values() for workload in each})
    gain_rows = ((w, *(percent(gains[p].get(w, 0), "+") for p in PRECISION_NAMES)) for w in workloads)
    return section(
        "The search",
        paragraph(
            f"{len(found['candidates'])} trials ran in {found['seconds']:g} s, of {found['budget_seconds']:g} allowed. "
            "Each candidate was checked, then timed in turn with the best so far, and kept only if its gain exceeded "
            "the noise. The winners then had to beat the defaults on shapes that the search had not used."
        ),
        tag("ul", *(tag("li", f"{name}: {gain_sentence(record, p)}") for p, name in PRECISION_NAMES.items())),
        table(("Gain over the defaults", *PRECISION_NAMES), gain_rows) if workloads else "",
        gallery(candidate_chart(record), noise_chart(record)),
        tag("details", tag("summary", "The winning settings"), winner_table(record)),
        tag("details", tag("summary", "Every candidate"), candidate_table(record)),
    )
