/* Reflects small matrices in their diagonal, a square of vectors at a time. A Hermitian reflection conjugates. */
#pragma once
#include "product.h"

/* Writes both triangles of a column-major matrix to `full`, whose columns are whole vectors. */
INTERNAL void fill_out(const view *a, part stored, bool hermitian, scalar *full, index_t leading) TYPED(fill_out);

/* C = beta C + T + the reflection of T, on the stored part of a column-major C. */
INTERNAL void add_with_reflection(const view *c, part stored, bool hermitian, scalar beta, const scalar *t,
                                  index_t leading) TYPED(add_with_reflection);
