#pragma once
#include "product.h"

/* Products of one shape. The operands of each lie a stride further on, or where three lists point. */
typedef struct {
    product first;
    index_t count, stride_a, stride_b, stride_c;
    const scalar *const *list_a, *const *list_b;
    scalar *const *list_c;
} batch;

INTERNAL void multiply_batch(const batch *all) TYPED(multiply_batch);
