/* One step of Francis's QR iteration on a Hessenberg matrix, with two shifts. */
#pragma once
#include "view.h"

typedef struct {
    view h, z;  /* z is the rows that take the transformations too, if any */
    span whole; /* the rows and columns of H that must be kept up to date */
} schur_problem;

/* `start` is the first column of (H - s1)(H - s2), to any scale. */
INTERNAL void chase_bulge(const schur_problem *p, span active, const scalar start[3]) TYPED(chase_bulge);
