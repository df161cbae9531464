"""Reads a tuning record, and says what is wrong with one that cannot be used."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .code import Code
from .fixed import MOST_KERNELS, shape_of
from .isa import INSTRUCTION_SETS, PRECISIONS, Target
from .machine import machine_fault
from .plans import cost_fault, entry_fault
from .settings import SETTINGS, fault

FORMAT = "attune-record"
VERSION = 2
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


def migrate(record: dict[str, Any]) -> None:
    """Gives a record of format 1 the keys of format 2. Settings that plans have replaced move to `retired`."""
    record.update(
        costs={p: {} for p in PRECISIONS}, plans={p: [] for p in PRECISIONS}, retired={}, fresh=[], threads={}
    )
    for letter in PRECISIONS:
        values = record["winners"][letter]
        record["retired"][letter] = {name: values.pop(name) for name in [*values] if name not in SETTINGS}
    with contextlib.suppress(
        LookupError, TypeError
    ):  # the library needs none of this, and the report says what is missing
        search = record["search"]
        search["classes"] = []
        record["fresh"] = [
            {"precision": row["precision"], "family": row["workload"], "gain": row["gain"]}
            for row in search["candidates"]
            if row["stage"] == "confirmation" and "gain" in row and not search["reverted"][row["precision"]]
        ]


def profile_fault(profile: object) -> str | None:
    calls = profile.get("calls") if isinstance(profile, dict) else None
    if not isinstance(calls, list) or not all(
        isinstance(row, dict) and isinstance(row.get("call"), str) for row in calls
    ):
        return "its profile has no list of calls"
    if len(calls) > MOST_KERNELS or any(row.get("kernel") and not shape_of(row["call"]) for row in calls):
        return "its profile wants a kernel that cannot be written"
    return next(filter(None, (entry_fault(row["class"]) for row in calls if "class" in row)), None)


def profiled_calls(record: dict[str, Any] | None) -> list[dict[str, Any]]:
    return list(record["profile"]["calls"]) if record and "profile" in record else []


def with_profile(record: dict[str, Any], findings: dict[str, Any]) -> str:
    """The text of a record whose profile is replaced."""
    for row in findings["calls"]:
        row["kernel"] &= shape_of(row["call"]) is not None  # as with an increment, which the tuner does not time
    kept = {key: value for key, value in record.items() if key != "retired"}
    kept["search"].setdefault("fit_error", {})
    text = json.dumps({**kept, "version": VERSION, "profile": findings}, indent=1)
    return re.sub(r"\n {4,}|\n {3}(?=[]}])", " ", text) + "\n"  # a row to a line


def read_record(path: Path) -> dict[str, Any]:
    record = parse(path)
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise RecordError(path, f'is not a tuning record: it lacks "format": "{FORMAT}"')
    if type(record.get("version")) is not int:
        raise RecordError(
            path, f"is damaged: its version is {json.dumps(record.get('version'))[:40]}, not a whole number"
        )
    if not 1 <= record["version"] <= VERSION:
        raise RecordError(path, f"has format version {record.get('version')}, and this release reads up to {VERSION}")
    isa, winners = record.get("isa"), record.get("winners")
    if not isinstance(isa, str) or isa not in INSTRUCTION_SETS:
        raise RecordError(path, f"is for the instruction set {isa!r}, which this release does not know")
    for letter in PRECISIONS:
        values = winners.get(letter) if isinstance(winners, dict) else None
        if not isinstance(values, dict):
            raise RecordError(path, f"is damaged: it has no winners for precision {letter}")
    if record["version"] == 1:
        migrate(record)
    for letter, precision in PRECISIONS.items():
        costs, plans = (
            part.get(letter) if isinstance(part := record.get(key), dict) else None for key in ("costs", "plans")
        )
        causes = [fault(Target(INSTRUCTION_SETS[isa], precision), record["winners"][letter]), cost_fault(costs)]
        causes += map(entry_fault, plans) if isinstance(plans, list) else ["there is no list of plans"]
        if cause := next(filter(None, causes), None):
            raise RecordError(path, f"is damaged: in precision {letter}, {cause}")
    if cause := machine_fault(record) or profile_fault(record.get("profile", {"calls": []})):
        raise RecordError(path, f"is damaged: {cause}")
    return record


def migration_note(record: dict[str, Any]) -> str:
    retired = record["retired"]["d"] if record["version"] == 1 else {}
    return bool(retired) * (
        f"This record has format 1. Its tile, blocks and thread thresholds apply, but the planner has replaced "
        f"{', '.join(retired)}. Run make tune for measured plans."
    )


CHECKED_FLAGS = {"dgemm": "NN", "sgemm": "NN", "dtrsm": "LLNN", "dsyrk": "LN", "dpotrf": "L", "dgetrf": ""}


def recorded_speeds(record: dict[str, Any]) -> Iterator[str]:
    """Those that attune check times again."""
    speeds = record.get("speeds")
    for row in speeds if isinstance(speeds, list) else []:
        if not isinstance(row, dict) or (row.get("study"), row.get("version")) != ("size", "Attune"):
            continue
        routine, order, seconds = str(row.get("routine")), row.get("n"), row.get("seconds")
        if routine in CHECKED_FLAGS and order in (30, 500) and isinstance(seconds, float) and 0 < seconds < 100:
            yield f'{{"{routine}", "{CHECKED_FLAGS[routine]}", {order}, {seconds}}},'


def provenance_source(isa: str, record: dict[str, Any] | None) -> str:
    """The text that attune_describe gives."""
    lines = [f"instructions: {isa}", "settings: the model's defaults"]
    if record and isinstance(search := record.get("search"), dict) and search.get("ran"):
        lines[1] = f"settings: tuned on {str(record.get('date'))[:10]}, with {record.get('compiler')}"
        lines.append(f"tuned for: {record.get('processor')}")
    lines += [f"profile: tuned for {len(calls)} shapes"] if (calls := profiled_calls(record)) else []
    text = "\n".join([*lines, ""]).encode(errors="replace")
    spelt = "".join(chr(b) if chr(b).isprintable() and b < 128 and b not in b'"?\\' else f"\\{b:03o}" for b in text)
    code = Code(__name__, "what the library was tuned for")
    code.add('#include "provenance.h"', "", f'EXPORTED const char *attune_describe(void) {{ return "{spelt}"; }}')
    with code.block("const recorded_speed attune_recorded_speeds[] =", "};"):
        code.add(*recorded_speeds(record or {}), "{},")
    return code.text()
