"""attune run --profile, attune bench on a profile, and the fixed shapes that a tune makes from one."""

import functools
import re
import sys
import unittest

from gen.fixed import CALLS, fixed_source, shape_of
from gen.harness import harness_source
from gen.isa import PRECISIONS
from gen.lapack_routines import LAPACK_ROUTINES
from gen.routines import ROUTINES
from netlib import SYSTEM
from support import BUILD, CC, SOURCE, attempt, in_parallel, need, new_folder, refusal, run
from tables import saved

ATTUNE = BUILD / "bin/attune"
REFERENCE = f"{SYSTEM}/blas/libblas.so.3,{SYSTEM}/lapack/liblapack.so.3"
LINKED = f"-I{BUILD}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lblas"
PROFILE = "attune-profile 1\nseconds 2\n# a remark\n100 1 dgemm transa=N transb=T m=5 n=3 k=7\nend\n"


def profile_of(*command):
    path = new_folder() / "my profile"
    done = attempt(ATTUNE, "run", "--profile", path, *command)
    lines = (re.fullmatch(r"(\d+) \S+ (.*)", line) for line in path.read_text().splitlines())
    return done, {line[2]: int(line[1]) for line in lines if line}


@functools.cache
def kalman():
    program = new_folder() / "kalman"
    run(*CC, "-O2", SOURCE / "examples/profiles/kalman.c", *LINKED, "-o", program)
    return program


class Counting(unittest.TestCase):
    def test_every_call_is_counted_and_the_run_is_summed_up(self):
        done, counts = profile_of(kalman(), 5000)
        self.assertEqual(done.stdout, "velocity 1.0 2.0 3.0\n")
        self.assertEqual((len(counts), set(counts.values())), (11, {5000}))
        self.assertRegex(done.stderr, r"55000 calls took (.|\n)*% in +5000 x dgemm ")

    def test_threads_and_children_count_however_they_end(self):
        script = """if True:
            import ctypes, os, threading
            scal = ctypes.CDLL("libblas.so.3").cblas_dscal
            def calls(): [scal(0, ctypes.c_double(1), None, 1) for _ in range(1000)]
            threads = [threading.Thread(target=calls) for _ in range(3)]
            [thread.start() for thread in threads], [thread.join() for thread in threads]
            child = os.fork()
            calls()
            if child: os.wait()
            os.kill(os.getpid(), 9)"""
        done, counts = profile_of(sys.executable, "-c", script)
        self.assertEqual((done.returncode, counts), (-9, {"dscal n=0 incx=1": 5000}))

    def test_endless_shapes_take_bounded_room_and_are_still_counted(self):
        program = new_folder() / "program"
        source = "#include <cblas.h>\nint main(void) { for (int n = 0; n < 300000; n++) cblas_dscal(-n, 1, 0, 1); }"
        run(*CC, "-xc", "-", *LINKED, "-o", program, input=source)
        counts = profile_of(program)[1]
        self.assertEqual(sum(counts.values()), 300000)
        self.assertTrue(len(counts) < 40000 and counts["dscal"] > 200000)

    def test_a_run_that_cannot_start_or_be_saved_loses_nothing(self):
        path = saved(PROFILE, "profile")
        self.assertEqual(attempt(ATTUNE, "run", "--profile", path, "no-such-program").returncode, 127)
        self.assertEqual(([*path.parent.iterdir()], path.read_text()), ([path], PROFILE))
        self.assertIn("cannot write", refusal(ATTUNE, "run", "--profile", path.parent / "no/folder", "true"))

    def test_the_fortran_example(self):
        need("gfortran")
        program = new_folder() / "assembly"
        run("gfortran", "-O2", SOURCE / "examples/profiles/assembly.f90", *LINKED, "-o", program)
        done, counts = profile_of(program)
        self.assertEqual((done.stdout, len(counts)), ("energy 0.5333\n", 3))


