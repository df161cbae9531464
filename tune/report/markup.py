"""HTML in which plain strings are always escaped."""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Text that is already markup."""


def join(parts: Iterable[object]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """An attribute's underscores become hyphens, and a trailing one is dropped, as in class_."""
    spelt = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(f"{value:.1f}" if isinstance(value, float) else str(value))}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{spelt}>{join(children)}</{name}>")


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> Html:
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body), class_="scrolls")


def section(title: str, *children: object) -> Html:
    return Html(tag("section", tag("h2", title), *children) + "\n")


def paragraph(*children: object) -> Html:
    return tag("p", *children)


def size(count: float) -> str:
    unit = max(0, min(3, (int(count).bit_length() - 1) // 10))
    return f"{count / 1024**unit:.4g} {('B', 'KiB', 'MiB', 'GiB')[unit]}"
