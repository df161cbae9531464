"""What the probes measured, beside what the machine declares."""

from .charts import Axis, Rule, Series, gallery, line_chart, short
from .facts import PRECISION_NAMES, Record, level_names
from .markup import Html, paragraph, section, size, table
from .model import roofline


def hierarchy(record: Record) -> Html:
    probes = record["probes"]
    declared = {f"L{cache['level']}": cache["bytes"] for cache in probes["declared"].get("caches", [])}
    levels = dict(zip(level_names(probes), probes["levels"], strict=False))
    rules = [Rule(f"{name} measured", level["bytes"], True) for name, level in levels.items() if level["bytes"]]

    def curve(title: str, key: str, up: Axis) -> Html:
        points = [(point["bytes"], point[key]) for point in probes["curve"]]
        marks = [(count, min(points, key=lambda point: float(abs(point[0] - count)))[1]) for count in declared.values()]
        series = [Series("measured", points, 0, marked=False), Series("declared cache sizes", marks, 1, joined=False)]
        return line_chart(title, Axis("working set", 2, size), up, series, rules)

    rows = [
        (
            name,
            size(level["bytes"]) if level["bytes"] else "",
            size(declared[name]) if name in declared else "",
            short(level["latency_ns"]),
            short(level["read_gb_per_s"]),
        )
        for name, level in levels.items()
    ]
    rows[-1:-1] = [(name, "not seen", size(count), "", "") for name, count in declared.items() if name not in levels]
    return Html(
        gallery(
            curve("Latency of a dependent load", "latency_ns", Axis("nanoseconds", 10)),
            curve("Read bandwidth of one core", "read_gb_per_s", Axis("GB/s")),
            roofline(record),
        )
        + table(("Level", "Measured", "Declared", "Latency, ns", "Read, GB/s"), rows)
    )


def counters(probes: Record) -> Html:
    if reason := probes["counters"].get("unavailable"):
        return paragraph(f"There are no hardware counts. {reason}.")
    rows = {
        f"one load from {name}": level["per_load"]
        for name, level in zip(level_names(probes), probes["levels"], strict=False)
    }
    rows["one ns at peak"] = probes["counters"]["per_ns_at_peak"]
    events = list({event: None for counts in rows.values() for event in counts})
    return table(
        ("PAPI's count for", *(event.replace("_", " ") for event in events)),
        ((name, *(short(counts[e]) if e in counts else "" for e in events)) for name, counts in rows.items()),
    )


def cores(declared: Record) -> str:
    if reason := declared.get("unavailable"):
        return f"Cores and declared caches are unknown: {reason}."
    kinds = declared["core_kinds"]
    mix = f", of {len(kinds)} kinds; the probes ran on the fastest" if len(kinds) > 1 else ""
    return f"hwloc declares {declared['cores']} cores with {declared['hardware_threads']} hardware threads{mix}."


def machine(record: Record) -> Html:
    probes = record["probes"]
    line = f"{probes['line_bytes']} bytes" if probes["line_bytes"] else "of a size that the probe could not see"
    rates = [
        (name, *(short(probes["rates"][p][key]) for key in ("peak_gflops", "tflop_ns", "tmem_ns", "tmem_over_tflop")))
        for p, name in PRECISION_NAMES.items()
    ]
    return section(
        "The machine",
        paragraph(
            f"{cores(probes['declared'])} Cache lines are {line}. "
            f"The usable instruction sets are {', '.join(probes['instruction_sets'])}."
        ),
        hierarchy(record),
        paragraph("tflop is the time for one flop at peak, and tmem the time to stream one word from memory."),
        table(("Precision", "Peak, GFLOP/s", "tflop, ns", "tmem, ns", "tmem/tflop"), rates),
        counters(probes),
    )
