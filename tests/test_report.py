import csv
import html
import json
import os
import re
import shutil
import sys
import unittest

from gen.settings import SETTINGS
from netlib import SYSTEM
from support import BUILD, SOURCE, Build, attempt, need, new_folder, refusal, run
from tables import saved

EXAMPLE = SOURCE / "results/example/record.json"
MEASURE = """<script>onload = () => {
  const page = frames[0].document, charts = [...page.querySelectorAll("svg.chart")];
  const clipped = charts.flatMap(chart => [...chart.querySelectorAll("text")].filter(text => {
    const inner = text.getBoundingClientRect(), outer = chart.getBoundingClientRect();
    return inner.left < outer.left - 2 || inner.right > outer.right + 2 || inner.bottom > outer.bottom + 2;
  })).map(text => text.textContent);
  const spill = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  document.title = JSON.stringify({charts: charts.length, clipped, spill});
}</script>"""


def report_for(**changes):
    path = new_folder() / "record.json"
    path.write_text(json.dumps({**json.loads(EXAMPLE.read_text()), **changes}))
    run(sys.executable, "-B", "-m", "tune.report", "write", path, cwd=SOURCE)
    return path.with_name("report.html")


class Report(unittest.TestCase):
    def test_earlier_records_still_open_and_the_example_report_is_current(self):
        self.assertEqual(report_for().read_text(), EXAMPLE.with_name("report.html").read_text())
        for path in [EXAMPLE, *SOURCE.glob("tests/records/*.json")] * (os.uname().machine == "x86_64"):
            record = json.loads(path.read_text())
            build = Build(f"--with-record={path}", f"--isa={record['isa']}")
            said = attempt("make", "build/gen/tuned.stamp", cwd=build.folder).stderr
            source, page = (build.folder / "build/gen/z/tuned.c").read_text(), report_for(**record).read_text()
            for name, value in record["winners"]["z"].items():
                applies = f".{name} = {value}," in source
                self.assertTrue(applies or (name in said and f"{name}: no longer applies" in page), name)
                self.assertEqual(applies, name in SETTINGS)
            self.assertEqual(source.count("{OP_"), len(record.get("plans", {}).get("z", [])))

    def test_the_verdict_comes_first_and_is_frank(self):
        record = json.loads(EXAMPLE.read_text())
        ours = [row for row in record["speeds"] if row["version"] not in [r["name"] for r in record["rivals"]]]
        curve = [row for row in ours if (row["study"], row["routine"]) == ("size", "dgemm")]
        curve[-1]["gflops"] = curve[-2]["gflops"] / 2
        for name, share, expected in (
            ("reference", 0.1, "10.0x as fast as the reference BLAS, which is no real rival.*RIVALS="),
            ("BLIS", 2, "0.50x as fast as the fastest rival here, mostly BLIS.*It loses on dgemm at n=4 "),
        ):
            rival = [{**row, "version": name, "gflops": share * row["gflops"]} for row in curve]
            page = report_for(rivals=[{"name": name, "system": True}], speeds=ours + rival).read_text()
            first = page.split("<section>")[1]
            self.assertRegex(first, expected + ".*Regret.*Our own speed dips for dgemm")
        idle = {**record["search"], "candidates": [], "fit_error": dict.fromkeys("sdcz")}
        page = report_for(search=idle, plans={p: [] for p in "sdcz"}).read_text()
        self.assertIn("double precision: nothing beat", page)

    def test_it_needs_nothing_else_and_names_stay_text(self):
        page = report_for(processor="=<script>alert(1)</script>")
        self.assertNotRegex(page.read_text(), r"<script|src=|href=|url\(")
        with page.with_suffix(".csv").open(newline="") as file:
            self.assertIn("'=<script>alert(1)</script>", [cell for row in csv.reader(file) for cell in row])

    def test_in_a_browser_at_desktop_and_phone_widths(self):
        need("chromium")
        offline = "--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"
        options = ["--headless", "--disable-gpu", "--disable-quic", *offline, *["--no-sandbox"] * (os.geteuid() == 0)]
        for width in (1280, 360):
            frame = f'<iframe width={width} height=900 srcdoc="{html.escape(report_for().read_text())}"></iframe>'
            page = saved("<meta charset=utf-8>" + frame + MEASURE, "frame.html")
            shown = run(
                shutil.which("chromium"), *options, f"--user-data-dir={new_folder()}", "--dump-dom", page.as_uri()
            )
            found = json.loads(html.unescape(re.search("<title>({.*?})</title>", shown)[1]))
            self.assertGreaterEqual(found.pop("charts"), 10)
            self.assertEqual(found, {"clipped": [], "spill": 0})


class Bench(unittest.TestCase):
    def test_times_shapes_and_logs_beside_another_library(self):
        need(other := f"{SYSTEM}/blas/libblas.so.3")
        line = "attune: dgemm transa=N transb=T m=5 n=3 k=7 lda=7 ldb=7 ldc=3 layout=R 0.100 us\n"
        log = saved("the program's own words\n" + line * 3 + "attune: drotm n=3 incx=1 incy=1 0.010 us\n")
        table = run(BUILD / "bin/attune", "bench", other, "--log", log, "strsm side=R m=9 n=4", "dpotrf n=8")
        self.assertRegex(table, r"strsm +RLNN +9 +4 .*x\ndpotrf .* not in both.*\ndgemm +TN +3 +5 +7 +3 .*x\n")
        self.assertIn("1 logged calls", table)
        self.assertIn("cannot time", refusal(BUILD / "bin/attune", "bench", other, "dgemm"))
        self.assertIn("could not time", refusal(BUILD / "bin/attune", "bench", "no-such.so", "dgemm n=4"))

    def test_explain_prints_a_plan_without_running_it(self):
        text = run(BUILD / "bin/attune", "explain", "dgemm m=90 n=20 k=300", "zpotrf uplo=U n=30000", "sdot n=9")
        self.assertRegex(text, r"problem: product, 90 x 20 x 300.*\nplan: +\w+ .*\nfrom: +(the model|a measurement)")
        self.assertRegex(text, r"cholesky, 30000 .*a_by_rows.*\nplan: +task_graph .* panels of \d+(.|\n)*plan: +none")
        self.assertIn("cannot explain", refusal(BUILD / "bin/attune", "explain", "dgemm"))
