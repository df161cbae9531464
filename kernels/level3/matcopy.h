/* OpenBLAS's ?omatcopy and ?imatcopy: B = alpha op(A), where B is column-major and op(A) is a view. */
#pragma once
#include "view.h"

INTERNAL void copy_scaled(scalar alpha, view a, view b) TYPED(copy_scaled);
INTERNAL void move_scaled(scalar alpha, view a, view b) TYPED(move_scaled); /* both start at the same place */
INTERNAL void transpose_in_place(view square) TYPED(transpose_in_place);
