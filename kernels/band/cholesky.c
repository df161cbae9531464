#include "band.h"
#include "ring.h"

/* The updates use the pivot's reciprocal, which keeps its square root off the critical path. */
INLINE index_t factor_by_columns(view l, index_t below) {
    for (index_t j = 0; j < l.rows; j++) {
        const view a = block(l, j, j, min(below + 1, l.rows - j), 0);
        const real pivot = real_part(*a.at);
        if (!(pivot > 0)) return *a.at = pivot, j + 1;
        const real root = square_root(pivot);
        const bool usual = __builtin_expect(has_safe_reciprocal(pivot), true);
        const real inverse = usual ? 1 / pivot : 1, inverse_root = usual ? root * inverse : 1;
        for (index_t i = 1; !usual && i < a.rows; i++) *element(a, i, 0) /= root;
        *a.at = root;
        for (index_t c = 1; c < a.rows; c++) {
            const scalar own = *element(a, c, 0), ratio = conjugate_if(true, own) * inverse;
            ROLLED for (index_t i = c; i < a.rows; i++) * element(a, i, c) =
                subtract_product(*element(a, i, c), *hidden(element(a, i, 0)), ratio);
            *element(a, c, 0) = own * inverse_root;
        }
    }
    return 0;
}

/* Rows above the diagonal, in its vector, hold nothing that matters. */
static index_t factor_in_ring(ring r) {
    const index_t n = r.a.rows;
    index_t j = 0;
    for (index_t c = 0; c < r.below + RING_LEAD; c++) enter_ring(&r, c);
    for (; j < n; j++) {
        enter_ring(&r, j + r.below + RING_LEAD), leave_ring(&r, j - RING_LEAD);
        const index_t top = j & -WIDTH, end = min(n, j + r.below + 1);
        scalar *x = in_ring(&r, top, j);
        const real pivot = real_part(x[j - top]), inverse = 1 / (pivot > SMALLEST_SAFE ? pivot : 1);
        if (!(pivot > SMALLEST_SAFE && pivot < LARGEST_SAFE)) break;
        for (index_t c = j + 1; c < end; c++) {
            const index_t first = c & -WIDTH;
            subtract_in_ring(slot_of(&r, c), x + first - top, conjugate_if(true, x[c - top]) * inverse, end - first);
        }
        const real root = square_root(pivot);
        for (index_t i = 0; i < end - top; i += WIDTH) store(x + i, load(x + i) * (root * inverse));
        x[j - top] = root;
    }
    for (index_t c = j - RING_LEAD + (j < n); c < min(n, j + r.below + 1); c++) leave_ring(&r, c);
    return j;
}

static index_t factor_by_panels(view l, index_t below, index_t width, scalar *room) {
    for (index_t j = 0; j < l.rows; j += width) {
        const index_t columns = min(width, l.rows - j), rest = min(below, l.rows - j - columns),
                      zeros = max(0, columns - below);
        const view stored = block(l, j, j, columns + rest, columns), panel = open_window(stored, below, 0, room);
        const view l11 = rows_from(panel, 0, columns), l21 = block(panel, columns, zeros, rest, columns - zeros);
        const index_t failed = cholesky(&l11);
        if (!failed) {
            apply_right(SOLVE, l21, diagonal_block((triangle){adjoint(l11), UPPER, false}, zeros, l21.columns), 1);
            gemmt(LOWER, -1, l21, adjoint(l21), 1, block(l, j + columns, j + columns, rest, rest));
        }
        copy_band(panel, stored, below, 0);
        if (failed) return j + failed;
    }
    return 0;
}

index_t factor_band_cholesky(view lower, index_t below) {
    if (lower.rows == 0) return 0;
    below = min(below, lower.rows - 1);
    const plan how = plan_for(OP_BAND, IS_TRIANGLE | (lower.down != 1 ? IS_A_BY_ROWS : 0), max(1, below), 1, 1);
    const index_t width = how.block * BLOCK_UNIT;
    ring r = ring_for(lower, below, 0, 0, below);
    HEAP_SCRATCH(room, width ? window_scalars(width + below, width) * (index_t)sizeof(scalar) : ring_bytes(&r));
    if (width && room.at) return factor_by_panels(lower, below, width, room.at);
    r.at = room.at;
    /* The ring stops at a pivot that needs care. */
    const index_t done = how.way == SWEEP && room.at ? factor_in_ring(r) : 0, rest = lower.rows - done;
    const index_t failed = factor_by_columns(block(lower, done, done, rest, rest), below);
    return failed ? done + failed : 0;
}
