"""Inline SVG charts. Series differ in marker and dash as well as in colour."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .markup import Html, join, tag

WIDTH, HEIGHT = 420, 270
LEFT, RIGHT, TOP, BOTTOM = 52.0, 404.0, 14.0, 226.0
MARKERS = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 7h-8z",
    "m0-4l4 4l-4 4l-4-4z",
    "m0 4l4-7h-8z",
    "m-3-3l6 6m0-6l-6 6",
    "m-4 0h8m-4-4v8",
    "m-3-4l7 4l-7 4z",
)


def short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


class Axis(NamedTuple):
    label: str
    base: int = 0  # of a logarithmic axis
    spell: Callable[[float], str] = short


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]
    style: int
    joined: bool = True
    marked: bool = True


class Rule(NamedTuple):
    """A labelled line right across the plot."""

    label: str
    value: float
    upright: bool = False


class Scale:
    def __init__(self, axis: Axis, values: Sequence[float], start: float, end: float) -> None:
        self.axis, self.start, self.end = axis, start, end
        if axis.base:
            self.low, self.high = self.warp(min(values) / 1.15), self.warp(max(values) * 1.15)
            powers = range(math.ceil(self.low), math.floor(self.high) + 1)
            self.ticks = [float(axis.base**power) for power in powers[:: 1 + len(powers) // 6]]
            if len(self.ticks) < 2:
                self.ticks = sorted({min(values), max(values)})
            return
        low, high = min(0, *values), max(1e-9, *values) * 1.04
        decade = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(decade * m for m in (1, 2, 5, 10) if (high - low) / (decade * m) <= 6)
        self.ticks = [step * i for i in range(math.floor(low / step), math.ceil(high / step) + 1)]
        self.low, self.high = self.ticks[0], self.ticks[-1]

    def warp(self, value: float) -> float:
        return math.log(value, self.axis.base) if self.axis.base else value

    def __call__(self, value: float) -> float:
        return self.start + (self.end - self.start) * (self.warp(value) - self.low) / (self.high - self.low)


def text(words: str, x: float, y: float, anchor: str = "middle", **attributes: object) -> Html:
    return tag("text", words, x=x, y=y, text_anchor=anchor, **attributes)


def path(commands: str, kind: str) -> Html:
    return tag("path", d=commands, class_=kind)


def frame(x: Scale, y: Scale) -> list[Html]:
    parts = [text(x.axis.label, (LEFT + RIGHT) / 2, BOTTOM + 36)]
    parts.append(text(y.axis.label, -(TOP + BOTTOM) / 2, 12.0, transform="rotate(-90)"))
    for tick in x.ticks:
        parts += [path(f"M{x(tick):.1f} {BOTTOM}v4", "axis"), text(x.axis.spell(tick), x(tick), BOTTOM + 17)]
    for tick in y.ticks:
        parts += [
            path(f"M{LEFT} {y(tick):.1f}H{RIGHT}", "grid"),
            text(y.axis.spell(tick), LEFT - 5, y(tick) + 4, "end"),
        ]
    return [*parts, path(f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}", "axis")]


def draw_rule(rule: Rule, x: Scale, y: Scale) -> Html:
    if rule.upright:
        at = x(rule.value)
        label = text(rule.label, -TOP, at - 3, "end", transform="rotate(-90)", class_="note")
        return join([path(f"M{at:.1f} {TOP}V{BOTTOM}", "rule"), label])
    at = y(rule.value)
    return join([path(f"M{LEFT} {at:.1f}H{RIGHT}", "rule"), text(rule.label, LEFT + 4, at - 4, "start", class_="note")])


def draw_series(series: Series, places: Sequence[tuple[float, float]]) -> Html:
    spots = [f"{x:.1f} {y:.1f}" for x, y in places]
    line = path("M" + "L".join(spots), "line") if series.joined else ""
    marks = path("".join(f"M{spot}{MARKERS[series.style % len(MARKERS)]}" for spot in spots), "marks")
    return tag("g", line, marks if series.marked else "", class_=f"s{series.style % len(MARKERS)}")


def legend(series: Sequence[Series]) -> Html:
    def key(one: Series) -> Html:
        line = draw_series(one._replace(marked=False), [(0, 6), (28, 6)])
        return tag("svg", line, draw_series(one, [(14, 6)]), viewBox="0 0 28 12", aria_hidden="true")

    return tag("ul", *(tag("li", key(one), one.name) for one in series), class_="legend")


def figure(title: str, height: float, parts: Sequence[Html], below: Html | str = "") -> Html:
    picture = tag("svg", *parts, viewBox=f"0 0 {WIDTH} {height}", role="img", aria_label=title, class_="chart")
    return Html(tag("figure", tag("figcaption", title), picture, below) + "\n")


def line_chart(title: str, across: Axis, up: Axis, series: Sequence[Series], rules: Sequence[Rule] = ()) -> Html:
    series = [one for one in series if one.points]
    if not series:
        return Html("")
    points = [point for one in series for point in one.points]
    x = Scale(across, [p[0] for p in points] + [r.value for r in rules if r.upright], LEFT, RIGHT)
    y = Scale(up, [p[1] for p in points] + [r.value for r in rules if not r.upright], BOTTOM, TOP)
    parts = [*frame(x, y), *(draw_rule(rule, x, y) for rule in rules)]
    parts += [draw_series(one, [(x(a), y(b)) for a, b in sorted(one.points)]) for one in reversed(series)]
    return figure(title, HEIGHT, parts, legend(series) if len(series) > 1 else "")


def bar_chart(title: str, bars: Sequence[tuple[str, float, int]]) -> Html:
    """Each bar is a name, GFLOP/s and a style."""
    if not bars:
        return Html("")
    start, row = 112.0, 22.0
    x, bottom = Scale(Axis("GFLOP/s"), [value for _, value, _ in bars], start, RIGHT - 30), row * len(bars) + 6
    parts = [path(f"M{start} 2V{bottom}", "axis"), text("GFLOP/s", (start + RIGHT) / 2, bottom + 14)]
    for number, (name, value, style) in enumerate(bars):
        top = 4 + row * number
        bar = tag("rect", x=start, y=top, width=x(value) - start, height=row - 6, class_=f"bar s{style % len(MARKERS)}")
        parts += [text(name[:16], start - 6, top + 12, "end"), bar, text(short(value), x(value) + 5, top + 12, "start")]
    return figure(title, bottom + 22, parts)


def gallery(*figures: Html) -> Html:
    return tag("div", *figures, class_="gallery")
