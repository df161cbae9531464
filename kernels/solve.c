/* TRSM. Large triangles are halved around a product; small ones are solved in register tiles, a strip at a time. */
#include "solve.h"

#include "copy.h"
#include "scratch.h"

/* Between these, the square of a number and its reciprocal neither overflow nor lose bits. */
#define SMALLEST_SAFE (REAL_FUNCTION(sqrt)(REAL_MIN) * 4)
#define LARGEST_SAFE (1 / SMALLEST_SAFE)

#if PARTS == 1
INLINE real size_of(scalar x) { return absolute(x); }
INLINE scalar reciprocal(scalar x) { return 1 / x; }
#else
INLINE real size_of(scalar x) { return absolute(real_part(x)) + absolute(imaginary_part(x)); }
INLINE scalar reciprocal(scalar x) {
    const real re = real_part(x), im = imaginary_part(x), scale = 1 / (re * re + im * im);
    return from_parts(re * scale, -im * scale);
}
#endif

INLINE scalar diagonal_of(view t, index_t j) { return conjugate_if(t.conjugated, *element(t, j, j)); }

/* False where the solve must divide instead. */
INLINE bool invert_diagonal(view t, bool unit, scalar *reciprocals) {
    for (index_t j = 0; j < t.rows; j++) {
        const scalar d = unit ? 1 : diagonal_of(t, j);
        if (!unit && !(__builtin_isgreater(size_of(d), SMALLEST_SAFE) && __builtin_isless(size_of(d), LARGEST_SAFE)))
            return false;
        reciprocals[j] = unit ? 1 : reciprocal(d);
    }
    return true;
}

/* X is at most one tile high, T is upper, and `job` holds T's strides. Without reciprocals, it divides. */
INLINE void solve_strip(tile_job *job, view t, view x, index_t width, const scalar *reciprocals) {
    static const scalar one = 1;
    tile *const *tiles = solve_tiles.shapes[vectors_for(x.rows) - 1];
    job->a_step = job->c_next = x.across;
    for (index_t j = 0; j < x.columns; j += width) {
        job->depth = j;
        job->reciprocals = reciprocals ? reciprocals + j : &one;
        tiles[min(width, x.columns - j) - 1](job, x.at, element(t, 0, j), element(x, 0, j), x.rows);
        if (reciprocals) continue;
        for (index_t i = 0; i < x.rows; i++) *element(x, i, j) /= diagonal_of(t, j);
    }
}

static OUT_OF_LINE void solve_in_tiles(const triangle *given, const view *b, scalar alpha) {
    const bool backward = given->stored == LOWER, turned = b->down != 1;
    const view t = backward ? rows_reversed(columns_reversed(given->elements)) : given->elements;
    scalar inverted[LARGEST_solve_leaf];
    const scalar *reciprocals = invert_diagonal(t, given->unit_diagonal, inverted) ? inverted : NULL;

    index_t height = strided_height(b->rows);
    const index_t width = reciprocals ? solve_tiles.widest[height - 1] : 1;
    const index_t wanted = turned ? height * b->columns * (index_t)sizeof(vector) : 0;
    scratch room;
    open_scratch(&room, wanted);
    if (room.bytes < wanted) height = 1;

    tile_job job;
    job.b_step = t.down, job.b_next = t.across, job.alpha = alpha;
    job.conjugate_a = false, job.conjugate_b = t.conjugated;
    for (index_t i = 0; i < b->rows; i += height * WIDTH) {
        const view strip = rows_from(*b, i, height * WIDTH);
        const view x = turned ? column_major(room.at, strip.rows, strip.columns, height * WIDTH) : strip;
        if (turned) copy_in(strip, x.at, x.across);
        solve_strip(&job, t, backward ? columns_reversed(x) : x, width, reciprocals);
        if (turned) copy_out(x.at, x.across, strip);
    }
    close_scratch(&room);
}

static OUT_OF_LINE void solve_by_halves(const triangle *t, const view *b, scalar alpha) {
    const index_t order = b->columns, unit = order > 4 * WIDTH ? WIDTH : 1, split = round_up(order / 2, unit);
    const bool forward = t->stored == UPPER;
    const index_t first = forward ? 0 : split, second = split - first;
    const triangle t1 = diagonal_block(*t, first, forward ? split : order - split);
    const triangle t2 = diagonal_block(*t, second, order - t1.elements.rows);
    const view b1 = columns_from(*b, first, t1.elements.rows), b2 = columns_from(*b, second, t2.elements.rows);
    const view t12 = block(t->elements, first, second, b1.columns, b2.columns);
    solve_right(&t1, &b1, alpha);                          /* X1 = alpha B1 T1^-1 */
    multiply((product){b1, t12, b2, -1, alpha, WHOLE, 0}); /* B2 = alpha B2 - X1 T12 */
    solve_right(&t2, &b2, 1);                              /* X2 = B2 T2^-1 */
}

void solve_right(const triangle *t, const view *b, scalar alpha) {
    if (b->rows == 0 || b->columns == 0) return;
    if (alpha == 0) scale_part(b, WHOLE, 0);
    else if (b->columns <= (b->rows < WIDTH ? tuned.thin_solve_leaf : tuned.solve_leaf)) solve_in_tiles(t, b, alpha);
    else solve_by_halves(t, b, alpha);
}
