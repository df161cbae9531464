/* Gaussian elimination in vectors. Each step swaps, scales and updates, and finds the next pivot as it goes.
 * Only whole vectors are stored where vectors will be loaded, so no load waits for a narrower store. */
#include "eliminate.h"

#include "level3/copy.h"
#include "reciprocal.h"
#include "runtime/scratch.h"

enum { CHUNK = TALLEST };

/* In a padded copy, columns fill whole vectors. `padded` is a constant. */
typedef struct {
    view a;
    bool padded;
} panel;

INLINE lane_mask rows_at(panel p, index_t i) { return first_scalars(min(WIDTH, p.a.rows - i)); }
INLINE vector get(panel p, const scalar *column, index_t i) {
    return p.padded ? load(column + i) : load_part(column + i, rows_at(p, i));
}

INLINE void put(panel p, scalar *column, index_t i, vector v) {
    if (p.padded) store(column + i, v);
    else store_part(column + i, rows_at(p, i), v);
}

/* In the vector that starts at row i. */
INLINE lane_mask rows_from_row(index_t i, index_t first) { return lanes_from(max(0, first - i)); }
INLINE lane_mask only_row(index_t row) { return first_scalars(1) << PARTS * (row & (WIDTH - 1)); }

/* The first row from j whose size is `largest`. As in i?amax, a NaN wins only in first place. */
INLINE index_t find_pivot(panel p, index_t j, vector largest) {
    const scalar *column = element(p.a, 0, j);
    const vector best = larger_across(largest);
    index_t row = j;
    for (index_t i = (p.a.rows - 1) & -WIDTH; i >= (j & -WIDTH); i -= WIDTH) {
        const lane_mask found = equal_lanes(sizes(get(p, column, i)), best) & rows_from_row(i, j);
        const index_t first = i + __builtin_ctzll(found | (lane_mask)1 << 63) / PARTS;
        row += (first - row) & -(index_t)(found != 0); /* a branch here could not be predicted */
    }
    return __builtin_expect(__builtin_isnan(size_of(column[j])), 0) || row >= p.a.rows ? j : row;
}

INLINE void swap_pivot_row(panel p, index_t j, index_t row) {
    const index_t top = j & -WIDTH, other = row & -WIDTH;
    for (index_t l = j; l < p.a.columns; l++) {
        scalar *column = element(p.a, 0, l);
        const vector rising = repeated(column[row]), sinking = repeated(column[j]);
        put(p, column, other, choose(only_row(row), sinking, get(p, column, other)));
        put(p, column, top, choose(only_row(j), rising, get(p, column, top)));
    }
}

/* Step j, for `count` vectors from row i. Returns the largest sizes so far in column j + 1. */
INLINE vector eliminate_chunk(panel p, index_t j, index_t i, int count, scalar inverse, vector largest) {
    const lane_mask below = rows_from_row(i, j + 1);
    scalar *column = element(p.a, 0, j);
    vector multipliers[CHUNK];
    UNROLLED for (int v = 0; v < count; v++) {
        const vector old = get(p, column, i + v * WIDTH);
        multipliers[v] = scaled(v ? old : choose(below, old, splat(0)), inverse);
        put(p, column, i + v * WIDTH, v ? multipliers[v] : choose(below, multipliers[v], old));
    }
    for (index_t l = j + 1; l < p.a.columns; l++) {
        column += p.a.across;
        const scalar u = column[j];
        UNROLLED for (int v = 0; v < count; v++) {
            const vector old = get(p, column, i + v * WIDTH), updated = subtract_times(old, multipliers[v], u);
            put(p, column, i + v * WIDTH, v ? updated : choose(below, updated, old));
            if (l == j + 1) largest = larger(v ? sizes(updated) : choose(below, sizes(updated), splat(0)), largest);
        }
    }
    return largest;
}

static COLD void divide_below(view a, index_t j) {
    for (index_t i = j + 1; i < a.rows; i++) *element(a, i, j) = quotient(*element(a, i, j), *element(a, j, j));
}

INLINE index_t eliminate_in(panel p, index_t *rows) {
    const index_t steps = min(p.a.rows, p.a.columns);
    index_t singular = 0;
    vector largest = splat(0);
    for (index_t i = 0; i < p.a.rows; i += WIDTH) largest = larger(sizes(get(p, p.a.at, i)), largest);
    for (index_t j = 0; j < steps; j++) {
        rows[j] = find_pivot(p, j, largest);
        const scalar pivot = *element(p.a, rows[j], j);
        swap_pivot_row(p, j, rows[j]);
        scalar inverse = 1;
        if (__builtin_expect(has_safe_reciprocal(pivot), 1)) inverse = reciprocal(pivot);
        else if (pivot != 0) divide_below(p.a, j);
        else if (!singular) singular = j + 1;

        largest = splat(0);
        index_t i = (j + 1) & -WIDTH;
        for (; i + (CHUNK - 1) * WIDTH < p.a.rows; i += CHUNK * WIDTH)
            largest = eliminate_chunk(p, j, i, CHUNK, inverse, largest);
        UNROLLED for (int count = 1; count < CHUNK; count++) if (i < p.a.rows && vectors_for(p.a.rows - i) == count)
            largest = eliminate_chunk(p, j, i, count, inverse, largest);
    }
    return singular;
}

index_t eliminate(const view *given, index_t *rows) {
    const view a = *given;
    const index_t leading = padded(a.rows), wanted = leading * a.columns * (index_t)sizeof(scalar),
                  steps = min(a.rows, a.columns);
    SCRATCH(room, STACK_SCRATCH_BYTES, wanted);
    index_t singular;
    if (room.bytes < wanted) {
        singular = eliminate_in((panel){a, false}, rows);
    } else {
        const view copy = column_major(room.at, a.rows, a.columns, leading);
        for (index_t l = 0; l < a.columns; l++)
            for (index_t i = 0; i < a.rows; i += WIDTH)
                store(element(copy, i, l), get((panel){a, false}, a.at + l * a.across, i));
        singular = eliminate_in((panel){copy, true}, rows);
        copy_columns(copy.at, leading, a.at, a.across, a.rows, a.columns);
    }
    for (index_t j = 1; j < steps; j++) /* the finished columns take the later swaps */
        for (index_t l = 0, row = rows[j]; l < j; l++) swap_scalars(a.at + l * a.across + j, a.at + l * a.across + row);
    return singular;
}
