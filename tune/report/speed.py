"""Speed against size, and the ladder."""

from .charts import Axis, Rule, Series, bar_chart, gallery, line_chart
from .facts import OURS, ROUTINE_NAMES, Record, peak, speeds
from .markup import Html, paragraph, section


def against_size(record: Record) -> Html:
    styles = {name: style for style, name in enumerate([OURS, *(rival["name"] for rival in record["rivals"])])}
    roof = [Rule("peak", peak(record))]
    timed = [routine for routine in ROUTINE_NAMES if speeds(record, "size", routine)]

    def by_library(study: str, key: str, routine: str) -> list[Series]:
        found = speeds(record, study, routine)
        return [Series(v, [(r[key], r["gflops"]) for r in found if r["version"] == v], s) for v, s in styles.items()]

    def curves(routine: str) -> Html:
        series = by_library("size", "n", routine)
        return line_chart(ROUTINE_NAMES[routine], Axis("order n", 10), Axis("GFLOP/s"), series, roof)

    def scaling(routine: str) -> Html:
        series = by_library("threads", "threads", routine)
        return line_chart(f"{ROUTINE_NAMES[routine]} on more threads", Axis("threads", 2), Axis("GFLOP/s"), series)

    def bars(routine: str) -> Html:
        found = [row for row in speeds(record, "size", routine) if row["n"] == 500]
        return bar_chart(
            f"{ROUTINE_NAMES[routine]}, n=500", [(r["version"], r["gflops"], styles[r["version"]]) for r in found]
        )

    def ours(study: str, key: str, routines: list[str]) -> list[Series]:
        found = ([r for r in speeds(record, study, routine) if r["version"] == OURS] for routine in routines)
        return [Series(routines[s], [(r[key], r["gflops"]) for r in rows], s) for s, rows in enumerate(found)]

    precisions = ours("size", "n", ["dgemm", "sgemm", "zgemm", "cgemm"])
    return section(
        "Speed against size",
        paragraph(
            "Square operands on one core, and the best of several calls. A slow library stops at a smaller size. "
            "Eigenvalues and the SVD include their vectors, at a nominal 14/3 and 12 n^3 flops."
        ),
        gallery(
            *map(curves, timed),
            line_chart("GEMM in each precision", Axis("order n", 10), Axis("GFLOP/s"), precisions),
        ),
        gallery(*map(bars, timed)),
        paragraph("The order is 1500 on one thread; report.csv has the others."),
        gallery(*map(scaling, ("dgemm", "dpotrf", "dgetrf"))),
    )


def ladder(record: Record) -> Html:
    def bars(routine: str, title: str) -> Html:
        return bar_chart(title, [(row["version"], row["gflops"], 0) for row in speeds(record, "ladder", routine)])

    return section(
        "The ladder",
        paragraph(
            "The same product at n=500, in double precision. The first six are the plain triple loop, named by its "
            "order from the outermost; with i innermost it walks down columns, and the compiler can use vectors. "
            "Register tiles make the largest step. The unblocked factorisations work a column at a time, as LINPACK "
            "does, on Attune's own level 1."
        ),
        gallery(bars("dgemm", "GEMM, rung by rung"), bars("dgetrf", "LU"), bars("dpotrf", "Cholesky")),
    )
