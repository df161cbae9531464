"""The generator's commands. explain and kernel are for users; configure, make and the tuner run the rest."""

import argparse
import json
import platform
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from . import (
    distance,
    entry_points,
    fixed,
    fronts,
    harness,
    headers,
    host,
    machine,
    nests,
    plans,
    settings,
    standalone,
    tiles,
    vectors,
    wheels,
)
from .code import replace_file
from .describe import describe
from .isa import INSTRUCTION_SETS, PRECISIONS, Target
from .lapack_routines import LAPACK_ROUTINES
from .record import RecordError, migration_note, profiled_calls, provenance_source, read_record, with_profile
from .reference_routines import REFERENCE_ROUTINES
from .routines import ROUTINES


def targets(args: argparse.Namespace) -> dict[str, Target]:
    return {letter: Target(INSTRUCTION_SETS[args.isa], precision) for letter, precision in PRECISIONS.items()}


def print_description(args: argparse.Namespace) -> None:
    """Print the build's instruction set and machine as shell variables."""
    for name, value in describe(args.architecture, args.compiler, args.isa or None, args.record).items():
        print(f"{name}={shlex.quote(value)}")


def write_sources(args: argparse.Namespace) -> None:
    """Write everything that does not depend on tuning."""
    replace_file(args.out / "include/cblas.h", headers.cblas_header())
    replace_file(args.out / "include/cblas_64.h", headers.wide_cblas_header())
    replace_file(args.out / "gen/wheels.c", wheels.wheels_source())
    replace_file(args.out / "include/attune_fortran.h", headers.fortran_header())
    replace_file(args.out / "gen/s/distance_tiles.c", distance.distance_source(INSTRUCTION_SETS[args.isa]))
    replace_file(
        args.out / "gen/d/ladder.c", nests.ladder_source(settings.model_block(args.caches[0], 8) // 8 * 8 or 8)
    )
    replace_file(args.out / "gen/settings.h", settings.settings_header())
    replace_file(args.out / "gen/signatures.c", harness.harness_source())
    replace_file(args.out / "gen/archive_edits", fronts.archive_edits(LAPACK_ROUTINES))
    replace_file(args.out / "gen/intrinsics.h", f"#include <{INSTRUCTION_SETS[args.isa].header}>\n")
    replace_file(args.out / "gen/plans.h", plans.plans_header())
    replace_file(args.out / "gen/instruction_sets.h", vectors.features_header(args.isa, args.architecture))
    for letter, target in targets(args).items():
        folder = args.out / "gen" / letter
        replace_file(folder / "vector.h", vectors.vector_header(target))
        replace_file(folder / "blas_entry_points.c", entry_points.entry_points_source(target.precision, ROUTINES))
        replace_file(
            folder / "lapack_entry_points.c", entry_points.entry_points_source(target.precision, LAPACK_ROUTINES)
        )
        whole = [routine for routine in REFERENCE_ROUTINES if not routine.declines]
        source = entry_points.entry_points_source(target.precision, whole, "reference_entry_point.h")
        replace_file(folder / "decomposition_entry_points.c", source)
        replace_file(folder / "reference.h", fronts.reference_header(target.precision))
        replace_file(folder / "fronts.c", fronts.fronts_source(target.precision))
        for kind in tiles.KINDS:
            replace_file(folder / f"{kind}_tiles.c", tiles.family_source(target, kind))


def write_settings(
    args: argparse.Namespace, name: str, with_plans: bool, with_hot: bool = False
) -> dict[str, Any] | None:
    record = read_record(args.record) if args.record else None
    if record and record["isa"] != args.isa:
        raise RecordError(args.record, f"is for {record['isa']} instructions, and this build is for {args.isa}")
    for letter, target in targets(args).items():
        values = record["winners"][letter] if record else settings.defaults(target, args.caches)
        costs, measured = (record["costs"][letter], record["plans"][letter] * with_plans) if record else ({}, [])
        hot = [row["class"] for row in profiled_calls(record) if "class" in row and row["call"][:1].lower() == letter]
        measured = hot * with_hot + measured
        replace_file(args.out / letter / name, settings.tuned_source(target, values, costs, measured))
    return record


def write_fixed_shapes(folder: Path, calls: list[str]) -> None:
    for letter in "sd":
        for name, routines in (("fixed_blas", ROUTINES), ("fixed_lapack", LAPACK_ROUTINES)):
            replace_file(folder / letter / f"{name}.c", fixed.fixed_source(PRECISIONS[letter], routines, calls))


def write_fixed_candidates(args: argparse.Namespace) -> None:
    """Write a kernel for each call on standard input that can have one."""
    write_fixed_shapes(args.out, sys.stdin.read().splitlines())


def write_specialised(args: argparse.Namespace) -> None:
    """Write the record again, with the findings for a profile that are on standard input."""
    replace_file(args.out, with_profile(read_record(args.record), json.load(sys.stdin)))


def write_tuned(args: argparse.Namespace) -> None:
    """Write each precision's settings, costs, plans and packed tile, from a record or else from the model."""
    record = write_settings(args, "tuned.c", with_plans=True, with_hot=True)
    write_fixed_shapes(args.out, [row["call"] for row in profiled_calls(record) if row.get("kernel")])
    topology, costs = (machine.recorded_topology(record), record["threads"]) if record else (args.topology, {})
    replace_file(args.out / "machine.c", machine.machine_source(topology, costs))
    replace_file(args.out / "provenance.c", provenance_source(args.isa, record))
    if record and (note := migration_note(record)):
        print(f"attune: {note}", file=sys.stderr)


def write_start(args: argparse.Namespace) -> None:
    """Write the settings and costs from which a tune starts."""
    write_settings(args, "defaults.c", with_plans=args.with_plans)
    replace_file(args.out / "default_machine.c", machine.machine_source(args.topology, {}))


def print_model(args: argparse.Namespace) -> None:
    """Print the model's settings for the probe's caches, then the number of tile shapes worth trying, and each."""
    target = targets(args)[args.precision]
    measured = [level["bytes"] for level in json.loads(args.probe.read_bytes())["levels"] if level["bytes"]]
    values = settings.defaults(target, measured or args.caches)
    print(*(values[name] for name in settings.SETTINGS))
    shapes = settings.busy_tiles(target)
    print(len(shapes), *(f"{vectors} {columns}" for vectors, columns in shapes))


def write_candidate(args: argparse.Namespace) -> None:
    """Write one variant of the packed tile for the tuner."""
    target = targets(args)[args.precision]
    replace_file(args.out, tiles.candidate_source(target, *args.variant))


def print_kernel(args: argparse.Namespace) -> None:
    """Print one kernel as a stand-alone C file."""
    target = Target(INSTRUCTION_SETS[args.isa or host.usable_sets(platform.machine())[0]], PRECISIONS[args.precision])
    if args.shape and standalone.is_short(target, args.shape):
        print(standalone.fixed_shape_source(target, args.routine, args.shape, args.transpose), end="")
    elif args.transpose:
        raise ValueError(f"--transpose needs a real precision, and a --shape whose sizes are at most {fixed.LARGEST}")
    else:
        print(standalone.standalone_source(target, args.routine, args.block, args.order, args.shape), end="")


def print_explanation(args: argparse.Namespace) -> None:
    """Print what a routine's dependences allow."""
    print(nests.explanation(nests.NESTS[args.routine]))


def numbers(text: str) -> list[int]:
    return [int(word) for word in re.split("[,-]", text)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m gen", description=__doc__)
    parser.add_argument("--isa")
    parser.add_argument("--architecture", help="the first word of the compiler's target triple")
    parser.add_argument("--compiler", help="its name and version")
    parser.add_argument("--precision", choices=PRECISIONS)
    parser.add_argument("--caches", type=numbers, help="bytes in each level, with commas")
    parser.add_argument("--topology", type=host.parse_topology, help="cores/nodes/the processors of each cache group")
    parser.add_argument("--variant", type=numbers, help="vectors-columns-unroll-prefetch")
    parser.add_argument("--probe", type=Path, help="what the probe printed")
    parser.add_argument("--record", type=Path)
    parser.add_argument("--with-plans", action="store_true", help="start from the record's measured plans too")
    parser.add_argument("--out", type=Path)
    commands = parser.add_subparsers(required=True, dest="command")
    for name, action in {
        "describe": print_description,
        "sources": write_sources,
        "tuned": write_tuned,
        "start": write_start,
        "model": print_model,
        "candidate": write_candidate,
        "fixed": write_fixed_candidates,
        "specialise": write_specialised,
    }.items():
        commands.add_parser(name, help=action.__doc__).set_defaults(action=action)
    explain, kernel = (
        commands.add_parser(n, help=a.__doc__) for n, a in (("explain", print_explanation), ("kernel", print_kernel))
    )
    explain.set_defaults(action=print_explanation)
    explain.add_argument("routine", choices=nests.NESTS)
    kernel.set_defaults(action=print_kernel)
    kernel.add_argument("routine", choices=nests.NESTS)
    kernel.add_argument("--precision", choices=PRECISIONS, default="d")
    kernel.add_argument("--isa", choices=INSTRUCTION_SETS, help="default: this processor's best")
    kernel.add_argument("--block", type=int, default=192, help="the block size b")
    kernel.add_argument("--order", default="jki", help="of the loops over blocks; -i runs i backwards")
    kernel.add_argument("--shape", type=numbers, help="fixed sizes, as m,n,k")
    kernel.add_argument("--transpose", choices=("a", "b", "ab"), default="", help="operands stored as transposes")
    args = parser.parse_args()
    try:
        args.action(args)
    except (RecordError, ValueError, OSError) as error:
        sys.exit(f"attune: {error}")


main()
