"""The table of routines from which every front and cblas.h are written."""

from __future__ import annotations

from typing import NamedTuple

from .arguments import ALPHA, BETA, DIAG, SIDE, UPLO, Argument, matrix, number, sizes, trans


class Routine(NamedTuple):
    names: dict[str, str]  # by precision
    arguments: list[Argument]
    call: str


def prefixed(stem: str, letters: str = "sdcz") -> dict[str, str]:
    return {letter: letter + stem for letter in letters}


ORDER = "side == LEFT ? m : n"


def rank_k(refused: str, factors: str) -> list[Argument]:
    return [
        *UPLO,
        *trans(complex_refuses=refused),
        *sizes("n k"),
        *number("alpha", factors),
        *matrix("a", "n", "k", "trans"),
        *number("beta", factors),
        *matrix("c", "n", "n", written=True),
    ]


ROUTINES = [
    Routine(
        prefixed("gemm"),
        trans("transa")
        + trans("transb")
        + sizes("m n k")
        + ALPHA
        + matrix("a", "m", "k", "transa")
        + matrix("b", "k", "n", "transb")
        + BETA
        + matrix("c", "m", "n", written=True),
        "gemm(alpha, A, B, beta, C)",
    ),
    Routine(prefixed("syrk"), rank_k("ADJOINT", "scalar"), "syrk(uplo, alpha, A, beta, C)"),
    Routine(prefixed("herk", "cz"), rank_k("TRANSPOSE", "real"), "herk(uplo, alpha, A, beta, C)"),
    Routine(
        prefixed("trsm"),
        SIDE
        + UPLO
        + trans("transa")
        + DIAG
        + sizes("m n")
        + ALPHA
        + matrix("a", ORDER, ORDER, "transa")
        + matrix("b", "m", "n", written=True),
        "trsm(side == LEFT, alpha, triangle_of(A, uplo, transa, diag), B)",
    ),
]
