"""Writes what the runtime knows of the machine: which cores share a cache, and what threads cost."""

from typing import Any

from .code import Code
from .host import Topology, cpus_in

MOST_GROUPS = 16

# In nanoseconds, until a tune measures them. kernels/runtime/machine.h has their meanings.
THREAD_COSTS = {"grain": 3200, "share": 400, "wake": 3000, "arrival": 50000, "start": 40000}


def recorded_topology(record: dict[str, Any]) -> Topology:
    """A record that names no groups has one."""
    declared = (record.get("probes") or {}).get("declared", {})
    groups = declared.get("cache_groups", [])
    nodes = len({group["node"] for group in groups})
    return Topology([group["cpus"] for group in groups] or ["0"], declared.get("cores", 1), nodes or 1)


def machine_fault(record: dict[str, Any]) -> str | None:
    try:
        topology, costs = recorded_topology(record), record["threads"]
        numbers = [topology.cores, *(costs.get(name, usual) for name, usual in THREAD_COSTS.items())]
        if all(type(n) is int and 0 < n < 1 << 31 for n in numbers) and all(map(cpus_in, topology.groups)):
            return None
    except (LookupError, TypeError, ValueError, AttributeError):
        pass
    return "its cores, cache groups or thread costs cannot be read"


def machine_source(topology: Topology, costs: dict[str, int]) -> str:
    group_of = {cpu: number % MOST_GROUPS for number, cpus in enumerate(topology.groups) for cpu in cpus_in(cpus)}
    count, groups = max(group_of) + 1, min(len(topology.groups), MOST_GROUPS)
    code = Code(__name__, "the machine's cache groups, and what its threads cost")
    code.add('#include "runtime/machine.h"', "")
    code.listed("static const uint8_t group_of_cpu[] = {", (str(group_of.get(cpu, 0)) for cpu in range(count)), "};")
    code.add("")
    with code.block("machine attune_machine =", "};"):
        code.add(f".cores = {topology.cores}, .groups = {groups}, .nodes = {topology.nodes},")
        code.add(f".cpu_count = {count}, .group_of_cpu = group_of_cpu,")
        code.add(*(f".{name}_seconds = {costs.get(name, usual)}e-9," for name, usual in THREAD_COSTS.items()))
    return code.text()
