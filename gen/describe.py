"""Settles, for configure, which instruction set and machine a build is for."""

import platform
from pathlib import Path

from . import host
from .isa import INSTRUCTION_SETS
from .record import RecordError, read_record


def choose_isa(architecture: str, asked: str | None, record: Path | None) -> str:
    usable = host.usable_sets(architecture)
    if record:
        recorded: str = read_record(record)["isa"]
        if asked and asked != recorded:
            raise RecordError(record, f"is for {recorded} instructions, but --isa asks for {asked}")
        if not architecture.startswith(INSTRUCTION_SETS[recorded].architecture):
            raise RecordError(record, f"is for {recorded} instructions, but the compiler targets {architecture}")
        if not asked and recorded not in usable:
            raise RecordError(
                record,
                f"is for {recorded} instructions, which this processor lacks; "
                f"add --isa={recorded} to build it for another machine",
            )
        return recorded
    if asked and asked not in INSTRUCTION_SETS:
        raise ValueError(f"--isa={asked} is not one of {', '.join(INSTRUCTION_SETS)}")
    if asked and not architecture.startswith(needed := INSTRUCTION_SETS[asked].architecture):
        raise ValueError(f"--isa={asked} needs a compiler for {needed}, and this one targets {architecture}; set CC")
    return asked or usable[0]


def describe(architecture: str, compiler: str, asked: str | None, record: Path | None) -> dict[str, str]:
    isa = choose_isa(architecture, asked, record)
    native = architecture == platform.machine()
    processor = host.processor() if native else architecture
    return {
        "ISA": isa,
        "ISA_FLAGS": " ".join(f"-m{feature}" for feature in INSTRUCTION_SETS[isa].features),
        "RUNS_HERE": "yes" if native and isa in host.usable_sets(architecture) else "no",
        "PROCESSOR": processor,
        "MACHINE": host.folder_name(processor, isa, compiler),
        "TOPOLOGY": str(host.declared_topology()) if native else host.COMMON_TOPOLOGY,
        "CACHES": ",".join(map(str, host.declared_caches() if native else host.COMMON_CACHES)),
    }
