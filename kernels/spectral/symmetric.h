/* syevd and heevd, for a matrix that fits a working copy and needs no scaling, with no query on the way. */
#pragma once
#include "lapack/lapack.h"

/* Each work array holds a column. With vectors, `work` holds a square more, and `real_work` two columns more. */
INTERNAL index_t syevd(bool with_vectors, part stored, view a, real *values, scalar *work, real *real_work)
    TYPED(syevd);
