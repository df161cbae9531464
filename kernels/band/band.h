/* Band matrices, as views whose columns are one element closer than they are stored. */
#pragma once
#include "lapack/lapack.h"

INLINE view band_view(const scalar *at, index_t rows, index_t columns, index_t leading, index_t above) {
    return column_major(at + above, rows, columns, leading - 1);
}

INTERNAL index_t factor_band_cholesky(view lower, index_t below) TYPED(factor_band_cholesky);

/* The band has room for `below` more diagonals above. L keeps each column as it was before later swaps. */
INTERNAL index_t factor_band_lu(view a, index_t below, index_t above, integers pivots) TYPED(factor_band_lu);
INTERNAL void solve_band_lu(view a, index_t below, index_t above, integers pivots, view b) TYPED(solve_band_lu);

constexpr int WIDEST_BAND_PANEL = 48;
