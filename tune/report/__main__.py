"""Writes report.html and report.csv beside a record, prints the record's summary, or checks that it is whole."""

import argparse
import shlex
import sys
from pathlib import Path

from gen.code import replace_file
from gen.record import RecordError, read_record

from .facts import PRECISION_NAMES, Record, gain_sentence, headlines, profile_sentence, regret_sentence, warnings
from .machine import machine
from .markup import Html, paragraph, tag
from .model import model
from .numbers import as_csv
from .plans import plans
from .search import search
from .speed import against_size, ladder
from .verdict import standing, verdict


def page(record: Record) -> str:
    head = tag(
        "head",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", f"Attune on {record['processor']}"),
        tag("style", Html(Path(__file__).with_name("style.css").read_text(encoding="utf-8"))),
    )
    built = f"{record['processor']}, {record['isa']}, {record['compiler']} {record['flags']}, {record['date'][:10]}"
    sections = [verdict, against_size, machine, model, ladder, search, plans] if record["search"]["ran"] else [verdict]
    body = tag("body", tag("header", tag("h1", "Attune report"), paragraph(built)), *(s(record) for s in sections))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n"


def summary(record: Record, report: Path) -> str:
    lines = ["", f"Attune for {record['processor']}, {record['isa']}"]
    lines += [
        f"  {line.routine:7} n={line.n:<5} {line.gflops:7.1f} GFLOP/s  {line.share_of_peak:4.0%} of peak"
        for line in headlines(record)
    ]
    if record["search"]["ran"]:
        lines.append("Gain over the defaults, on fresh shapes:")
        lines += [f"  {name:15} {gain_sentence(record, letter)}" for letter, name in PRECISION_NAMES.items()]
        lines += filter(None, [regret_sentence(record), standing(record)])
    lines += filter(None, [profile_sentence(record)])
    include, lib = (shlex.quote(str(Path("build", name).resolve())) for name in ("include", "lib"))
    link = f"cc program.c -I{include} -L{lib} -Wl,-rpath,{lib} -lblas"
    return "\n".join([*lines, *warnings(record), f"Report: {report}", f"Link:   {link}"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tune.report", description=__doc__)
    parser.add_argument("action", choices=("write", "summary", "check"))
    parser.add_argument("record", type=Path)
    args = parser.parse_args()
    report = args.record.with_name("report.html")
    try:
        record = read_record(args.record)
        if args.action == "write":
            replace_file(report, page(record))
            replace_file(report.with_suffix(".csv"), as_csv(record))
        elif args.action == "check":
            page(record)
        else:
            print(summary(record, report))
    except (RecordError, OSError) as error:
        sys.exit(f"attune: {error}")
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        sys.exit(f"attune: {RecordError(args.record, f'is damaged: its measurements cannot be read ({error!r})')}")


main()
