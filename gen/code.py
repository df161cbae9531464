"""Collects indented C and writes it to files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

LINE_LIMIT = 120


class Code:
    """A C file whose first line says what wrote it."""

    def __init__(self, module: str, purpose: str) -> None:
        self.lines = [f"/* Written by {module.replace('.', '/')}.py: {purpose}. */"]
        self.indent = ""

    def add(self, *lines: str) -> None:
        self.lines += [self.indent + line if line else "" for line in lines]

    def flow(self, pieces: Iterable[str], continued: str = "") -> None:
        """Add the pieces, as many to a line as fit."""
        line = ""
        for piece in pieces:
            if line and len(self.indent + line + piece) >= LINE_LIMIT:
                self.add(line)
                line = continued + piece
            else:
                line = f"{line} {piece}" if line else piece
        if line:
            self.add(line)

    def listed(self, opening: str, items: Iterable[str], closing: str) -> None:
        self.flow((opening + ",\n".join(items) + closing).split("\n"), continued="    ")

    @contextmanager
    def block(self, opening: str, closing: str = "}") -> Iterator[None]:
        self.add(f"{opening} {{".lstrip())
        self.indent += "    "
        yield
        self.indent = self.indent[:-4]
        self.add(closing)

    def text(self) -> str:
        return "\n".join(self.lines) + "\n"


def replace_file(path: Path, text: str) -> None:
    """Write all of the text or nothing. An unchanged file keeps its date, so make rebuilds no more than it must."""
    if path.exists() and path.read_bytes() == text.encode():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(path.name + ".part")
    unfinished.write_bytes(text.encode())
    unfinished.replace(path)
