#pragma once
#include "lapack.h"

/* Cholesky for a matrix that stays in cache. Returns the 1-based column whose pivot is not positive, or 0. */
INTERNAL index_t cholesky_by_strips(const view *lower, bool threaded) TYPED(cholesky_by_strips);
