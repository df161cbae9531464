import json
import random
import unittest

from support import DEBIAN_PYTHON, need, need_modules, new_folder, refusal, run
from tables import ATTUNE, VALUES, fit, npy, saved, text


def shape_read(path, *options):
    return tuple(map(int, run(ATTUNE, "kmeans", path, "-k", 1, *options).split()[0:3:2]))


class Reading(unittest.TestCase):
    def test_tables_as_people_save_them(self):
        clean = fit(saved(text()))
        self.assertAlmostEqual(clean[0], 5 + 11 / 24)
        for content in [
            text(header=""),
            "\ufeff" + text(header="x,y\r\n", end="\r\n"),
            text(header="x,y\r", end="\r"),
            text(header="Measurements, 2024\n\nx,y\n", end="\n\n") + ",\n,\n",
            text(header="My data,\nx,y\n", separator=" , "),
            text(header="sep=;\nx;y\n", separator=";").replace(".", ","),
            text(header="x\ty\n", separator="\t").encode("utf-16"),
            text(header="# x y\n", separator="   ", first="  "),
            text(header='"","x","y"\n', first='"{1}",'),
            text(header='"x" "y"\n', separator=" ", first='"{1}" '),
            text(header=",0,1\n", first="{0},"),
            text(header='"2010","2020"\n'),
            text(header="# made today\n#\n# x,y\n", end="\n# checked\n") + "#done\n",
            text(header="x y\n", separator=" ", first="5{0} "),
            text(header='"x" "y"\n', separator=" ", first='"{1}" ').replace(".", ","),
            text(header='"x" "y"\n', separator=" ").replace(".", ","),
            text(header="", separator=" ", first='"5{0}" '),
            text(header="My data\n\nx y\n", separator=" "),
            text(header="Results for 2024\n"),
            text(header="450nm,550nm\n"),
            text(header="", separator=", "),
            text(header="", separator="  ").replace("1.5", "0.15D+01"),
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
            "x,y\n1,2\n,\n3,4\n9,9\n": "line 3 has no values",
            'x\n1.5\n""\n3\n': "line 3 has no values",
            "a\n<0.5\n<0.5\n1\n3\n": "line 2, column 1 (a): '<0.5'",
            "<0.5,<0.5\n1,2\n3,4\n": "line 1, column 1: '<0.5'",
            "a,b\nn.d.,n.d.\n1,2\n3,4\n": "line 2, column 1 (a): 'n.d.'",
            "a,b\n1.5,2.5,oops\n1,2\n3,4\n": "line 2, column 3",
            "a,b\n1,2\n#N/A,4\n5,6\n": "line 3, column 1 (a): '#N/A' is missing",
            "2,64\n5,03\n5,45\n": "line 1 could be two columns",
            "a;b\n1,074;792\n2,500;640\n": "decimal comma or a thousands mark",
            "2010,2015,2020\n1.5,2.5,3.1\n3.5,4.5,1.2\n": "line 1 could be a header of years",
            "400.5,401,401.5\n0.1,0.3,0.2\n0.4,0.1,0.2\n": "line 1 could be a header of numbers",
            "0,1\n0.1,1.105\n0.2,1.221\n": "line 1 could be a point, or the column numbers",
            "My data\n1 2 3\n4 5 7\n": "line 1 could be a title, or a header",
            "a,b\n$2.64,$1\n$5.03,$2\n": "line 2, column 1 (a): '$2.64'",
            "a;b\n2'640.50;1'000\n5'030.00;2'000\n": "line 2, column 1 (a): '2'640.50'",
            "a,b\nred,green\nblue,red\n": "line 2, column 1 (a): 'red'",
            "x,y\n": "no rows of numbers",
            "1,1\n1,1\n1,1\n": "only 1 distinct",
        }.items():
            with self.subTest(content):
                self.assertIn(message, refusal(ATTUNE, "kmeans", saved(content), "-k", 2))
        self.assertIn("header claims", refusal(ATTUNE, "kmeans", npy(VALUES, (10**15, 2)), "-k", 2))
        self.assertIn("row 2, column 1", refusal(ATTUNE, "kmeans", npy([1, 2, float("nan"), 4], (2, 2)), "-k", 2))

    def test_options_settle_each_question(self):
        for content, options, shape in [
            ("x,y\n1,2\n,\n3,4\n9,9\n", ["--skip-empty"], (3, 2)),
            ("x,y\ncm,kg\n1,2\n3,4\n", ["--skip", 1], (2, 2)),
            ("2,64\n5,03\n5,45\n", ["--separator", ";"], (3, 1)),
            ("0,1\n0.1,1.105\n0.2,1.221\n", ["--header"], (2, 2)),
            ("0,1\n0.1,1.105\n0.2,1.221\n", ["--no-header"], (3, 2)),
            ("My data\n1 2 3\n4 5 7\n", ["--header"], (2, 2)),
            ("My data\n1 2 3\n4 5 7\n", ["--no-header"], (2, 3)),
            ("id,2010,2020\n7,1.5,2\n3,2.5,4\n", ["--header"], (2, 3)),
            ("#1,1.5,2\n#2,2.5,4\n", ["--columns", "2-3"], (2, 2)),
            (" 1.0000000-120 3.1400000-114\n 1.5 2.5\n", [], (2, 2)),
        ]:
            with self.subTest(content):
                self.assertEqual(shape_read(saved(content), *options), shape)

    def test_a_clean_file_gets_no_question(self):
        draw = random.Random(3)
        for _ in range(150):
            rows, columns, separator = draw.randint(2, 30), draw.randint(1, 6), draw.choice([",", ";", "\t", " ", ", "])
            form, scale = draw.choice(["{:.0f}", "{:.2f}", "{:e}", "{}"]), draw.choice([20, 500])
            lines = [[form.format(draw.uniform(-scale, scale)) for _ in range(columns)] for _ in range(rows)]
            lines[:0] = [[f"c{j}" for j in range(columns)]] * draw.randint(0, 1)
            content = "".join(separator.join(line) + "\n" for line in lines)
            with self.subTest(content):
                self.assertEqual(shape_read(saved(content)), (rows, columns))

    def test_the_summary_says_how_the_file_was_read(self):
        path = saved(text(header="A title\n# note\n,x,y\n", first="{0},") + ",,\n")
        summary = run(ATTUNE, "kmeans", path, "-k", 2)
        self.assertIn("Separator: comma; header on line 3; left out lines 1, 2, 10; left out column 1\n", summary)
        read = json.loads(run(ATTUNE, "kmeans", path, "-k", 2, "--json"))["read"]
        self.assertEqual(read, {"separator": "comma", "header_line": 3, "lines_left_out": 3, "columns_left_out": 1})

    def test_predict_matches_the_names_in_a_comment(self):
        centres = new_folder() / "centres.csv"
        fit(saved(text(header="# x y\n", separator=" ")), "--centers", centres)
        labels = [
            run(ATTUNE, "predict", saved(content), "--centers", centres)
            for content in ("# x y\n1.5 20\n9 -3\n", "# y x\n20 1.5\n-3 9\n")
        ]
        self.assertEqual((labels[1], sorted(labels[0].split())), (labels[0], ["0", "1"]))

    def test_limits_name_their_cause(self):
        for path in (saved("1," * 100_000 + "2\n"), npy([0] * 100_001, (1, 100_001), "<u1")):
            self.assertIn("has 100001 columns, and the limit is 100000", refusal(ATTUNE, "kmeans", path, "-k", 1))
        self.assertIn("from 1 to 1000000,", refusal(ATTUNE, "kmeans", saved(text()), "-k", 0))

    def test_many_columns_in_another_order(self):
        names = [f"c{j}" for j in range(100_000)]
        centres = saved("\n".join(map(",".join, [names, ["1"] + ["0"] * 99_999, ["0"] * 99_999 + ["1"]])))
        points = saved("\n".join(map(",".join, [names[::-1], ["1"] + ["0"] * 99_999])))
        self.assertEqual(run(ATTUNE, "predict", points, "--centers", centres), "1\n")


