"""make tune from end to end. These check what it does, never how fast anything is."""

import contextlib
import functools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest

from support import ENVIRONMENT, PROGRAMS, Build, attempt, new_folder, refusal, run, source_link

LEAN = "CFLAGS=-O1 -DUNROLLED=", "--without-lapack", "--without-mpi"
SHORT = "BUDGET=16"


@functools.cache
def tuned_build():
    compiler = shutil.copy(PROGRAMS / "saboteur", new_folder())
    build = Build(f"CC={compiler}", *LEAN)
    build.make("tune-tools", "build/tests/one_trial")
    build.first_output = build.make("tune", "BUDGET=25")
    build.first_record = build.record
    return build


def state(build):
    return build.library.read_bytes(), build.record_path.read_bytes()


def interrupt_tune(build, signal_number):
    journal = build.folder / "build/tune/journal"
    journal.unlink(missing_ok=True)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    restore_ctrl_c = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        ["make", "tune"], cwd=build.folder, env=ENVIRONMENT, start_new_session=True, preexec_fn=restore_ctrl_c, **quiet
    ) as make:
        while make.poll() is None and not (journal.exists()):
            time.sleep(0.1)
        os.killpg(make.pid, signal_number)
    run("flock", journal.parent, "true")  # waits until the tuner has gone
    assert make.returncode != 0


@contextlib.contextmanager
def busy_loop(cpu):
    with subprocess.Popen(["taskset", "-c", cpu, sys.executable, "-c", "while True: pass"]) as loop:
        try:
            yield
        finally:
            loop.kill()


class Tune(unittest.TestCase):
    def test_leaves_a_library_a_record_and_a_report(self):
        build = tuned_build()
        for expected in ("left]", "GFLOP/s", "of peak", "Gain over the defaults", "report.html", "-lblas"):
            self.assertIn(expected, build.first_output)
        self.assertTrue(build.first_record["search"]["candidates"] and build.first_record["probes"]["levels"])
        self.assertIn("<h2>The verdict", build.record_path.with_name("report.html").read_text())
        self.assertNotRegex(build.make(), "compile|link")
        self.assertRegex(run(build.folder / "build/bin/attune", "check"), "answers: right(.|\n)*speed: ")

    def test_bad_candidates_get_their_verdicts(self):
        folder = tuned_build().folder
        verdicts = {"compile": "did not compile", "crash": "crashed", "hang": "hung", "wrong": "wrong answer"}
        for unroll, (sabotage, verdict) in enumerate(verdicts.items(), 11):
            found = run("build/tests/one_trial", unroll, cwd=folder, env={"SABOTAGE": sabotage, "MAKE": "make"})
            self.assertEqual(found.strip(), verdict)

    def test_bad_candidates_are_recorded_and_skipped(self):
        build = tuned_build()
        self.assertIn("failed and were skipped", build.make("tune", SHORT, env={"SABOTAGE": "wrong"}))
        rows = build.record["search"]["candidates"]
        wrong = [row for row in rows if row["verdict"] == "wrong answer"]
        self.assertTrue(wrong)
        for row in wrong:
            self.assertFalse(row.get("rounds"), "a wrong candidate was timed")
            self.assertFalse(row["changes"].items() <= build.record["winners"][row["precision"]].items())

    def test_a_budget_below_the_build_time_gives_the_defaults_and_keeps_the_last_record(self):
        build = tuned_build()
        before = build.record_path.read_bytes()
        self.assertIn("the model's defaults", build.make("tune", "BUDGET=1"))
        generated = build.folder / "build/gen/d"
        self.assertEqual((generated / "tuned.c").read_text(), (generated / "defaults.c").read_text())
        self.assertEqual(build.record_path.with_name("previous-record.json").read_bytes(), before)
        self.assertIn("whole number", refusal("make", "tune", "BUDGET=5m", cwd=build.folder))

    def test_a_damaged_record_does_not_replace_the_backup(self):
        build = tuned_build()
        backup = build.record_path.with_name("previous-record.json")
        backup.write_bytes(good := build.record_path.read_bytes())
        build.record_path.write_bytes(good[:500])
        build.make("tune", "BUDGET=1")
        self.assertEqual(
            (backup.read_bytes(), backup.with_name("damaged-record.json").read_bytes()), (good, good[:500])
        )

    def test_a_kill_during_the_last_renames_leaves_library_and_record_together(self):
        build, tools = tuned_build(), new_folder()
        record = build.record
        record["winners"]["d"].update(block_depth=77)
        build.record_path.write_text(json.dumps(record))
        build.make()
        before = state(build)
        kill = f"case $1 in *unfinished/*.json) [ $# -gt 2 ] && kill -9 -$(cat {tools}/group);; esac"
        (tools / "mv").write_text(f'#!/bin/sh\n{kill}\nexec {shutil.which("mv")} "$@"\n')
        (tools / "mv").chmod(0o755)
        script = f"echo $$ >{tools}/group; PATH={tools}:$PATH exec make tune BUDGET=1"
        self.assertEqual(attempt("sh", "-c", script, cwd=build.folder, start_new_session=True).returncode, -9)
        self.assertTrue(all(new != old for new, old in zip(state(build), before, strict=True)))

    def test_ctrl_c_changes_nothing_and_the_next_run_resumes(self):
        build = tuned_build()
        before = state(build)
        interrupt_tune(build, signal.SIGINT)
        self.assertEqual(state(build), before)
        self.assertIn("resuming after", build.make("tune", SHORT))

    def test_a_kill_changes_nothing_and_another_processor_starts_again(self):
        build = tuned_build()
        before = state(build)
        interrupt_tune(build, signal.SIGKILL)
        self.assertEqual(state(build), before)
        self.assertNotIn("resuming", build.make("tune", SHORT, "MACHINE=another"))
        shutil.rmtree(build.folder / "results/another")
        build.make()

    def test_a_full_disk_changes_nothing(self):
        build = tuned_build()
        staged, before = build.record_path.with_name("unfinished"), state(build)
        for name in ("record.json", "report.html.part"):
            staged.mkdir()
            (staged / name).symlink_to("/dev/full")
            self.assertIn("No space left", refusal("make", "tune", "BUDGET=1", cwd=build.folder))
            self.assertEqual(state(build), before)
            shutil.rmtree(staged)

    def test_a_busy_core_is_reported(self):
        build, cpu = tuned_build(), str(min(os.sched_getaffinity(0)))
        with busy_loop(cpu):
            self.assertIn("noisy", run("taskset", "-c", cpu, "make", "tune", "BUDGET=25", cwd=build.folder))


