/* QR with column pivoting. A pivot is chosen by what is left of each column's squared norm, which is kept up to date by
 * subtraction, and found afresh when that has cancelled too much. */
#include "auxiliary/auxiliary.h"
#include "level1/level1.h"
#include "qr.h"
#include "working_copy.h"

INLINE real norm_below(view a, index_t row, index_t j) { return euclidean_norm(a.rows - row, element(a, row, j), 1); }

/* `left` is each column's norm below the finished rows, and `known` what that was when it was last found afresh. */
static void downdate_norms(view a, index_t step, real *left, real *known) {
    const real enough = square_root(REAL_EPSILON / 2);
    for (index_t j = step + 1; j < a.columns; j++) {
        if (left[j] == 0) continue;
        const real kept = 1 - squared_modulus(*element(a, step, j) / left[j]), share = left[j] / known[j];
        if (kept * share * share > enough) left[j] *= square_root(kept);
        else left[j] = known[j] = norm_below(a, step + 1, j);
    }
}

static void factor_in_copy(view a, integers order, scalar *tau) {
    SURE_SCRATCH(room, working_bytes(a.rows, a.columns));
    const view copy = working_copy(&a, room.at);
    scalar *v = spare_vector(copy, 0);
    real *left = (real *)spare_vector(copy, 1), *known = (real *)spare_vector(copy, 2);
    for (index_t j = 0; j < a.columns; j++) left[j] = known[j] = norm_below(copy, 0, j), put_integer(order, j, j + 1);
    for (index_t j = 0; j < min(a.rows, a.columns); j++) {
        index_t pivot = j;
        for (index_t c = j + 1; c < a.columns; c++) pivot = left[c] > left[pivot] ? c : pivot;
        const index_t number = get_integer(order, pivot);
        put_integer(order, pivot, get_integer(order, j)), put_integer(order, j, number);
        left[pivot] = left[j], known[pivot] = known[j];
        for (index_t i = 0; i < a.rows; i += WIDTH) {
            const vector held = load(element(copy, i, pivot));
            store(element(copy, i, pivot), load(element(copy, i, j))), store(element(copy, i, j), held);
        }
        tau[j] = take_reflector(element(copy, 0, j), (span){j, a.rows}, v);
        reflect_left(&copy, (span){j, a.rows}, (span){j + 1, a.columns}, v, conjugate_if(true, tau[j]));
        if (j + 1 < a.rows) downdate_norms(copy, j, left, known);
    }
    copy_out(copy.at, copy.across, a);
}

index_t geqp3(view a, integers order, scalar *tau) {
    for (index_t j = 0; j < a.columns; j++)
        if (get_integer(order, j)) return DECLINED;
    if (!fits_working_copy(a.rows, a.columns)) return DECLINED;
    return factor_in_copy(a, order, tau), 0;
}
