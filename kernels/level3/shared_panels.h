/* A large product in which the cores that share a cache also share each packed panel of B. */
#pragma once
#include "product.h"
#include "runtime/team.h"

/* Returns false, having done nothing, if there is too little to share or no memory. */
INTERNAL bool multiply_with_shared_panels(const product *p, plan how, index_t depth, team workers)
    TYPED(multiply_with_shared_panels);
