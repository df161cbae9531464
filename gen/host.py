"""What the operating system declares about the processor. Nothing here is timed."""

import platform
import re
from pathlib import Path

from .isa import INSTRUCTION_SETS

# For hosts that declare nothing, and for cross builds.
COMMON_CACHES = [32 << 10, 512 << 10, 8 << 20]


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


def folder_name(*words: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", re.sub(r"\((r|tm)\)", "", " ".join(words).lower())).strip("-.")
