/* Products that need no blocks. Each needs c.down = 1, no size 0 and alpha not 0. */
#pragma once
#include "product.h"

INTERNAL void multiply_direct(const product *p, plan how) TYPED(multiply_direct);
INTERNAL void multiply_direct_transposed(const product *p, plan how) TYPED(multiply_direct_transposed);
INTERNAL void multiply_direct_dots(const product *p, plan how) TYPED(multiply_direct_dots);
INTERNAL void multiply_in_split_tiles(const product *p) TYPED(multiply_in_split_tiles);
