"""Fills in a table of ratings by alternating least squares.

attune run --profile recommend.profile python3 recommend.py
"""

import numpy as np
from numpy.typing import NDArray

PEOPLE, FILMS, TASTES = 3000, 400, 12

rng = np.random.default_rng(0)
ratings = rng.normal(size=(PEOPLE, TASTES)) @ rng.normal(size=(TASTES, FILMS))
seen = rng.random((PEOPLE, FILMS)) < 0.3
sides: list[NDArray[np.floating]] = [rng.normal(size=(PEOPLE, TASTES)), rng.normal(size=(FILMS, TASTES))]
for turn in range(30):
    known, table, weights = (sides[1], ratings, seen) if turn % 2 == 0 else (sides[0], ratings.T, seen.T)
    squares = (known[:, :, None] * known[:, None, :]).reshape(len(known), -1)
    normal = (weights @ squares).reshape(-1, TASTES, TASTES) + 0.01 * np.eye(TASTES)
    sides[turn % 2] = np.linalg.solve(normal, ((weights * table) @ known)[:, :, None])[:, :, 0]
print(f"error on unseen ratings {np.abs(sides[0] @ sides[1].T - ratings)[~seen].mean():.2f}")