class OtherWriters(unittest.TestCase):
    def check(self, folder, count):
        shapes = {path.name: shape_read(path) for path in folder.iterdir()}
        self.assertEqual((shapes, len(shapes)), (dict.fromkeys(shapes, (9, 4)), count))

    def test_numpy_and_pandas(self):
        need_modules("pandas")
        script = """if True:
            import numpy as np, pandas as pd
            a = np.random.default_rng(1).normal(size=(9, 4))
            np.savetxt("1", a); np.savetxt("2", a, header="made today\\na b c d", footer="end")
            np.savetxt("3", a, delimiter=",", header="a,b,c,d", comments=""); np.savetxt("4", 99 * a, "%6d")
            for name, frame in ("n", pd.DataFrame(a, columns=list("abcd"))), ("u", pd.DataFrame(a, list("rstuvwxyz"))):
                frame.to_csv(name + "1"); frame.to_csv(name + "2", index=False)
                frame.to_csv(name + "3", sep=";", decimal=","); frame.to_csv(name + "4", sep="\\t", quoting=2)"""
        run(DEBIAN_PYTHON, "-c", script, cwd=(folder := new_folder()))
        self.check(folder, 12)

    def test_r(self):
        need("Rscript")
        script = """x <- iris[seq(51, 107, 7), 1:4]; write.csv(x, "1"); write.csv2(x, "2"); write.table(x, "3")
            write.table(x, "4", quote=FALSE); write.table(x, "5", dec=","); write.table(x, "6", col.names=FALSE)
            write.table(x, "7", dec=",", row.names=FALSE); write.table(x, "8", sep="\\t", quote=FALSE)"""
        run("Rscript", "-e", script.replace("\n", ";"), cwd=(folder := new_folder()))
        self.check(folder, 8)
