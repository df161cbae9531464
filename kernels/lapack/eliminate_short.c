/* Elimination of columns that fit in registers. Each step waits for the last, so all is arranged to shorten one chain.
 * A row's number replaces the low bits of its size, so the largest such key also says where the pivot is. Every lane's
 * reciprocal is taken while the search runs. Rows stay where they are, and are put in order at the end. */
#include "eliminate.h"
#include "reciprocal.h"

constexpr int NUMBER_BITS = SHORT_VECTORS * LANES - 1;

/* In this file, every `count` of vectors is a constant. */
typedef struct {
    lane_numbers keys[SHORT_VECTORS];
    verdict wins[SHORT_VECTORS]; /* where each vector beats those before it */
    lane_numbers best_in_lane, best;
} search;

INLINE lane_number bits_of(real x) { return ((lane_numbers)splat(x))[0]; }

/* Sizes are compared as integers, by which a NaN is the largest. `waiting` masks the bits that count: none, in
 * a finished row. */
INLINE search find_pivot(int count, const vector *x, const lane_numbers *waiting) {
    search s;
    UNROLLED for (int v = 0; v < count; v++) {
        s.keys[v] = ((lane_numbers)(PARTS == 1 ? x[v] : sizes(x[v])) & waiting[v]) | (EACH_LANE + v * LANES);
        if (v) s.wins[v] = above(s.keys[v], s.best_in_lane);
        s.best_in_lane = v ? larger_numbers(s.best_in_lane, s.keys[v]) : s.keys[v];
    }
    s.best = larger_numbers_across(s.best_in_lane);
    return s;
}

/* In each lane, the entry of the row that is best in that lane. */
INLINE vector candidates(int count, const search *s, const vector *column) {
    vector found = column[0];
    UNROLLED for (int v = 1; v < count; v++) found = where(s->wins[v], column[v], found);
    return found;
}

/* The swaps that LAPACK would have made. */
typedef struct {
    lane_numbers source[SHORT_VECTORS]; /* the lane that belongs in each place */
    lane_numbers place[SHORT_VECTORS];  /* the reverse, for the first lane of each row that still waits */
} order;

INLINE index_t note_swap(order *o, index_t j, lane_number pivot_lane) {
    lane_number *source = (lane_number *)o->source, *place = (lane_number *)o->place;
    const lane_number from = place[pivot_lane], displaced = source[j * PARTS];
    place[displaced] = from;
    for (int part = 0; part < PARTS; part++) source[from + part] = displaced + part;
    for (int part = 0; part < PARTS; part++) source[j * PARTS + part] = pivot_lane + part;
    return from / PARTS;
}

INLINE void store_in_order(int count, const vector *copy, const order *o, view a, lane_mask last) {
    lane_numbers source[SHORT_VECTORS];
    UNROLLED for (int v = 0; v < count; v++) source[v] = o->source[v];
    for (index_t l = 0; l < a.columns; l++, copy += count) {
        UNROLLED for (int to = 0; to < count; to++) {
            vector ordered = picked(copy[0], source[to]);
            UNROLLED for (int v = 1; v < count; v++) ordered =
                where(above(source[to], all_numbered(v * LANES - 1)), picked(copy[v], source[to]), ordered);
            if (to + 1 < count) store(element(a, to * WIDTH, l), ordered);
            else store_first(element(a, to * WIDTH, l), last, ordered);
        }
    }
}

INLINE bool eliminate_vectors(int count, const view *given, integers pivots, index_t top, vector *copy) {
    const view a = column_major(given->at, given->rows, given->columns, given->across);
    const lane_mask last = first_scalars(a.rows - (count - 1) * WIDTH);
    vector x[SHORT_VECTORS], *const end = copy + a.columns * count;
    lane_numbers waiting[SHORT_VECTORS], closest = all_numbered(-1);
    const lane_numbers none = {0}, size_bits = ~((lane_numbers)splat(-0.0f) | NUMBER_BITS);
    /* Hidden from clang, which would divide first and choose afterwards, and so raise a flag. */
    const volatile vector hidden_ones = splat(1);
    const vector ones = hidden_ones;
    order o;
    for (index_t l = 0; l < a.columns; l++) {
        UNROLLED for (int v = 0; v < count; v++) copy[l * count + v] =
            v + 1 < count ? load(element(a, v * WIDTH, l)) : load_part(element(a, v * WIDTH, l), last);
    }
    UNROLLED for (int v = 0; v < count; v++) {
        o.source[v] = o.place[v] = EACH_LANE + v * LANES;
        x[v] = copy[v],
        waiting[v] = where_numbers(above(all_numbered((lane_number)a.rows * PARTS), o.place[v]), size_bits, none);
    }
    for (index_t j = 0;; j++) {
        vector *column = copy + j * count, multipliers[SHORT_VECTORS];
        const search s = find_pivot(count, x, waiting);
        if (s.best[0] <= bits_of(2 * SMALLEST_SAFE) || s.best[0] >= bits_of(LARGEST_SAFE)) return false;
        const vector inverses = reciprocals_of(
            where(above(s.best_in_lane, (lane_numbers)splat(SMALLEST_SAFE)), candidates(count, &s, x), ones));
        const factor inverse = lanewise(picked(inverses, s.best));
        UNROLLED for (int v = 0; v < count; v++) {
            const verdict others = above(s.best, s.keys[v]);
            multipliers[v] =
                times_factor(where(others, where(above(waiting[v], none), x[v], splat(0)), splat(0)), inverse);
            waiting[v] = where_numbers(others, waiting[v], none);
            column[v] = where(above(waiting[v], none), multipliers[v], x[v]);
            closest = larger_numbers(closest, where_numbers(others, (s.keys[v] | NUMBER_BITS) - s.best, closest));
        }
        const lane_number pivot_lane = s.best[0] & NUMBER_BITS;
        put_integer(pivots, j, top + 1 + note_swap(&o, j, pivot_lane));
        if ((column += count) == end) break;
        /* A finished row has the multiplier 0. Should that meet an infinity, the column's own pivot will be unusual. */
        const factor next = lanewise(picked(candidates(count, &s, column), s.best));
        UNROLLED for (int v = 0; v < count; v++) x[v] = subtract_times_factor(column[v], multipliers[v], next);
        ROLLED while ((column += count) != end) {
            const factor u = spread((const scalar *)((const real *)column + pivot_lane));
            UNROLLED for (int v = 0; v < count; v++) column[v] = subtract_times_factor(column[v], multipliers[v], u);
        }
    }
    if (larger_numbers_across(closest)[0] >= 0) return false;
    store_in_order(count, copy, &o, a, last);
    return true;
}

bool eliminate_short(const view *a, integers pivots, index_t top) {
    vector copy[SHORT_VECTORS * SHORT_ROWS];
    if (a->rows <= WIDTH) return eliminate_vectors(1, a, pivots, top, copy);
    if (a->rows <= 2 * WIDTH) return eliminate_vectors(2, a, pivots, top, copy);
    if (a->rows <= 3 * WIDTH) return eliminate_vectors(3, a, pivots, top, copy);
    return eliminate_vectors(SHORT_VECTORS, a, pivots, top, copy);
}
