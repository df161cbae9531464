/* Shares a product among threads: by blocks of C, and by fixed chunks of a long k. */
#pragma once
#include "product.h"

/* For the blocked plans and the split tile. */
INTERNAL void multiply_partitioned(const product *p, plan how) TYPED(multiply_partitioned);
