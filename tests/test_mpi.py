import json
import random
import unittest

from support import BUILD, MPIRUN, attempt, need, new_folder, run
from tables import blobs, load_npy, npy, saved

ALONE = (BUILD / "bin/attune",)


def ranks(count):
    need("mpirun", str(BUILD / "bin/attune-mpi"))
    return *MPIRUN, count, BUILD / "bin/attune-mpi"


def fit(launcher, points, *options, env=None):
    folder = new_folder()
    outputs = "--centers", folder / "c.npy", "--labels", folder / "l.npy"
    summary = json.loads(run(*launcher, "kmeans", points, "--json", *outputs, *options, env=env))
    return {**summary, "fit_seconds": 0}, load_npy(folder / "c.npy"), load_npy(folder / "l.npy")


class KMeans(unittest.TestCase):
    def test_every_schedule_and_rank_count_gives_the_same_bits(self):
        with_empty_clusters = "--init", npy([0.0] * 3 + [50.0] * 9, (4, 3))
        for points, options in [
            (npy(blobs(9000, 3), (9000, 3), fortran=True), ("-k", 7, "--restarts", 3, "--seed", 5)),
            (npy(blobs(6000, 40), (6000, 40), "<f4"), ("-k", 80, "--max-iter", 9)),
            (npy(blobs(300, 3), (300, 3)), with_empty_clusters),
        ]:
            alone = fit(ALONE, points, *options)
            for count, schedule in ((2, "static"), (3, "push"), (2, "pull"), (5, "pull")):
                self.assertEqual(fit(ranks(count), points, *options, "--schedule", schedule), alone, (count, schedule))

    def test_pull_works_without_one_sided_communication(self):
        points, options = npy(blobs(3000, 3), (3000, 3)), ("-k", 4, "--schedule", "pull")
        no_windows = {"OMPI_MCA_osc": "^sm,ucx,pt2pt,rdma"}
        self.assertEqual(fit(ranks(3), points, *options, env=no_windows), fit(ALONE, points, "-k", 4))

    def test_an_error_ends_all_ranks_with_one_message(self):
        late_nan = npy([*blobs(999, 2), 1, float("nan")], (1000, 2))
        for path, cause in ((late_nan, "row 1000, column 2"), (saved("1,2\n3\n4,5\n"), "line 2")):
            done = attempt(*ranks(3), "kmeans", path, "-k", 2)
            self.assertNotEqual(done.returncode, 0)
            self.assertEqual((done.stderr.count("attune: "), done.stderr.count(cause)), (1, 1))


class Scan(unittest.TestCase):
    def check(self, launcher, count):
        draw, product, wanted, stack = random.Random(count), [1, 0, 0, 1], [], []
        for _ in range(count):
            a, b, c, d = matrix = draw.choice([(1, 1, 0, 1), (1, 0, 1, 1), (0, 1, 1, 0)])
            product = [value for x, y in (product[:2], product[2:]) for value in (x * a + y * c, x * b + y * d)]
            wanted, stack = wanted + product, [*stack, *matrix]
        out = new_folder() / "products.npy"
        run(*launcher, "scan", npy(stack, (count, 2, 2), "<i4" if count % 2 else "<f4"), out)
        self.assertEqual(load_npy(out), wanted)

    def test_alone(self):
        self.check(ALONE, 41)

    def test_across_ranks_even_more_than_matrices(self):
        for count, matrices in ((2, 41), (3, 20), (5, 3)):
            self.check(ranks(count), matrices)
