"""Small files for the k-means and scan tests."""

import ast
import json
import random
import struct

from support import BUILD, new_folder, run

CODES = {"f8": "d", "f4": "f", "f2": "e", "i8": "q", "i4": "i", "i2": "h", "u1": "B"}

ATTUNE = BUILD / "bin/attune"
ROWS = [(1.5, 20), (1.25, 22), (8, -3.5), (9.5, -4), (1, 21), (8.5, -2)]
VALUES = [value for row in ROWS for value in row]


def text(header="x,y\n", separator=",", end="\n", first=""):
    return header + "".join(f"{first.format(i, i + 1)}{x}{separator}{y}{end}" for i, (x, y) in enumerate(ROWS))


def fit(path, *options, **more):
    summary = json.loads(run(ATTUNE, "kmeans", path, "-k", 2, "--json", *options, **more))
    return summary["inertia"], summary["sizes"]


def saved(content, name="points.csv"):
    path = new_folder() / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def npy(values, shape, kind="<f8", fortran=False):
    header = str({"descr": kind, "fortran_order": fortran, "shape": shape}).ljust(117) + "\n"
    data = struct.pack(f"{kind[0]}{len(values)}{CODES[kind[1:]]}", *values)
    return saved(b"\x93NUMPY\1\0" + struct.pack("<H", 118) + header.encode() + data, "points.npy")


def load_npy(path):
    content = path.read_bytes()
    code = CODES[ast.literal_eval(content[10:128].decode())["descr"][1:]]
    return [value for (value,) in struct.iter_unpack(code, content[128:])]


def blobs(rows, columns):
    draw = random.Random(rows)
    return [draw.gauss(3 * (i // columns * 5 // rows == i % columns), 1) for i in range(rows * columns)]
