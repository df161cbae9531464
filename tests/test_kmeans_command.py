import json
import sys
import unittest
from xml.etree import ElementTree

from support import BUILD, SOURCE, need, new_folder, refusal, run
from tables import blobs, load_npy, npy, saved

ATTUNE = BUILD / "bin/attune"
ROWS = [(1.5, 20), (1.25, 22), (8, -3.5), (9.5, -4), (1, 21), (8.5, -2)]
VALUES = [value for row in ROWS for value in row]


def text(header="x,y\n", separator=",", end="\n", first=""):
    return header + "".join(f"{first.format(i, i + 1)}{x}{separator}{y}{end}" for i, (x, y) in enumerate(ROWS))


def fit(path, *options, **more):
    summary = json.loads(run(ATTUNE, "kmeans", path, "-k", 2, "--json", *options, **more))
    return summary["inertia"], summary["sizes"]


class Reading(unittest.TestCase):
    def test_tables_as_people_save_them(self):
        clean = fit(saved(text()))
        self.assertAlmostEqual(clean[0], 5 + 11 / 24)
        for content in [
            text(header=""),
            "\ufeff" + text(header="x,y\r\n", end="\r\n"),
            text(header="x,y\r", end="\r"),
            text(header="Measurements, 2024\n\nx,y\n", end="\n\n,\n"),
            text(header="My data,\nx,y\n", separator=" , "),
            text(header="sep=;\nx;y\n", separator=";").replace(".", ","),
            text(header="x\ty\n", separator="\t").encode("utf-16"),
            text(header="# x y\n", separator="   ", first="  "),
            text(header='"","x","y"\n', first='"{1}",'),
            text(header='"x" "y"\n', separator=" ", first='"{1}" '),
            text(header=",0,1\n", first="{0},"),
            text(header="0,1\n"),
            text(header="Unnamed: 0,x,y\n", first="{0},"),
            text(header="x,y,\n", end=",\n"),
            text(header='"a, b","c ""d"""\n', first='"', separator='","', end='"\n').replace(".", ","),
        ]:
            with self.subTest(content):
                self.assertEqual(fit(saved(content)), clean)
        self.assertEqual(fit("-", input=text()), clean)
        self.assertEqual(fit(saved(text(header="name,X,y\n", first="row {0},")), "--columns", "x,3"), clean)
        for path in (
            npy(VALUES, (6, 2), ">f8"),
            npy(VALUES, (6, 2), "<f2"),
            npy(VALUES[::2] + VALUES[1::2], (6, 2), "<f4", True),
        ):
            self.assertEqual(fit(path), clean)
        self.assertEqual(fit(npy([-4, -2, 200, 202], (4,), "<i2")), (4, [2, 2]))

    def test_bad_tables_get_line_column_and_cause(self):
        for content, message in {
            text() + "3,\n": "line 8, column 2 (y): '' is missing",
            text() + "NA,4\n": "line 8, column 1 (x): 'NA' is missing",
            text() + "3\n": "line 8, column 2: the row has 1 values",
            text(header="1,oops\n"): "line 1, column 2: 'oops' is not a number",
            text(
                header="name,x,y\n", first="a{0},"
            ): "line 2, column 1 (name): 'a0' is not a number; choose the numeric",
            text(header="", first="{0},"): "column 1 counts the rows",
            text(header="2019,2020\n"): "header of years",
            "x\ty\n1,234\t2\n3\t4\n": "decimal comma or a thousands mark",
            "x;y\n1.234;2,5\n3;4\n": "--decimal",
            "weight\n1,5\n2,25\n3,5\n": "could be two columns",
            "x,y\n": "no rows of numbers",
            "1,1\n1,1\n1,1\n": "only 1 distinct",
        }.items():
            with self.subTest(content):
                self.assertIn(message, refusal(ATTUNE, "kmeans", saved(content), "-k", 2))
        self.assertIn("header claims", refusal(ATTUNE, "kmeans", npy(VALUES, (10**15, 2)), "-k", 2))
        self.assertIn("row 2, column 1", refusal(ATTUNE, "kmeans", npy([1, 2, float("nan"), 4], (2, 2)), "-k", 2))


class Writing(unittest.TestCase):
    def test_saved_centres_label_new_data_by_column_name(self):
        for name in ("centres.csv", "centres.tsv"):
            centres, labels = new_folder() / name, new_folder() / "labels.npy"
            fit(saved(text(header="=x,y\n")), "--centers", centres, "--labels", labels)
            self.assertTrue(centres.read_text().startswith('"\'=x"'))
            first, _, second = load_npy(labels)[:3]
            found = run(ATTUNE, "predict", saved("id,y,=x\na,-3,9\nb,20,1\n"), "--centers", centres)
            self.assertEqual(found, f"{second}\n{first}\n")

    def test_no_input_is_overwritten_and_no_half_file_is_left(self):
        points, out = saved(text()), saved("old", "labels.csv")
        self.assertIn("would destroy", refusal(ATTUNE, "kmeans", points, "-k", 2, "--labels", points))
        limited = "sh", "-c", 'ulimit -f 0; exec "$@"', "sh"
        self.assertIn("cannot write", refusal(*limited, ATTUNE, "kmeans", points, "-k", 2, "--labels", out))
        self.assertEqual([(path.name, path.read_text()) for path in out.parent.iterdir()], [("labels.csv", "old")])

    def test_the_plot_is_small_and_names_stay_text(self):
        plot = new_folder() / "plot.svg"
        fit(saved(text(header="<b>&é,y\n")), "--plot", plot)
        self.assertIn("<b>&é", [node.text for node in ElementTree.parse(plot).iter()])
        fit(npy(blobs(50000, 4), (50000, 4)), "--plot", plot)
        self.assertLess(plot.stat().st_size, 300_000)


class Clients(unittest.TestCase):
    def test_the_readme_example(self):
        self.assertIn("3 clusters", run(ATTUNE, "kmeans", SOURCE / "examples/points.csv", "-k", 3))

    def test_the_ctypes_example(self):
        printed = run(sys.executable, SOURCE / "examples/python/kmeans.py", env={"LD_LIBRARY_PATH": f"{BUILD}/lib"})
        self.assertEqual(printed, "[[0.0, 0.5], [10.0, 10.5]] 1.0\n")

    def test_the_r_package(self):
        need("R")
        library, package = new_folder(), new_folder()
        run("cp", "-R", SOURCE / "bindings/r/attune", package)
        (package / "build").symlink_to(BUILD)  # make cannot use a path with spaces
        run("R", "CMD", "INSTALL", "-l", library, package / "attune", env={"ATTUNE_BUILD": f"{package}/build"})
        self.assertEqual(run("Rscript", SOURCE / "tests/programs/kmeans.R", env={"R_LIBS": str(library)}), "all equal")
