/* Eigenvalues and right eigenvectors of a general matrix. A real one keeps the imaginary parts in an array of their
 * own; in the complex precisions that array is not used. */
#pragma once
#include "auxiliary/auxiliary.h"
#include "sweep.h"

/* lahqr: iterates on the active part of H, and with `whole` leaves the Schur form. */
INTERNAL index_t iterate_to_schur(bool whole, view h, span active, scalar *values, scalar *imaginary, view z)
    TYPED(iterate_to_schur);

/* Z = Z X, where X holds the eigenvectors of the Schur form T. Declines where one would need scaling. */
INTERNAL index_t multiply_by_eigenvectors(view t, view z) TYPED(multiply_by_eigenvectors);

/* For a matrix that fits a working copy and needs no scaling. Vectors that are not wanted have no rows. */
INTERNAL index_t geev(view a, scalar *values, scalar *imaginary, view left, view right, scalar *work, real *real_work)
    TYPED(geev);

/* trevc3, for all the vectors, transformed back. */
INTERNAL index_t trevc3(char side, view t, view left, view right, scalar *work, index_t work_count, real *real_work)
    TYPED(trevc3);
