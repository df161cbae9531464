"""The library's tests again, on every instruction set and compiler, and under the sanitizers."""

import platform
import unittest

from gen import host
from gen.isa import INSTRUCTION_SETS
from support import BUILD, CC, PROGRAMS, Build, need, new_folder, refusal, run, run_library_tests
from test_faults import run_fault_tests

STRICT = "CFLAGS=-O2 -Werror"


def check_back_end(isa, *options):
    architecture, launcher = INSTRUCTION_SETS[isa].architecture, []
    if architecture not in ("", platform.machine()):
        need(f"{architecture}-linux-gnu-gcc", f"qemu-{architecture}")
        options += (f"CC={architecture}-linux-gnu-gcc",)
        launcher = [f"qemu-{architecture}", "-L", f"/usr/{architecture}-linux-gnu"]
    build = Build(f"--isa={isa}", "--without-lapack", *options)
    build.make("check-programs")
    if not launcher and isa not in host.usable_sets(platform.machine()):
        raise unittest.SkipTest(f"compiled, but this processor lacks {isa}")
    run_library_tests(build, launcher)
    if "CC=clang" in options and STRICT in options and "missing, would add threads" not in build.summary:
        run_fault_tests(build.folder / "build", ["clang"])  # on its own OpenMP runtime


class BackEnds(unittest.TestCase):
    def test_clang(self):
        need("clang")
        check_back_end(host.usable_sets(platform.machine())[0], "CC=clang", STRICT)

    def test_sanitizers(self):
        # The portable set reads partial vectors lane by lane, where the address sanitizer sees every access.
        need("clang")
        check_back_end("portable", "CC=clang", "CFLAGS=-O1 -fsanitize=address,undefined -fno-sanitize-recover=all")

    def test_an_older_processor_gets_a_message(self):
        need("qemu-x86_64")
        if '"portable"' in (BUILD / "gen/instruction_sets.h").read_text() or platform.machine() != "x86_64":
            self.skipTest("this build runs on every processor of its architecture")
        client = new_folder() / "client"
        run(*CC, PROGRAMS / "client.c", f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lblas", "-ldl", "-o", client)
        message = refusal("qemu-x86_64", "-cpu", "Nehalem", client, env={"LD_LIBRARY_PATH": f"{BUILD}/lib"})
        self.assertIn("tune again", message)


# The build's own instruction set has had the tests already, in full.
for other in INSTRUCTION_SETS:
    if f'BUILT_FOR "{other}"' not in (BUILD / "gen/instruction_sets.h").read_text():
        setattr(BackEnds, f"test_{other}", lambda _, isa=other: check_back_end(isa, STRICT))
