#pragma once
#include "multiply.h"

/* The product, for an A of which only one triangle is stored. */
#define multiply_symmetric TYPED(multiply_symmetric)
INTERNAL void multiply_symmetric(const product *p, part stored, bool hermitian);
