/* A matrix that fits the caches is reflected in a copy whose columns are whole, aligned vectors that end in zeros.
 * Its reflectors are whole vectors too, with zeros outside their rows, so no loop needs an edge. */
#pragma once
#include "level3/copy.h"
#include "reflector.h"
#include "runtime/scratch.h"

INLINE index_t whole_vectors(index_t count) { return vectors_for(count) * WIDTH; }

/* With room after it for a few vectors as long as either side. */
constexpr int SPARE_VECTORS = 6;
INLINE index_t working_bytes(index_t rows, index_t columns) {
    const index_t longer = whole_vectors(max(rows, columns));
    return (padded(rows) * columns + SPARE_VECTORS * longer) * (index_t)sizeof(scalar);
}

INLINE bool fits_working_copy(index_t rows, index_t columns) {
    return max(rows, columns) < RESERVE_BYTES && working_bytes(rows, columns) <= RESERVE_BYTES;
}

INLINE scalar *spare_vector(view copy, int number) {
    return element(copy, 0, copy.columns) + number * whole_vectors(max(copy.rows, copy.columns));
}

INLINE void clear_vectors(scalar *x, span rows) {
    ROLLED for (index_t i = rows.first & -WIDTH; i < rows.end; i += WIDTH) store(hidden(x + i), splat(0));
}

INTERNAL view working_copy(const view *a, void *room) TYPED(working_copy);

/* Of a Hermitian lower triangle with any strides. The squares on the diagonal are filled out, and so are the columns.
 */
INTERNAL view working_triangle(const view *lower, void *room) TYPED(working_triangle);

/* Makes the reflector for some rows of a column, which are its last, and also writes it out whole. Returns tau. */
INTERNAL scalar take_reflector(scalar *column, span rows, scalar *v) TYPED(take_reflector);

/* C = (I - tau v v^H) C, and C = C (I - tau v v^H), in every vector that holds one of the rows. */
INTERNAL void reflect_left(const view *c, span rows, span columns, const scalar *v, scalar tau) TYPED(reflect_left);
INTERNAL void reflect_right(const view *c, span rows, span columns, const scalar *v, scalar tau) TYPED(reflect_right);

/* For short runs, where a call would cost more than the copy. */
INLINE void copy_run(const scalar *from, index_t from_step, scalar *to, index_t to_step, index_t count,
                     bool conjugate) {
    if (from_step != 1 || to_step != 1 || count < WIDTH) {
        for (index_t i = 0; i < count; i++) to[i * to_step] = conjugate_if(conjugate, *hidden(from + i * from_step));
        return;
    }
    ROLLED for (index_t i = 0; i < count; i += WIDTH) {
        const index_t at = min(i, count - WIDTH);
        const vector x = load(hidden(from + at));
        store(to + at, conjugate ? mirrored(x, conjugating(true)) : x);
    }
}
