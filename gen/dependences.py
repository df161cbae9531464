"""Finds the dependences of a loop nest with affine subscripts, and from them what may be done to its loops."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from math import gcd
from typing import NamedTuple

Affine = dict[str, int]  # a coefficient for each name; the constant has the name "1"


class Statement(NamedTuple):
    text: str  # as in "c[i][j] += a[i][k] * b[k][j]"; one with += or -= is a reduction
    when: tuple[str, ...] = ()  # affine expressions that must be at least 0

    def references(self) -> list[tuple[str, list[str]]]:
        """The first is written. A compound assignment reads it too."""
        found = [(m[1], m[2][1:-1].split("][")) for m in re.finditer(r"(\w+)((?:\[[^][]*\])+)", self.text)]
        return found[:1] * (" = " not in self.text) + found


class Nest(NamedTuple):
    loops: dict[str, str]  # each index runs from 0 to below its size; the outermost is first
    statements: tuple[Statement, ...]
    domain: tuple[str, ...] = ()  # as Statement.when, for all statements


class Dependence(NamedTuple):
    kind: str  # flow, anti or output
    array: str
    source: int
    sink: int
    direction: tuple[int, ...]  # for each loop, the sign of the sink's index less the source's
    reduction: bool

    def describe(self, nest: Nest) -> str:
        signs = ", ".join(f"{index} {'=<>'[sign]}" for index, sign in zip(nest.loops, self.direction, strict=False))
        first, second = (nest.statements[number].text for number in (self.source, self.sink))
        return f"the {self.kind} dependence on {self.array} from '{first}' to '{second}', with direction ({signs})"


def affine(text: str, primed: Sequence[str] = ()) -> Affine | None:
    """None if it is not affine. The `primed` names are those of the second of two iterations."""
    terms: Counter[str] = Counter()
    for sign, term in re.findall(r"([+-]?)([^+-]+)", text.replace(" ", "")):
        if not (match := re.fullmatch(r"(\d+)|(?:(\d+)\*)?([a-z]\w*)", term)):
            return None
        name = match[3] or "1"
        terms[name + "'" * (name in primed)] += int(sign + (match[1] or match[2] or "1"))
    return dict(terms)


def combine(x: int, a: Affine, y: int, b: Affine) -> Affine:
    return {name: value for name in {*a, *b} if (value := x * a.get(name, 0) + y * b.get(name, 0))}


def tightened(row: Affine) -> tuple[tuple[str, int], ...]:
    """Dividing by the common factor, and rounding the constant down, keeps every integer solution."""
    factor = reduce(gcd, (value for name, value in row.items() if name != "1"), 0) or 1
    return tuple(sorted((name, value // factor) for name, value in row.items()))


def may_hold(rows: list[Affine]) -> bool:
    """Fourier-Motzkin elimination. False only if no integers make every row at least 0."""
    while True:
        rows = [dict(row) for row in set(map(tightened, rows))]
        if not (names := {name for row in rows for name, value in row.items() if value} - {"1"}):
            return all(row.get("1", 0) >= 0 for row in rows)
        name = min(names)
        above, below = ([row for row in rows if sign * row.get(name, 0) > 0] for sign in (1, -1))
        rows = [row for row in rows if not row.get(name)] + [
            combine(-b[name], a, a[name], b) for a in above for b in below
        ]


def bounds(nest: Nest, statement: Statement, primed: Sequence[str]) -> list[Affine]:
    box = [text for index, size in nest.loops.items() for text in (index, f"{size} - 1 - {index}")]
    return [row for text in (*box, *nest.domain, *statement.when) if (row := affine(text, primed)) is not None]


def directions(nest: Nest, source: int, sink: int, first: list[str], second: list[str]) -> Iterator[tuple[int, ...]]:
    """A subscript that is not affine rules nothing out."""
    indices = list(nest.loops)
    rows = bounds(nest, nest.statements[source], ()) + bounds(nest, nest.statements[sink], indices)
    for a, b in zip((affine(text) for text in first), (affine(text, indices) for text in second), strict=False):
        if a is not None and b is not None:
            rows += [combine(1, a, -1, b), combine(-1, a, 1, b)]
    for direction in product((0, 1, -1), repeat=len(indices)):
        if (*direction, sink - source) <= (0,) * (len(indices) + 1):
            continue
        steps = [
            (index, s, -abs(sign))
            for index, sign in zip(indices, direction, strict=False)
            for s in ([sign] if sign else [1, -1])
        ]
        if may_hold(rows + [{index + "'": s, index: -s, "1": least} for index, s, least in steps]):
            yield direction


def dependences(nest: Nest) -> list[Dependence]:
    found = []
    accesses = [(s, r == 0, *ref) for s, one in enumerate(nest.statements) for r, ref in enumerate(one.references())]
    for (source, writes, array, first), (sink, rewrites, other, second) in product(accesses, repeat=2):
        if array != other or not (writes or rewrites):
            continue
        statement, kind = nest.statements[source], "anti" if not writes else "output" if rewrites else "flow"
        own = statement.references()[0]
        summed = bool(re.search("[+-]=", statement.text)) and statement.references().count(own) == 2
        reduction = summed and source == sink and own == (array, first) == (array, second)
        found += [
            Dependence(kind, array, source, sink, d, reduction) for d in directions(nest, source, sink, first, second)
        ]
    return sorted(set(found), key=lambda d: (d.kind != "flow", d))


def as_ordered(nest: Nest, dependence: Dependence, order: Sequence[str]) -> tuple[int, ...]:
    """An order names every index, the outermost first; "-i" runs i backwards."""
    signs = dict(zip(nest.loops, dependence.direction, strict=False))
    return tuple(-signs[loop[1:]] if loop[0] == "-" else signs[loop] for loop in order)


def forbids_order(nest: Nest, order: Sequence[str]) -> Dependence | None:
    """The terms of a reduction may be taken in any order."""
    backwards = (d for d in dependences(nest) if not d.reduction and as_ordered(nest, d, order) < (0,) * len(order))
    return next(backwards, None)


def forbids_blocking(nest: Nest) -> Dependence | None:
    return next((d for d in dependences(nest) if not d.reduction and min(d.direction) < 0), None)


def forbids_split(nest: Nest) -> Dependence | None:
    """Splitting gives each statement its own nest, one after another."""
    return next((d for d in dependences(nest) if d.sink < d.source), None)


def parallelism(nest: Nest, order: Sequence[str], depth: int) -> str:
    """How the loop at this depth can run in parallel: direct, reduction, wavefront (with the others) or serial."""
    ordered = [(d, as_ordered(nest, d, order)) for d in dependences(nest)]
    carried = [d for d, signs in ordered if not any(signs[:depth]) and signs[depth]]
    if all(d.reduction for d in carried):
        return "reduction" if carried else "direct"
    return "wavefront" if len(order) > 1 and all(min(signs) >= 0 for _, signs in ordered) else "serial"
