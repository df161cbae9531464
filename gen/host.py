"""What the operating system declares about the processor. Nothing here is timed."""

import platform
import re
from pathlib import Path
from typing import NamedTuple

from .isa import INSTRUCTION_SETS

# For hosts that declare nothing, and for cross builds.
COMMON_CACHES = [32 << 10, 512 << 10, 8 << 20]
COMMON_TOPOLOGY = "8/1/0-7"
MOST_CPUS = 8192


def cpuinfo() -> dict[str, str]:
    lines = Path("/proc/cpuinfo").read_text(errors="replace").splitlines()
    pairs = (line.partition(":") for line in reversed(lines))
    return {key.strip(): value.strip() for key, _, value in pairs}


def processor() -> str:
    """Virtual machines often give many models one name, so the model numbers are part of it."""
    info = cpuinfo()
    numbers = [info[key] for key in ("cpu family", "model", "CPU implementer", "CPU part") if key in info]
    return f"{info.get('model name', platform.machine())} ({'/'.join(numbers)})"


def usable_sets(architecture: str) -> list[str]:
    """Fastest first."""
    features = set(cpuinfo().get("flags", "").split()) if architecture == platform.machine() else set()
    return [
        isa.name
        for isa in INSTRUCTION_SETS.values()
        if architecture.startswith(isa.architecture) and features.issuperset(isa.features)
    ]


def declared_caches() -> list[int]:
    sizes = {}
    for cache in Path("/sys/devices/system/cpu/cpu0/cache").glob("index*"):
        if (cache / "size").exists() and (cache / "type").read_text().strip() != "Instruction":
            sizes[int((cache / "level").read_text())] = int((cache / "size").read_text().strip().rstrip("K")) << 10
    return [size for _, size in sorted(sizes.items()) if size] or COMMON_CACHES


class Topology(NamedTuple):
    groups: list[str]  # for each last cache, the processors that share it, as in 0-7,64-71
    cores: int
    nodes: int

    def __str__(self) -> str:
        return "/".join([str(self.cores), str(self.nodes), *self.groups])


def parse_topology(text: str) -> Topology:
    cores, nodes, *groups = text.split("/")
    return Topology(groups, int(cores), int(nodes))


def cpus_in(text: str) -> list[int]:
    ranges = ([*map(int, part.split("-"))] for part in text.split(","))
    return [cpu for ends in ranges for cpu in range(ends[0], min(ends[-1] + 1, MOST_CPUS))]


def declared_topology() -> Topology:
    system = Path("/sys/devices/system")
    cpus = [cpu for cpu in system.glob("cpu/cpu[0-9]*") if (cpu / "topology/thread_siblings_list").exists()]
    lists = (sorted(cpu.glob("cache/index*/shared_cpu_list"))[-1:] for cpu in cpus)
    groups = sorted({path.read_text().strip() for last in lists for path in last} - {""}, key=cpus_in)
    cores = {(cpu / "topology/thread_siblings_list").read_text() for cpu in cpus}
    return Topology(groups or ["0"], len(cores) or 1, len([*system.glob("node/node[0-9]*")]) or 1)


def folder_name(*words: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", re.sub(r"\((r|tm)\)", "", " ".join(words).lower())).strip("-.")
