/* The reference's reductions work in blocks until little is left, and hand that to routines that are ours. They ask
 * ilaenv how little. */
#pragma once
#include "base.h"

/* What to tell them in place of ilaenv's answer. */
index_t attune_adjusted_answer(index_t asks, const char *name, size_t name_length, index_t n1, index_t n2, index_t n3,
                               index_t answer);
