#pragma once
#include "lapack.h"

/* Cholesky for a matrix that stays in cache. Returns the 1-based column whose pivot is not positive, or 0. */
constexpr int STRIP_ROWS = STRIP_VECTORS * WIDTH;
constexpr int LARGEST_BY_STRIPS = 1536;

/* A strip of a row-major matrix is always copied, and another if `copies`. */
INTERNAL index_t cholesky_by_strips(const view *lower, bool threaded, bool copies) TYPED(cholesky_by_strips);
