"""The library's tests again, on every instruction set and compiler, and under the sanitizers."""

import platform
import unittest

from gen import host
from gen.isa import INSTRUCTION_SETS
from support import BUILD, CC, PROGRAMS, Build, need, new_folder, refusal, run, run_library_tests
from test_faults import run_fault_tests

CLANG = "clang-22"
STRICT = "CFLAGS=-O1 -Werror"
LONG = "_large|_long|long_|very_tall|huge_|damaged_"


def check_back_end(isa, *options, left_out=LONG):
    architecture, launcher = INSTRUCTION_SETS[isa].architecture, []
    if architecture not in ("", platform.machine()):
        need(CLANG, f"{architecture}-linux-gnu-ld", f"qemu-{architecture}")
        options += (f"CC={CLANG} --target={architecture}-linux-gnu -Wno-pass-failed", "CPPFLAGS=-DEMULATED")
        launcher = [f"qemu-{architecture}", "-L", f"/usr/{architecture}-linux-gnu"]
    build = Build(f"--isa={isa}", "--without-lapack", *options)
    build.make("check-programs")
    if not launcher and isa not in host.usable_sets(platform.machine()):
        raise unittest.SkipTest(f"compiled, but this processor lacks {isa}")
    run_library_tests(build, launcher, left_out)
    return build


def check_other_back_end(isa):
    """The build's own instruction set has had the tests already, in full."""
    if f'BUILT_FOR "{isa}"' not in (BUILD / "gen/instruction_sets.h").read_text():
        check_back_end(isa, STRICT)


class BackEnds(unittest.TestCase):
    def test_the_other_x86_and_arm_sets(self):
        for isa in ("neon", "avx2", "avx512"):
            with self.subTest(isa):
                check_other_back_end(isa)

    def test_clang_and_its_openmp(self):
        need(CLANG)
        build = check_back_end(
            host.usable_sets(platform.machine())[0],
            f"CC={CLANG}",
            STRICT + " -Wno-pass-failed",
            left_out=LONG + "|-[sz]",
        )
        if "missing, would add threads" not in build.summary:
            run_fault_tests(build.folder / "build", [CLANG])

    def test_portable_under_the_sanitizers(self):
        # This set reads partial vectors lane by lane, where the address sanitizer sees every access.
        need(CLANG)
        flags = "CFLAGS=-O1 -DUNROLLED= -fsanitize=address,undefined -fno-sanitize-recover=all"
        check_back_end("portable", f"CC={CLANG}", flags, left_out="_large|huge_")

    def test_an_older_processor_gets_a_message(self):
        need("qemu-x86_64")
        if '"portable"' in (BUILD / "gen/instruction_sets.h").read_text() or platform.machine() != "x86_64":
            self.skipTest("this build runs on every processor of its architecture")
        client = new_folder() / "client"
        run(*CC, PROGRAMS / "client.c", f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lblas", "-ldl", "-o", client)
        message = refusal("qemu-x86_64", "-cpu", "Nehalem", client, env={"LD_LIBRARY_PATH": f"{BUILD}/lib"})
        self.assertIn("tune again", message)
