"""Reads a tuning record, and says what is wrong with one that cannot be used."""

import json
from pathlib import Path
from typing import Any

from .code import Code
from .isa import INSTRUCTION_SETS, PRECISIONS, Target
from .settings import fault

FORMAT = "attune-record"
VERSION = 1
MOST_BYTES = 64 << 20


class RecordError(Exception):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"the record {path} {cause}")


def parse(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise RecordError(path, f"is over the limit of {MOST_BYTES >> 20} MB")
        return json.loads(content)
    except OSError as error:
        raise RecordError(path, f"cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise RecordError(path, f"is damaged, or is not JSON: {error}") from error


def read_record(path: Path) -> dict[str, Any]:
    record = parse(path)
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise RecordError(path, f'is not a tuning record: it lacks "format": "{FORMAT}"')
    if type(record.get("version")) is not int:
        raise RecordError(
            path, f"is damaged: its version is {json.dumps(record.get('version'))[:40]}, not a whole number"
        )
    if record["version"] != VERSION:
        raise RecordError(path, f"has format version {record.get('version')}, and this release reads {VERSION}")
    isa, winners = record.get("isa"), record.get("winners")
    if not isinstance(isa, str) or isa not in INSTRUCTION_SETS:
        raise RecordError(path, f"is for the instruction set {isa!r}, which this release does not know")
    for letter, precision in PRECISIONS.items():
        values = winners.get(letter) if isinstance(winners, dict) else None
        if not isinstance(values, dict):
            raise RecordError(path, f"is damaged: it has no winners for precision {letter}")
        if cause := fault(Target(INSTRUCTION_SETS[isa], precision), values):
            raise RecordError(path, f"is damaged: in precision {letter}, {cause}")
    return record


def provenance_source(isa: str, record: dict[str, Any] | None) -> str:
    """The text that attune_describe gives."""
    lines = [f"instructions: {isa}", "settings: the model's defaults"]
    if record and isinstance(search := record.get("search"), dict) and search.get("ran"):
        lines[1] = f"settings: tuned on {str(record.get('date'))[:10]}, with {record.get('compiler')}"
        lines.append(f"tuned for: {record.get('processor')}")
    text = "\n".join([*lines, ""]).encode(errors="replace")
    spelt = "".join(chr(b) if chr(b).isprintable() and b < 128 and b not in b'"?\\' else f"\\{b:03o}" for b in text)
    code = Code(__name__, "what the library was tuned for")
    code.add('#include "base.h"', "", f'EXPORTED const char *attune_describe(void) {{ return "{spelt}"; }}')
    return code.text()
