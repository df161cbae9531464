/* Gaussian elimination in vectors. Each step swaps, scales and updates in one pass, and finds the next pivot as it
 * goes. A step is one long chain of dependent instructions, so the code is arranged to keep that chain short: only
 * whole vectors are stored where vectors will be loaded, and a short column stays in registers from one step to the
 * next. */
#include "eliminate.h"

#include "level3/copy.h"
#include "reciprocal.h"
#include "runtime/scratch.h"

enum { CHUNK = 4 };

/* In a padded copy, columns fill whole vectors. `padded` is a constant, as is every `count` of vectors below. */
typedef struct {
    view a;
    bool padded;
    index_t *pivot_rows, singular;
} panel;

INLINE lane_mask rows_at(const panel *p, index_t i) { return first_scalars(min(WIDTH, p->a.rows - i)); }
INLINE vector get(const panel *p, const scalar *column, index_t i) {
    return p->padded ? load(column + i) : load_part(column + i, rows_at(p, i));
}

INLINE void put(const panel *p, scalar *column, index_t i, vector v) {
    if (p->padded) store(column + i, v);
    else store_part(column + i, rows_at(p, i), v);
}

/* Which rows of a chunk that starts at row i are `row`, and which are from it on. */
INLINE lane_mask only_row(index_t i, index_t row) {
    return (first_scalars(1) << (PARTS * (row - i) & 63)) & -(lane_mask)((uint64_t)(row - i) < CHUNK * WIDTH);
}
INLINE lane_mask rows_from_row(index_t i, index_t row) { return lanes_from(max(0, row - i)); }

/* Lane by lane, passing over NaN. */
INLINE vector largest_of(int count, const vector *x, lane_mask first_rows) {
    vector halves[2] = {splat(0), splat(0)};
    UNROLLED for (int v = 0; v < count; v++) halves[v % 2] =
        larger(v ? sizes(x[v]) : choose(first_rows, sizes(x[v]), splat(0)), halves[v % 2]);
    return count > 1 ? larger(halves[0], halves[1]) : halves[0];
}

INLINE lane_mask lanes_of_size(int count, const vector *x, vector size) {
    lane_mask found = 0;
    UNROLLED for (int v = 0; v < count; v++) found |= equal_lanes(sizes(x[v]), size) << v * LANES;
    return found;
}

/* Rare pivots: a NaN, which wins only in first place as in i?amax; zero; and one whose reciprocal is unsafe.
 * Settles the pivot's row, and leaves the column so that multiplying by 1 finishes it. */
static COLD index_t settle_odd_pivot(index_t rows, scalar *column, index_t j) {
    index_t row = j;
    for (index_t i = j + 1; i < rows; i++)
        if (size_of(column[i]) > size_of(column[row])) row = i;
    for (index_t i = j; i < rows && column[row] != 0; i++)
        if (i != row) column[i] = quotient(column[i], column[row]);
    return row;
}

typedef struct {
    index_t j, row;
    lane_mask found; /* in a short column, the lanes of `row` are the lowest of these */
    scalar inverse;
    const scalar *rising, *sinking; /* rows `row` and j as they were, if the first chunk will have overwritten them */
} step;

/* The step, for `count` vectors from row i. `x` brings those of column j, and takes away those of the next. */
INLINE void eliminate_chunk(const panel *p, step s, index_t i, int count, bool first, vector *x) {
    const lane_mask below = first ? rows_from_row(i, s.j + 1) : ~(lane_mask)0, top = only_row(i, s.j),
                    other = s.rising ? only_row(i, s.row) : (s.found & -s.found) * first_scalars(1);
    scalar *column = element(p->a, 0, s.j);
    vector multipliers[CHUNK];
#define RISING(l) (s.rising ? s.rising[l] : column[s.row])
#define SWAPPED(l, v, old) choose(other >> (v)*LANES, repeated(s.rising ? s.sinking[l] : column[s.j]), old)
    const scalar pivot = RISING(s.j);
    UNROLLED for (int v = 0; v < count; v++) {
        x[v] = SWAPPED(s.j, v, x[v]);
        multipliers[v] = scaled(first && !v ? choose(below, x[v], splat(0)) : x[v], s.inverse);
    }
    UNROLLED for (int v = 0; v < count; v++)
        put(p, column, i + v * WIDTH,
            first && !v ? choose(below, multipliers[v], choose(top, repeated(pivot), x[v])) : multipliers[v]);
    for (index_t l = s.j + 1; l < p->a.columns; l++) {
        column += p->a.across;
        const scalar u = RISING(l);
        vector updated[CHUNK];
        UNROLLED for (int v = 0; v < count; v++) {
            const vector old = SWAPPED(l, v, get(p, column, i + v * WIDTH));
            updated[v] = subtract_times(old, multipliers[v], u);
            if (first && !v) updated[v] = choose(below, updated[v], choose(top, repeated(u), old));
        }
        UNROLLED for (int v = 0; v < count; v++) {
            put(p, column, i + v * WIDTH, updated[v]);
            if (l == s.j + 1) x[v] = updated[v];
        }
    }
#undef RISING
#undef SWAPPED
}

INLINE void get_chunk(const panel *p, index_t i, index_t j, int count, vector *x) {
    UNROLLED for (int v = 0; v < count; v++) x[v] = get(p, element(p->a, 0, j), i + v * WIDTH);
}

INLINE index_t first_row_in(lane_mask found) { return __builtin_ctzll(found | (lane_mask)1 << 63) / PARTS; }

