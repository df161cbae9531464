"""The library's tests again, on every instruction set and compiler, and under the sanitizers."""

import platform
import unittest
from pathlib import Path

from test_clients import run_numpy_and_scipy_suites

from gen import host
from gen.isa import INSTRUCTION_SETS
from support import (
    BUILD,
    CC,
    PROGRAMS,
    Build,
    library_tests,
    need,
    new_folder,
    refusal,
    run,
    run_library_tests,
)
from test_faults import run_fault_tests

CLANG = "clang-22"
STRICT = "CFLAGS=-O1 -Werror"
LONG = "_large|_long|long_|very_tall|huge_|damaged_"


def check_back_end(isa, *options, parts="s d c z apps", left_out=LONG):
    architecture, launcher = INSTRUCTION_SETS[isa].architecture, []
    if architecture not in ("", platform.machine()):
        need(CLANG, f"{architecture}-linux-gnu-ld", f"qemu-{architecture}")
        options += (f"CC={CLANG} --target={architecture}-linux-gnu -Wno-pass-failed", "CPPFLAGS=-DEMULATED")
        launcher = [f"qemu-{architecture}", "-L", f"/usr/{architecture}-linux-gnu"]
    build = Build(f"--isa={isa}", *["--without-lapack"] * bool(launcher), *options)
    programs = library_tests(Path("build"), parts.split())
    build.make(*programs)
    if not launcher and isa not in host.usable_sets(platform.machine()):
        raise unittest.SkipTest(f"compiled, but this processor lacks {isa}")
    run_library_tests([build.folder / program for program in programs], launcher, left_out)
    return build


def is_built_for(isa):
    return f'BUILT_FOR "{isa}"' in (BUILD / "gen/instruction_sets.h").read_text()


class BackEnds(unittest.TestCase):
    def test_the_other_x86_and_arm_sets(self):
        """The build's own instruction set has had the tests already, in full."""
        for isa in ("neon", "avx2", "avx512"):
            with self.subTest(isa):
                build = (
                    None
                    if is_built_for(isa)
                    else check_back_end(isa, STRICT, parts="s d c apps" if isa == "neon" else "s d c z apps")
                )
                # Its shorter vectors make longer sums, so its rounding differs most.
                if build and isa == "avx2" and platform.machine() == "x86_64":
                    build.make()
                    run_numpy_and_scipy_suites(build.folder / "build")

    def test_clang_and_its_openmp(self):
        need(CLANG)
        build = check_back_end(
            host.usable_sets(platform.machine())[0],
            f"CC={CLANG}",
            STRICT + " -Wno-pass-failed",
            parts="d",
        )
        build.make("PRECISIONS=d", "build/lib/libblas.so", "build/include/attune.h")
        if "missing, would add threads" not in build.summary:
            run_fault_tests(build.folder / "build", [CLANG])

    def test_portable_under_the_sanitizers(self):
        # This set reads partial vectors lane by lane, where the address sanitizer sees every access.
        need(CLANG)
        flags = "CFLAGS=-O1 -DUNROLLED= -fsanitize=address,undefined -fno-sanitize-recover=all"
        check_back_end("portable", f"CC={CLANG}", flags, parts="s d z apps", left_out="_large|huge_")

    def test_threads_under_the_thread_sanitizer(self):
        need(CLANG)
        flags = "CFLAGS=-O1 -DUNROLLED= -fsanitize=thread"
        check_back_end("portable", f"CC={CLANG}", flags, parts="d", left_out="^(?!.*(repeat|workers|qr_|divide))")

    def test_an_older_processor_gets_a_message(self):
        need("qemu-x86_64")
        if '"portable"' in (BUILD / "gen/instruction_sets.h").read_text() or platform.machine() != "x86_64":
            self.skipTest("this build runs on every processor of its architecture")
        client = new_folder() / "client"
        run(*CC, PROGRAMS / "client.c", f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lblas", "-ldl", "-o", client)
        message = refusal("qemu-x86_64", "-cpu", "Nehalem", client, env={"LD_LIBRARY_PATH": f"{BUILD}/lib"})
        self.assertIn("tune again", message)
