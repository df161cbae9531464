/* Plain dense matrices, for checks in norm. They last until a hundred or so more have been made. */
#pragma once
#include "calling.h"
#include "view.h"

view dense(index_t rows, index_t columns); /* of zeros */
view dense_copy(view a);
view symmetric_copy(view a, part stored, bool hermitian);
view product_of(view a, view b);

static inline view view_of(const operand *a) { return column_major(a->data, a->rows, a->columns, a->leading); }

/* Plain, graded, of low rank, sparse, or near an end of the range. */
operand hard_matrix(int rows, int columns);

void expect_same(view got, view wanted); /* to rounding, in the Frobenius norm */
void expect_orthonormal(view columns);