class Replay(unittest.TestCase):
    def setUp(self):
        need(*REFERENCE.split(","), f"{BUILD}/lib/liblapack.so.3")

    def test_a_profile_as_people_save_it_gives_a_prediction(self):
        for text in (PROFILE, "\ufeffMy run\r\n\r\n" + PROFILE.upper().replace(" ", "\t").replace("\n", "\r\n\r\n")):
            table = run(ATTUNE, "bench", REFERENCE, "--profile", saved(text, "profile"))
            self.assertRegex(table, r"dgemm +NT +5 +3 +7 +100 (.|\n)*whole job should run .*x as fast.*: 50% of it")

    def test_a_damaged_profile_gets_its_cause(self):
        for text, cause in {
            "": "is not a profile",
            PROFILE.replace("profile 1", "profile 9"): "format version",
            PROFILE[:-4]: "cut short",
            PROFILE.replace("100 1", "100 nan"): "line 4 is not a count",
            PROFILE * 2: "line 6 follows its end",
            "attune-profile 1\nend\n": "has no calls",
        }.items():
            self.assertIn(cause, refusal(ATTUNE, "bench", REFERENCE, "--profile", saved(text, "profile")))

    def test_every_routine_is_called_with_arguments_that_it_accepts(self):
        names = [name for name in re.findall(r'{"(\w+)", like_', harness_source()) if name != "skmeans"]
        self.assertGreater(len(names), 300)

        def replay(some):
            shapes = (f"{name} m=30 n=30 k=5" for name in some)
            return attempt(ATTUNE, "bench", BUILD / "lib/liblapack.so.3", *shapes)

        for done in in_parallel(replay, [names[start::4] for start in range(4)]):
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, "illegal|not in both|nan")


class FixedShapes(unittest.TestCase):
    def test_only_tiny_real_calls_with_unit_increments_have_one(self):
        self.assertTrue(shape_of("sgemv trans=T m=3 n=32 lda=9 incx=1 incy=1 layout=R"))
        for text in (
            "zpotrf uplo=L n=3",
            "dpotrf uplo=L n=33",
            "dpotrf uplo=X n=3",
            "dger m=2 n=2 incx=2",
            "dger m=2;",
            7,
        ):
            self.assertIsNone(shape_of(text))

    def test_the_library_tests_pass_on_a_kernel_for_each_flag(self):
        """Linked ahead of the library's entry points, as a tune does."""
        flags = {
            "gemm": "transa=NT transb=NT",
            "syrk": "uplo=LU trans=NT",
            "symm": "side=LR uplo=LU",
            "gemv": "trans=NT",
        }
        flags |= {
            "trsm": "side=LR uplo=LU transa=NT diag=NU",
            "trsv": "uplo=LU trans=NT diag=NU",
            "ger": "",
            "gesv": "",
        }
        flags |= dict.fromkeys(["potrf", "potrs", "posv"], "uplo=LU")
        self.assertEqual(flags.keys(), CALLS.keys())
        calls = []
        for stem, choices in flags.items():
            for turn in range(4):
                letters = (
                    f"{word[:-2]}{word[-1 - (turn + place // 2 >> place % 2) % 2]}"
                    for place, word in enumerate(choices.split())
                )
                layout = "layout=R" * (turn % 3 == 1 and stem[:2] != "po" and stem != "gesv")
                calls.append(f"d{stem} {' '.join(letters)} m=7 n=7 k=3 nrhs=3 {layout}")
        folder = new_folder()
        (folder / "fixed.c").write_text(fixed_source(PRECISIONS["d"], [*ROUTINES, *LAPACK_ROUTINES], calls))
        rule = f"""{folder}/test: {folder}/fixed.o $(call in_precisions,d,$(ALL_OBJECTS) $(DECOMPOSITION_OBJECTS)) \\
                $(LIBRARY_TESTS:%=build/obj/tests/library/d/%.o) build/obj/tests/library/check.o
\t$(call link,-Xlinker --wrap=attune_borrow_block $(LIBRARY_LIBS))
{folder}/fixed.o: {folder}/fixed.c
\t$(call compile,-ffp-contract=fast $(call typed_flags,d))
"""
        (folder / "rule.mk").write_text(rule)
        run("make", "-f", "Makefile", "-f", folder / "rule.mk", folder / "test")
        run(folder / "test", "one_tiny_shape_under_every_flag")