class Profile(unittest.TestCase):
    def test_hot_calls_get_kernels_that_the_record_keeps(self):
        build, profile = tuned_build(), new_folder() / "my profile"
        calls = "dgemm transa=T transb=N m=3 n=3 k=3 layout=R", "dgemm m=90 n=20 k=300", "dsyevd jobz=V n=9"
        profile.write_text("attune-profile 1\nseconds 4\n" + "".join(f"1000 1 {call}\n" for call in calls) + "end\n")
        general = build.record["plans"]
        self.assertIn("For the profile", build.make("tune", f"PROFILE={profile}", "BUDGET=30"))
        record = build.record
        self.assertEqual(
            (record["plans"], {row["call"] for row in record["profile"]["calls"]}), (general, {*calls[:2]})
        )
        for row in record["profile"]["calls"]:
            row["kernel"] = row["call"] == calls[0]
        build.record_path.write_text(json.dumps(record))
        build.make()
        self.assertIn("shape_0", (build.folder / "build/gen/d/fixed_blas.c").read_text())
        self.assertRegex(run(build.folder / "build/bin/attune", "check"), "profile: tuned for 2(.|\n)*answers: right")
        profile.write_text("attune-profile 1\n")
        before = state(build)
        self.assertIn("cut short", refusal("make", "tune", f"PROFILE={profile}", cwd=build.folder))
        self.assertEqual(state(build), before)


class WithRecord(unittest.TestCase):
    def test_rebuilds_the_same_library(self):
        tuned = tuned_build()
        record = tuned.record
        record["winners"]["d"].update(unroll=3, block_depth=100)
        dots = {"method": "blocked_dots", "height": 0, "options": [], "block": 0}
        sizes = [[33, 128], [17, 32], [129, 512]]
        record["plans"]["d"].insert(0, {"operation": "product", "layout": [], "sizes": sizes, "plan": dots})
        tuned.record_path.write_text(json.dumps(record))
        tuned.make()
        explained = run(tuned.folder / "build/bin/attune", "explain", "dgemm m=88 n=20 k=300")
        self.assertRegex(explained, "blocked_dots.*\nfrom: +a measurement")
        copy = new_folder() / "my record.json"
        copy.write_bytes(b"\xef\xbb\xbf" + json.dumps(record, indent=1).replace("\n", "\r\n").encode())
        rebuilt = Build("CC=cc", *LEAN, f"--with-record={copy}")
        copy.unlink()
        shutil.rmtree(tuned.folder / "build/staged"), tuned.library.unlink()
        for build in (rebuilt, tuned):
            build.make("PRECISIONS=d", "build/lib/libblas.so.3")
        self.assertIn(".block_depth = 100,", (rebuilt.folder / "build/gen/d/tuned.c").read_text())
        self.assertEqual(rebuilt.library.read_bytes(), tuned.library.read_bytes())
        shutil.rmtree(tuned.folder / "build/staged"), tuned.library.unlink()
        tuned.make()
        self.assertIn("without --with-record", refusal("make", "tune", cwd=rebuilt.folder))

    def test_a_bad_record_gets_its_cause(self):
        good = tuned_build().first_record
        foreign = "avx2" if good["isa"] == "neon" else "neon"

        def changed(**fields):
            return json.dumps({**good, **fields})

        def with_winners(**values):
            return changed(winners={p: {**good["winners"][p], **values} for p in "sdcz"})

        small_tiles = json.loads(with_winners(tile_vectors=1, tile_columns=1))["winners"]
        for text, cause in {
            json.dumps(good)[:500]: "is damaged, or is not JSON",
            "": "is damaged, or is not JSON",
            "[1]": "is not a tuning record",
            changed(version=99): "format version 99",
            changed(version="1"): 'its version is "1", not a whole number',
            changed(plans={p: [{"plan": {}}] for p in "sdcz"}): "a class has a bad operation",
            changed(costs={p: {"tile": "1; evil()"} for p in "sdcz"}): "the cost tile is",
            changed(profile={"calls": [{"call": "dger m=evil() n=2", "kernel": True}]}): "a kernel that cannot be",
            changed(isa="vax"): "does not know",
            changed(isa=foreign, winners=small_tiles): "the compiler targets",
            changed(winners={}): "no winners",
            with_winners(block_depth=0): "block_depth is 0",
            with_winners(unroll="4; evil()"): "not a whole number",
            with_winners(tile_vectors=4, tile_columns=8): "do not fit the registers",
        }.items():
            folder = new_folder()
            (folder / "record").write_text(text)
            self.assertIn(cause, refusal(source_link() / "configure", "--with-record=record", cwd=folder))
        self.assertIn("cannot be read", refusal(source_link() / "configure", "--with-record=none", cwd=new_folder()))
