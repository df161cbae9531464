/* Q^H A P = B, and Q^H A Q = H: a reflector from each side in turn. */
#include "reductions.h"
#include "working_copy.h"

/* A wide matrix is reduced as its transpose, which conjugates each tau. A finished row goes straight to `a`, since the
 * reflectors from the right go on to change the rest of its vector. */
index_t bidiagonalize(view given, real *d, real *e, scalar *left_tau, scalar *right_tau) {
    const bool wide = given.rows < given.columns;
    const view a = wide ? transposed(given) : given;
    const index_t m = a.rows, n = a.columns;
    if (n == 0 || !fits_working_copy(m, n)) return DECLINED;
    scalar *column_tau = wide ? right_tau : left_tau, *row_tau = wide ? left_tau : right_tau;
    SURE_SCRATCH(room, working_bytes(m, n));
    const view copy = working_copy(&a, room.at);
    scalar *v = spare_vector(copy, 0), *row = spare_vector(copy, 1);
    clear_vectors(row, (span){0, n});
    for (index_t j = 0; j < n; j++) {
        const span later = {j + 1, n};
        scalar tau = take_reflector(element(copy, 0, j), (span){j, m}, v);
        column_tau[j] = conjugate_if(wide, tau), d[j] = real_part(*element(copy, j, j)), row_tau[j] = 0;
        reflect_left(&copy, (span){j, m}, later, v, conjugate_if(true, tau));
        if (j + 1 < n) copy_run(element(copy, j, j + 1), copy.across, row + j + 1, 1, n - j - 1, true);
        copy_run(element(copy, j, j), 1, element(a, j, j), a.down, m - j, false);
        if (j + 1 == n) break;
        tau = take_reflector(row, later, v);
        row_tau[j] = conjugate_if(wide, tau), e[j] = real_part(row[j + 1]);
        reflect_right(&copy, (span){j + 1, m}, later, v, tau);
        copy_run(row + j + 1, 1, element(a, j, j + 1), a.across, n - j - 1, true);
    }
    return 0;
}

index_t reduce_to_hessenberg(view a, span active, scalar *tau) {
    const view changed = part_of(a, (span){0, active.end}, (span){active.first, a.columns});
    if (length_of(active) < 2 || !fits_working_copy(changed.rows, changed.columns)) return DECLINED;
    SURE_SCRATCH(room, working_bytes(changed.rows, changed.columns));
    const view copy = working_copy(&changed, room.at);
    scalar *v = spare_vector(copy, 0);
    for (index_t j = 0, step = active.first; step + 1 < active.end; j++, step++) {
        const span rows = {step + 1, active.end};
        tau[step] = take_reflector(element(copy, 0, j), rows, v);
        reflect_right(&copy, (span){0, active.end}, (span){j + 1, length_of(active)}, v + active.first, tau[step]);
        reflect_left(&copy, rows, (span){j + 1, copy.columns}, v, conjugate_if(true, tau[step]));
    }
    copy_out(copy.at, copy.across, changed);
    return 0;
}
