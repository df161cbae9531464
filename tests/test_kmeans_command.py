import unittest
from xml.etree import ElementTree

from support import BUILD, DEBIAN_PYTHON, SOURCE, need, need_modules, new_folder, refusal, run
from tables import ATTUNE, blobs, fit, load_npy, npy, saved, text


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
        need_modules("numpy")
        env = {"LD_LIBRARY_PATH": f"{BUILD}/lib", "PYTHONPATH": str(SOURCE / "examples/python")}
        printed = run(DEBIAN_PYTHON, "-B", "-m", "kmeans", env=env)
        self.assertEqual(printed, "[[0.0, 0.5], [10.0, 10.5]] 1.0\n")
        script = """if True:
            import numpy as np
            from kmeans import kmeans
            rows = np.random.default_rng(1).integers(0, 200, (301, 7)).astype(float)
            kinds = [rows.astype(kind) for kind in ("f4", ">f8", "i2", "u1", "f2", object)]
            for same in [np.asfortranarray(rows), np.repeat(rows, 2, 1)[:, ::2], rows.tolist(), *kinds]:
                print(all(map(np.array_equal, kmeans(same, 4), kmeans(rows, 4))))"""
        self.assertEqual(run(DEBIAN_PYTHON, "-B", "-c", script, env=env), "True\n" * 9)

    def test_the_r_package(self):
        need("R")
        package = new_folder()
        run("cp", "-R", SOURCE / "bindings/r/attune", package)
        (package / "build").symlink_to(BUILD)  # make cannot use a path with spaces
        run("R", "CMD", "build", "attune", cwd=package)
        archive, settings = next(package.glob("attune_*.tar.gz")), {"ATTUNE_BUILD": f"{package}/build"}
        no_index = new_folder() / "profile"  # or the check would ask CRAN for its list of packages
        no_index.write_text("options(repos = character())")
        checked = run(
            "R", "CMD", "check", "--no-manual", archive, cwd=package, env={**settings, "R_PROFILE_USER": str(no_index)}
        )
        self.assertIn("Status: OK", checked)
        library = package / "attune.Rcheck"
        self.assertEqual(run("Rscript", SOURCE / "tests/programs/kmeans.R", env={"R_LIBS": str(library)}), "all equal")