/* `largest` holds the pivot's size in every lane. Returns false for an odd pivot, after which column j has changed. */
INLINE bool take_pivot(panel *p, step *s, vector largest) {
    const scalar *column = element(p->a, 0, s->j);
    const bool usual = __builtin_expect(has_safe_reciprocal(largest[0]) && !__builtin_isnan(size_of(column[s->j])), 1);
    if (!usual) s->row = settle_odd_pivot(p->a.rows, (scalar *)column, s->j);
    if (!usual && column[s->row] == 0 && !p->singular) p->singular = s->j + 1;
#if PARTS == 1 /* the division need not wait to learn the row */
    s->inverse = usual ? REAL_FUNCTION(copysign)(1 / largest[0], column[s->row]) : 1;
#else
    s->inverse = usual ? reciprocal(column[s->row]) : 1;
#endif
    p->pivot_rows[s->j] = s->row;
    return usual;
}

INLINE void swap_finished_columns(const panel *p, step s) {
    for (index_t l = 0; l < s.j; l++) swap_scalars(element(p->a, s.j, l), element(p->a, s.row, l));
}

/* The steps whose diagonal lies in the vector at row i, when all the rows from there fit in one chunk. */
INLINE void eliminate_short(panel *p, index_t i, index_t end, int count) {
    vector x[CHUNK];
    get_chunk(p, i, i, count, x);
    for (index_t j = i; j < end; j++) {
        const lane_mask active = rows_from_row(i, j);
        const vector largest = larger_across(largest_of(count, x, active));
        const lane_mask found = lanes_of_size(count, x, largest) & active;
        step s = {j, i + first_row_in(found), found, 1, NULL, NULL};
        if (!take_pivot(p, &s, largest)) get_chunk(p, i, j, count, x), s.found = only_row(i, s.row);
        if (j + 1 == p->a.rows) break;
        eliminate_chunk(p, s, i, count, true, x);
        swap_finished_columns(p, s);
    }
}

INLINE vector eliminate_in_memory(const panel *p, step s, index_t i, int count, bool first) {
    vector x[CHUNK];
    get_chunk(p, i, s.j, count, x);
    eliminate_chunk(p, s, i, count, first, x);
    return largest_of(count, x, rows_from_row(i, s.j + 1));
}

/* The same steps for longer columns. */
INLINE void eliminate_tall(panel *p, index_t top, index_t end) {
    const index_t rows = p->a.rows, chunked = top + (vectors_for(rows - top) & -CHUNK) * WIDTH;
    scalar rising[LARGEST_lu_leaf], sinking[LARGEST_lu_leaf];
    vector largest = splat(0), x[CHUNK];
    for (index_t i = top; i < rows; i += WIDTH) largest = larger(sizes(get(p, element(p->a, 0, top), i)), largest);
    for (index_t j = top; j < end; j++) {
        step s = {j, j, 0, 1, rising, sinking};
        largest = larger_across(largest);
        for (index_t i = chunked; i >= top; i -= CHUNK * WIDTH) {
            UNROLLED for (int v = 0; v < CHUNK; v++) x[v] =
                i + v * WIDTH < rows ? get(p, element(p->a, 0, j), i + v * WIDTH) : splat(0);
            const lane_mask found = lanes_of_size(CHUNK, x, largest) & rows_from_row(i, j);
            s.row += (i + first_row_in(found) - s.row) & -(index_t)(found != 0); /* a branch could not be predicted */
        }
        take_pivot(p, &s, largest);
        for (index_t l = j; l < p->a.columns; l++)
            rising[l] = *element(p->a, s.row, l), sinking[l] = *element(p->a, j, l);
        largest = eliminate_in_memory(p, s, top, CHUNK, true);
        for (index_t i = top + CHUNK * WIDTH; i < chunked; i += CHUNK * WIDTH)
            largest = larger(eliminate_in_memory(p, s, i, CHUNK, false), largest);
        UNROLLED for (int count = 1; count < CHUNK; count++) if (chunked < rows && vectors_for(rows - chunked) == count)
            largest = larger(eliminate_in_memory(p, s, chunked, count, false), largest);
        swap_finished_columns(p, s);
    }
}

INLINE index_t eliminate_in(panel p) {
    const index_t steps = min(p.a.rows, p.a.columns);
    for (index_t i = 0; i < steps; i += WIDTH) {
        const index_t vectors = vectors_for(p.a.rows - i), end = min(steps, i + WIDTH);
        if (vectors > CHUNK) eliminate_tall(&p, i, end);
        UNROLLED for (int count = 1; count <= CHUNK; count++) if (vectors == count) eliminate_short(&p, i, end, count);
    }
    return p.singular;
}

static COLD index_t eliminate_in_place(const view *a, index_t *rows) {
    return eliminate_in((panel){*a, false, rows, 0});
}

index_t eliminate(const view *given, index_t *rows) {
    const panel source = {column_major(given->at, given->rows, given->columns, given->across), false, rows, 0};
    const view a = source.a;
    const index_t leading = padded(a.rows), wanted = leading * a.columns * (index_t)sizeof(scalar);
    SCRATCH(room, STACK_SCRATCH_BYTES, wanted);
    if (room.bytes < wanted) return eliminate_in_place(given, rows);
    const view copy = column_major(room.at, a.rows, a.columns, leading);
    for (index_t l = 0; l < a.columns; l++)
        for (index_t i = 0; i < a.rows; i += WIDTH) store(element(copy, i, l), get(&source, element(a, 0, l), i));
    const index_t singular = eliminate_in((panel){copy, true, rows, 0});
    copy_columns(copy.at, leading, a.at, a.across, a.rows, a.columns);
    return singular;
}
