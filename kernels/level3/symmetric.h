#pragma once
#include "multiply.h"

/* The product, for an A of which only one triangle is stored. */
INTERNAL void multiply_symmetric(const product *p, part stored, bool hermitian) TYPED(multiply_symmetric);

/* The product and its reflection, added to one triangle of a column-major C. */
INTERNAL void multiply_both_ways(const product *p, bool hermitian) TYPED(multiply_both_ways);
