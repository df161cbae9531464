"""The report's numbers as one CSV table."""

import csv
import io

from .facts import Record


def as_text(cell: object) -> object:
    """The apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, dict):
        return " ".join(f"{name}={value}" for name, value in cell.items())
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def as_csv(record: Record) -> str:
    probes = record["probes"] or {}
    rows = [{"study": "machine", "version": record["processor"]}, *record["speeds"]]
    rows += [{"study": name, **row} for name in ("levels", "curve") for row in probes.get(name, [])]
    rows += [{"study": "rates", "precision": letter, **rate} for letter, rate in probes.get("rates", {}).items()]
    rows += [{"study": "search", **row} for row in record["search"]["candidates"]]
    rows += [{"study": "fresh", **row} for row in record["fresh"]]
    out = io.StringIO()
    writer = csv.DictWriter(out, list({key: None for row in rows for key in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: as_text(cell) for key, cell in row.items()} for row in rows)
    return out.getvalue()
