"""The roofline, and the memory model against the measurement."""

from math import sqrt

from gen.settings import model_block

from .charts import Axis, Rule, Series, gallery, line_chart
from .facts import OURS, Record, level_names, peak, speeds
from .markup import Html, paragraph, section, size, table

WORD = 8


def roofline(record: Record) -> Html:
    rate, top = record["probes"]["rates"]["d"], peak(record)
    large = [row for row in speeds(record, "size", "dgemm") if row["version"] == OURS][-1:]
    marks: dict[str, list[tuple[float, float]]] = {
        "level 1: daxpy": [(2 / 3, row["gflops"]) for row in speeds(record, "roofline", "daxpy")],
        "level 2: dgemv": [(2, row["gflops"]) for row in speeds(record, "roofline", "dgemv")],
        "level 3: dgemm": [(row["n"] / 2, row["gflops"]) for row in large],
    }
    # The probe reads one stream, and a routine that reads several may get more from memory.
    streamed = [gflops / intensity for points in marks.values() for intensity, gflops in points]
    ridge = top / max(rate["peak_gflops"] / rate["tmem_over_tflop"], *streamed, 1e-9)
    roof = Series("roof", [(0.25, top * min(1, 0.25 / ridge)), (ridge, top), (2000, top)], 5, marked=False)
    series = [roof, *(Series(name, points, style, joined=False) for style, (name, points) in enumerate(marks.items()))]
    return line_chart(
        "Roofline, in double precision", Axis("flops for each word moved", 10), Axis("GFLOP/s", 10), series
    )


def predicted(rate: Record, block: float) -> float:
    return float(rate["peak_gflops"] / (1 + rate["tmem_over_tflop"] / block))


def model(record: Record) -> Html:
    probes, measured = record["probes"], {row["block"]: row["gflops"] for row in speeds(record, "model", "dgemm")}
    rate = probes["rates"]["d"]
    ratio = rate["tmem_over_tflop"]
    caches = {
        name: level["bytes"]
        for name, level in zip(level_names(probes), probes["levels"], strict=False)
        if level["bytes"]
    }
    blocks = {name: max(1, model_block(count, WORD)) for name, count in caches.items()}
    rows = [
        (
            name,
            size(caches[name]),
            b,
            f"{1 / b:.2g}",
            f"{1 / sqrt(8 * caches[name] / WORD) / 2:.2g}",
            f"{predicted(rate, b):.0f}",
        )
        for name, b in blocks.items()
    ]
    curve = [(2 ** (step / 2), predicted(rate, 2 ** (step / 2))) for step in range(4, 17)]
    series = [Series("measured", list(measured.items()), 0), Series("predicted", curve, 1, marked=False)]
    rules = [
        Rule("peak", rate["peak_gflops"]),
        *(Rule(f"fits {name}", b, True) for name, b in blocks.items() if b <= 256),
    ]
    errors = {block: gflops / predicted(rate, block) for block, gflops in measured.items()}
    extremes = [pick(errors, key=errors.__getitem__) for pick in (min, max) if errors]
    return section(
        "The model against the measurement",
        paragraph(
            "With q words moved for each flop, speed is peak / (1 + q tmem/tflop). A product blocked at b moves about "
            "2n³/b words for its 2n³ flops, so q is about 1/b, and three blocks must fit a cache of M words: 3b² ≤ M. "
            f"Here tmem/tflop is {ratio:.1f}, so half of peak needs b = {ratio:.0f}, and a cache of "
            f"{size(3 * ratio**2 * WORD)}. By Hong and Kung's bound no order of the loops moves fewer than about "
            "n³/√(8M) words, so blocking is within a constant factor of the best."
        ),
        table(("Cache", "Size", "Largest b", "q", "Least q, by Hong and Kung", "Predicted GFLOP/s"), rows),
        gallery(line_chart("Speed against block size", Axis("block size b", 2), Axis("GFLOP/s"), series, rules)),
        paragraph(
            "The measurement is a 256 by 3000 by 3000 product in square blocks, each multiplied by the library. ",
            *(f"At b = {block} it runs at {errors[block]:.0%} of the prediction. " for block in extremes),
            "The model can fail either way. It charges nothing for starting a block, nor for waiting on short "
            "pieces of many columns, which no prefetcher follows. And it adds the time for memory to that for "
            "arithmetic, knowing one cache, where a core overlaps the two and keeps A in another.",
        ),
    )
