#pragma once
#include "lapack.h"

/* LU of a narrow or tiny matrix, one column at a time. Leaves each pivot's row, counted from 0, in `rows`, and returns
 * the 1-based column of the first zero pivot, or 0. */
#define eliminate TYPED(eliminate)
INTERNAL index_t eliminate(const view *a, index_t *rows);
