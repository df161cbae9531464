#include "matcopy.h"

#include <string.h>

#include "copy.h"
#include "runtime/scratch.h"
#include "scale.h"

static void finish(scalar alpha, bool conjugate, view b) {
    for (index_t j = 0; PARTS == 2 && conjugate && alpha != 0 && j < b.columns; j++)
        for (index_t i = 0; i < b.rows; i++) *element(b, i, j) = conjugate_if(true, *element(b, i, j));
    scale_part(b, WHOLE, alpha);
}

/* In blocks, so that each is finished while it is in cache. */
void copy_scaled(scalar alpha, view a, view b) {
    const index_t rows = a.down == 1 ? 4096 : 128, columns = a.down == 1 ? 4 : 128;
    for (index_t j = 0; j < b.columns; j += columns)
        for (index_t i = 0; i < b.rows; i += rows) {
            const view to = columns_from(rows_from(b, i, rows), j, columns);
            if (alpha != 0) copy_in(block(a, i, j, to.rows, to.columns), to.at, to.across);
            finish(alpha, a.conjugated, to);
        }
}

void transpose_in_place(view a) {
    constexpr index_t SIDE = 4 * WIDTH;
    alignas(vector) scalar held[SIDE * SIDE];
    for (index_t j = 0; j < a.rows; j += SIDE)
        for (index_t i = j; i < a.rows; i += SIDE) {
            const view below = columns_from(rows_from(a, i, SIDE), j, SIDE),
                       above = block(a, j, i, below.columns, below.rows);
            transpose_to_padded(below.at, a.across, held, SIDE, below.rows, below.columns);
            if (i > j) copy_transposing(above.at, a.across, below.at, a.across, above.rows, above.columns);
            copy_out(held, SIDE, above);
        }
}

/* Where the element that belongs at a place of B lies in A, or -1 if B has no such place. */
INLINE index_t source_of(view a, view b, index_t place) {
    const index_t i = place % b.across, j = place / b.across;
    return i < b.rows && j < b.columns ? i * a.down + j : -1;
}

/* With no memory for a copy. A chain of moves starts at a place that A does not use, and a cycle at its lowest. */
COLD static void transpose_along_chains(view a, view b) {
    for (index_t start = 0; start < b.across * b.columns; start++) {
        if (source_of(a, b, start) < 0) continue;
        const bool vacant = start % a.down >= a.columns || start / a.down >= a.rows;
        index_t at = source_of(a, b, start);
        while (!vacant && at > start) at = source_of(a, b, at);
        if (!vacant && at != start) continue;
        const scalar held = b.at[start];
        for (index_t to = start, from; (from = source_of(a, b, to)) >= 0; to = from) {
            b.at[to] = from == start ? held : b.at[from];
            if (from == start) break;
        }
    }
}

void move_scaled(scalar alpha, view a, view b) {
    if (b.rows == 0 || b.columns == 0) return;
    if (a.down == 1)
        for (index_t turn = 0; turn < b.columns && a.across != b.across; turn++) {
            const index_t j = b.across < a.across ? turn : b.columns - 1 - turn;
            memmove(element(b, 0, j), element(a, 0, j), b.rows * sizeof(scalar));
        }
    else if (b.rows == b.columns && a.down == b.across) transpose_in_place(b);
    else {
        HEAP_SCRATCH(room, b.rows * b.columns * (index_t)sizeof(scalar));
        if (room.at)
            copy_scaled(1, (view){a.at, a.rows, a.columns, a.down, 1, false},
                        column_major(room.at, b.rows, b.columns, b.rows)),
                copy_out(room.at, b.rows, b);
        else transpose_along_chains(a, b);
    }
    finish(alpha, a.conjugated, b);
}
