#include "symmetric.h"

#include "householder/product.h"
#include "householder/reductions.h"
#include "reference.h"
#include "routines.h"

index_t syevd(bool with_vectors, part stored, view a, real *values, scalar *work, real *real_work) {
    const int n = (int)a.rows, shift = stored == LOWER;
    scalar *tau = work;
    real *beside = real_work;
    if (!needs_no_scaling(largest_part(a, stored)) || tridiagonalize(stored, a, values, beside, tau) == DECLINED)
        return DECLINED;
    const view z = column_major(work + n, n, n, n);
    int info;
    if (!with_vectors) return sterf(&n, values, beside, &info), info;
    const index_t outcome = tridiagonal_eigenvectors(values, beside, z);
    if (outcome == DECLINED) reference_steqr("I", &n, values, beside, z.at, &n, real_work + n, &info, 1);
    apply_q(shift ? QR : QL, true, false, block(a, shift, !shift, n - 1, n - 1), tau, rows_from(z, shift, n - 1));
    copy_part(z, WHOLE, a);
    return outcome == DECLINED ? info : outcome;
}
