/* A band of a few vectors is factored in a ring of copies of its columns. Each row keeps its lane there, so an update
 * is whole vectors that load just what the last one stored. Columns are copied in early and out late, for the same
 * reason. */
#pragma once
#include "window.h"

constexpr int RING_LEAD = 4;

typedef struct {
    view a;
    index_t below, above, filled; /* diagonals that are stored; those above `filled` start as 0 */
    index_t mask, leading;
    scalar *at;
} ring;

INLINE ring ring_for(view a, index_t below, index_t above, index_t filled, index_t reach) {
    const index_t slots = (index_t)2 << (63 - __builtin_clzll(reach + 2 * RING_LEAD));
    return (ring){a, below, above, filled, slots - 1, padded(below + above + 2 * WIDTH), nullptr};
}

INLINE index_t ring_bytes(const ring *r) { return (r->mask + 2) * r->leading * (index_t)sizeof(scalar); }
INLINE scalar *spare_column(const ring *r) { return r->at + (r->mask + 1) * r->leading; }
INLINE scalar *slot_of(const ring *r, index_t j) { return r->at + (j & r->mask) * r->leading; }

/* Where row i of column j is. */
INLINE scalar *in_ring(const ring *r, index_t i, index_t j) { return slot_of(r, j) + (i - ((j - r->above) & -WIDTH)); }

INLINE void copy_rows(const ring *r, index_t j, index_t above, bool inward) {
    const index_t first = max(0, j - above), count = min(r->a.rows, j + r->below + 1) - first;
    scalar *stored = element(r->a, first, j), *copy = in_ring(r, first, j);
    if (inward) copy_run(stored, r->a.down, copy, 1, count, false);
    else copy_run(copy, 1, stored, r->a.down, count, false);
}

INLINE void enter_ring(const ring *r, index_t j) {
    if (j < r->a.columns) clear_vectors(slot_of(r, j), (span){0, r->leading}), copy_rows(r, j, r->filled, true);
}

INLINE void leave_ring(const ring *r, index_t j) {
    if (j >= 0) copy_rows(r, j, r->above, false);
}

/* y -= x u, in whole vectors. */
INLINE void subtract_in_ring(scalar *y, const scalar *x, scalar u, index_t count) {
    const factor weight = spread(&u);
    ROLLED for (index_t i = 0; i < count; i += WIDTH)
        store(y + i, subtract_times_factor(load(y + i), load(x + i), weight));
}
