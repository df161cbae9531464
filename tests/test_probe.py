import functools
import json
import re
import unittest

from gen.machine import machine_source, recorded_topology
from support import CC, SOURCE, Build, need, new_folder, run


@functools.cache
def built_with_stand_in():
    folder = new_folder()
    run(*CC, "-shared", "-fPIC", SOURCE / "tests/papi/papi.c", "-o", folder / "libpapi.so")
    (folder / "papi.h").write_text((SOURCE / "tests/papi/papi.h").read_text())
    build = Build(f"CPPFLAGS=-I{folder}", f"LDFLAGS=-L{folder} -Wl,-rpath,{folder}")
    build.make("build/libexec/probe")
    return build


def probe(build=None, **env):
    return json.loads(run((build or built_with_stand_in()).folder / "build/libexec/probe", 4, env=env))


class Probe(unittest.TestCase):
    def test_reports_rates_and_their_ratio(self):
        found = probe()
        self.assertIn("portable", found["instruction_sets"])
        self.assertEqual(found["curve"][-1]["bytes"], 4 << 20)
        rates, memory = found["rates"], found["curve"][-1]["read_gb_per_s"]
        for letter, word_bytes in {"s": 4, "d": 8, "c": 8, "z": 16}.items():
            rate = rates[letter]
            self.assertAlmostEqual(rate["tflop_ns"] * rate["peak_gflops"], 1, places=3)
            self.assertAlmostEqual(rate["tmem_ns"] * memory / word_bytes, 1, places=3)
            self.assertEqual(rate["peak_gflops"], rates[{"c": "s", "z": "d"}.get(letter, letter)]["peak_gflops"])
            self.assertAlmostEqual(rate["tmem_ns"] / rate["tflop_ns"] / rate["tmem_over_tflop"], 1, places=3)

    def test_cache_groups_and_nodes_reach_the_library(self):
        need("/usr/include/hwloc.h")
        found = probe(HWLOC_SYNTHETIC="pack:2 [numa] l3:4 core:8 pu:2")
        source = machine_source(recorded_topology({"probes": found}), {})
        self.assertIn(".cores = 64, .groups = 8, .nodes = 2,", source)
        self.assertEqual(
            re.findall(r"\d+", source.split("[] =")[1].split(";")[0]), [str(cpu // 16) for cpu in range(128)]
        )

    def test_counters_reach_the_record(self):
        counts = probe()["counters"]["per_ns_at_peak"]
        relative = {event: round(count / counts["cycles"]) for event, count in counts.items()}
        self.assertEqual(relative, {"cycles": 1, "instructions": 3, "l1_misses": 5, "l2_misses": 7, "l3_misses": 9})

    def test_missing_events_are_left_out_or_replaced(self):
        counts = probe(STAND_IN_PAPI="partial")["levels"][0]["per_load"]
        relative = {event: round(count / counts["cycles"]) for event, count in counts.items()}
        self.assertEqual(relative, {"cycles": 1, "instructions": 3, "l2_misses": 8})

    def test_says_why_there_are_no_counters(self):
        self.assertIn('no "PMU" in this guest', probe(STAND_IN_PAPI="disabled")["counters"]["unavailable"])
        self.assertIn("perf_event_paranoid", probe(STAND_IN_PAPI="forbidden")["counters"]["unavailable"])

    def test_reads_caches_and_cores_from_hwloc(self):
        declared = probe(HWLOC_SYNTHETIC="pack:1 l2:4(size=2097152) l1d:2(size=65536) core:1 pu:2")["declared"]
        if "unavailable" in declared:
            self.skipTest("needs hwloc")
        self.assertEqual((declared["cores"], declared["hardware_threads"]), (8, 16))
        self.assertEqual([(c["bytes"], c["shared_by"]) for c in declared["caches"]], [(65536, 1), (2097152, 2)])

    def test_works_without_the_optional_libraries(self):
        build = Build("--without-hwloc", "--without-papi")
        build.make("build/libexec/probe")
        found = probe(build)
        self.assertIn("hwloc was not found", found["declared"]["unavailable"])
        self.assertIn("PAPI was not found", found["counters"]["unavailable"])
