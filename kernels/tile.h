/* The interface to the register tiles that gen/tiles.py writes. */
#pragma once
#include "arithmetic.h"
#include "runtime/partition.h"
#include "tuning.h"

INTERNAL extern tuning tuned TYPED(tuned);

/* Fetches a line at a time into the second level of cache: `step` bytes on, but `jump` after every FETCH_RUN lines. */
constexpr int FETCH_RUN = MOST_COLUMNS;
typedef struct {
    uintptr_t at;
    index_t step, jump, done;
} prefetcher;

INLINE void fetch_next(prefetcher *w) {
    fetch_to_second_level(w->at);
    w->at += ++w->done & (FETCH_RUN - 1) ? w->step : w->jump;
}

/* What neighbouring tiles have in common. A `step` moves along k, a `next` to the next column. */
struct tile_job {
    index_t depth;
    index_t a_step; /* in a dot tile, where A runs along k, this moves to the next row */
    index_t b_step, b_next, c_next;
    scalar alpha, beta;
    bool conjugate_a, conjugate_b;
    part stored;          /* diagonal, dot and split tiles */
    index_t diagonal_row; /* where the diagonal crosses the tile's first column; may lie outside the tile */
    scalar *diagonal; /* a triangle tile reads T's; a solve tile reads its reciprocals, and a factor tile writes them */
    index_t *failed;  /* factor tiles: gets the 1-based column whose pivot is not positive */
    index_t more;     /* product tiles: how many more times to run, with the operands moved on by the next three */
    index_t a_move, b_move, c_move;
    index_t c_ahead;  /* product tiles: if not 0, they fetch C so many bytes on */
    prefetcher ahead; /* packed tiles: a line for every two steps of k */
};

/* shapes[v - 1][c - 1] is v vectors (for dot tiles, v rows) by c columns, for c <= widest[v - 1]. */
typedef struct {
    index_t widest[TALLEST];
    tile *shapes[TALLEST][MOST_COLUMNS];
} tile_family;

INTERNAL extern const tile_family product_tiles TYPED(product_tiles), diagonal_tiles TYPED(diagonal_tiles),
    solve_tiles TYPED(solve_tiles), triangle_tiles TYPED(triangle_tiles),
    factor_tiles TYPED(factor_tiles), dot_tiles TYPED(dot_tiles), split_tiles TYPED(split_tiles);

/* For the factorisations' strips, whose height must not vary. With 16 registers, a third vector would spill. */
constexpr int STRIP_VECTORS = TALLEST < 3 ? TALLEST : REGISTERS > 16 ? 3 : 2;

INLINE index_t vectors_for(index_t rows) { return (index_t)((uint64_t)(rows + WIDTH - 1) / WIDTH); }

/* The compiler cannot see through this. Otherwise it works out every address of a tile at once, and spills them. */
INLINE scalar *hidden(const scalar *p) {
    __asm__ volatile("" : "+r"(p));
    return (scalar *)p;
}

/* The lanes that exist in a column of a square of vectors, whose diagonal is the matrix's unless `stored` is WHOLE. */
INLINE lane_mask side_of_diagonal(part stored, int column) {
    return stored == WHOLE ? ~(lane_mask)0 : stored == LOWER ? lanes_from(column) : first_scalars(column + 1);
}

/* Entry j - v WIDTH gives the lanes that are stored in vector v of a tile's column j. */
INLINE const short_mask *stored_lanes(const tile_job *job) {
    const index_t row =
        job->stored == WHOLE ? -MOST_COLUMNS : max(-MOST_COLUMNS, min(TALLEST * WIDTH, job->diagonal_row));
    return (job->stored == UPPER ? lanes_up_to_row : lanes_from_row) + ROW_0_IN_TABLE + row;
}

/* As in LAPACK, the pivot that failed is left on the diagonal. */
INLINE void reject_pivot(const tile_job *job, scalar *diagonal, index_t column, real pivot) {
    *diagonal = pivot, *job->failed = column + 1;
}
