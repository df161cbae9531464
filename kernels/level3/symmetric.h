#pragma once
#include "multiply.h"

/* The product, for an A of which only one triangle is stored. */
#define multiply_symmetric TYPED(multiply_symmetric)
INTERNAL void multiply_symmetric(const product *p, part stored, bool hermitian);

/* The product and its reflection, added to one triangle of a column-major C. */
#define multiply_both_ways TYPED(multiply_both_ways)
INTERNAL void multiply_both_ways(const product *p, bool hermitian);
