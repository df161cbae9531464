/* A wide band is factored a panel at a time, in a dense copy with zeros for what lies outside the band. */
#pragma once
#include "householder/working_copy.h"

/* Copies the elements with -above <= row - column <= below. The two views have the same layout. */
static inline void copy_band(view from, view to, index_t below, index_t above) {
    if (from.down != 1) return copy_band(transposed(from), transposed(to), above, below);
    for (index_t j = 0; j < from.columns; j++) {
        const index_t first = max(0, j - above), count = min(from.rows, j + below + 1) - first;
        copy_run(element(from, first, j), 1, element(to, first, j), 1, count, false);
    }
}

INLINE index_t window_scalars(index_t rows, index_t columns) { return padded(rows) * padded(columns); }

INLINE view open_window(view a, index_t below, index_t above, scalar *room) {
    const view stored = a.down == 1 ? a : transposed(a);
    const view copy = column_major(room, stored.rows, stored.columns, padded(stored.rows));
    clear_vectors(room, (span){0, copy.across * copy.columns});
    const view window = a.down == 1 ? copy : transposed(copy);
    copy_band(a, window, below, above);
    return window;
}
