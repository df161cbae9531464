/* A = L D L^T, or L D L^H, with Bunch and Kaufman's pivots, in LAPACK's form. Declines when memory has run out. */
#pragma once
#include "lapack/lapack.h"

INTERNAL index_t factor_indefinite(part stored, bool hermitian, view a, integers pivots) TYPED(factor_indefinite);
INTERNAL void solve_indefinite(part stored, bool hermitian, view a, integers pivots, view b) TYPED(solve_indefinite);
