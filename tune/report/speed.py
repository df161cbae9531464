"""The verdict, and speed against size."""

from __future__ import annotations

from .charts import Axis, Rule, Series, gallery, line_chart
from .facts import Record, headlines, warnings
from .markup import Html, paragraph, section, table, tag


def verdict(record: Record) -> Html:
    rows = [
        (line.routine, line.n, f"{line.gflops:.1f}", f"{line.share_of_peak:.0%}", f"{line.gain:+.1%}")
        for line in headlines(record)
    ]
    return section(
        "The verdict",
        *(tag("p", warning, class_="warning") for warning in warnings(record)),
        table(("Routine", "n", "GFLOP/s", "Share of peak", "Gain over the defaults"), rows) if rows else "",
    )


def against_size(record: Record) -> Html:
    def chart(routine: str) -> Html:
        rows = [row for row in record["speeds"] if row["routine"] == routine]
        series = [
            Series("tuned", [(row["n"], row["gflops"]) for row in rows], 0),
            Series("defaults", [(row["n"], row["default_gflops"]) for row in rows], 1),
        ]
        peak = Rule("peak", record["peak_gflops"][routine[0]])
        return line_chart(routine, Axis("order n", 10), Axis("GFLOP/s"), series, [peak])

    return section(
        "Speed against size",
        paragraph("Square operands on one core. Each point is the best of several calls."),
        gallery(*(chart(line.routine) for line in headlines(record))),
    )
