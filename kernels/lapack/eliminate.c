/* Crout's elimination. One pass down the rows scales the last column, brings the next up to date, and finds its pivot,
 * so a step stores two columns however many it reads. */
#include "eliminate.h"
#include "reciprocal.h"

constexpr int CHUNK = 4;

/* For each lane, the largest size so far, passing over NaN, and the first vector that held it. */
typedef struct {
    vector size;
    lane_numbers held_by, current;
} leaders;

/* `count` vectors from row i, of which the last may be `ragged`. Both are constants. */
INLINE void pass_chunk(view a, index_t j, scalar inverse, index_t i, int count, bool ragged, leaders *best) {
    const lane_mask last = ragged ? first_scalars(a.rows - i - (count - 1) * WIDTH) : 0;
#define GET(column, v)                                                                                                 \
    (ragged && (v) + 1 == count ? load_part((column) + (v) * WIDTH, last) : load((column) + (v) * WIDTH))
#define PUT(column, v, value)                                                                                          \
    (ragged && (v) + 1 == count ? store_first((column) + (v) * WIDTH, last, value)                                     \
                                : store((column) + (v) * WIDTH, value))
    const scalar *u = element(a, 0, j);
    scalar *l = element(a, i, 0), *own = element(a, i, j);
    vector x[CHUNK], multipliers[CHUNK];
    UNROLLED for (int v = 0; v < count; v++) x[v] = GET(own, v);
    if (j > 0) {
        for (index_t p = 0; p < j - 1; p++, l += a.across) {
            const factor weight = spread(u + p);
            UNROLLED for (int v = 0; v < count; v++) x[v] = subtract_times_factor(x[v], GET(l, v), weight);
        }
        UNROLLED for (int v = 0; v < count; v++) {
            multipliers[v] = scaled(GET(l, v), inverse);
            x[v] = subtract_times_factor(x[v], multipliers[v], spread(u + j - 1));
        }
        UNROLLED for (int v = 0; v < count; v++) PUT(l, v, multipliers[v]), PUT(own, v, x[v]);
    }
#undef GET
#undef PUT
    UNROLLED for (int v = 0; v < count; v++) {
        const vector size = larger(sizes(x[v]), best->size);
        best->held_by =
            where_numbers(above((lane_numbers)size, (lane_numbers)best->size), best->current, best->held_by);
        best->size = size, best->current += 1;
    }
}

typedef struct {
    real size;
    index_t row;
} leader;

/* The first of the largest, in some rows from the diagonal down. */
INLINE leader pass_rows(view whole, index_t j, scalar inverse, span rows) {
    const view a = rows_from(whole, 0, rows.end);
    leaders best = {splat(0), {0}, {0}};
    index_t i = rows.first;
    for (; i + CHUNK * WIDTH < a.rows; i += CHUNK * WIDTH) pass_chunk(a, j, inverse, i, CHUNK, false, &best);
    UNROLLED for (int count = 1; count <= CHUNK; count++) if (vectors_for(a.rows - i) == count)
        pass_chunk(a, j, inverse, i, count, true, &best);
    const lane_numbers held_by = best.held_by;
    const vector largest = larger_across(best.size);
    index_t row = a.rows;
    for (lane_mask found = equal_lanes(best.size, largest) & ~(lane_mask)IMAGINARY_LANES; found; found &= found - 1) {
        const int lane = __builtin_ctzll(found);
        row = min(row, rows.first + (index_t)held_by[lane] * WIDTH + lane / PARTS);
    }
    return (leader){largest[0], row};
}

constexpr int MOST_PARTS = 64;

typedef struct {
    view a;
    index_t j;
    scalar inverse;
    leader *found;
} shared_pass;

static void run_part(const void *context, index_t task, index_t tasks) {
    const shared_pass *s = context;
    const span own = piece_of(s->a.rows, CHUNK * WIDTH, task, tasks);
    s->found[task] = pass_rows(s->a, s->j, s->inverse, (span){max(s->j, own.first), max(s->j, own.end)});
}

OUT_OF_LINE static leader pass_on_threads(const view *a, index_t j, scalar inverse, team workers) {
    leader found[MOST_PARTS], best = {-1, j};
    const index_t tasks = min(MOST_PARTS, workers.threads);
    attune_run_tasks(workers, tasks, run_part, &(shared_pass){*a, j, inverse, found});
    for (index_t task = 0; task < tasks; task++)
        if (found[task].size > best.size) best = found[task];
    return best;
}

/* For a pivot whose reciprocal is unsafe. */
COLD static void divide_below(scalar *pivot, index_t rows) {
    for (index_t i = 1; i < rows; i++) pivot[i] = quotient(pivot[i], *pivot);
}

index_t eliminate(const view *given, integers pivots, index_t top) {
    const view a = column_major(given->at, given->rows, given->columns, given->across);
    const team workers = team_for_tall(a.rows);
    index_t singular = 0;
    scalar inverse = 1;
    for (index_t j = 0; j < a.columns; j++) {
        const leader best = workers.threads > 1 ? pass_on_threads(given, j, inverse, workers)
                                                : pass_rows(a, j, inverse, (span){j, a.rows});
        /* As in i?amax, a NaN wins only in first place. */
        const index_t row = __builtin_isnan(size_of(*element(a, j, j))) ? j : best.row;
        const scalar pivot = *element(a, row, j);
        const bool usual = __builtin_expect(has_safe_reciprocal(pivot), 1);
        inverse = usual ? reciprocal(pivot) : 1;
        put_integer(pivots, j, top + row + 1);
        for (index_t l = 0; l <= j; l++) swap_scalars(element(a, j, l), element(a, row, l));
        if (!usual && pivot != 0) divide_below(element(a, j, j), a.rows - j);
        else if (!usual && !singular) singular = j + 1;
        for (index_t l = j + 1; l < a.columns; l++) { /* row j of U */
            scalar *column = element(a, 0, l), u = column[row];
            column[row] = column[j];
            for (index_t p = 0; p < j; p++) u = subtract_product(u, *element(a, j, p), column[p]);
            column[j] = u;
        }
    }
    scalar *below = element(a, a.columns, a.columns - 1);
    for (index_t left = a.rows - a.columns; left > 0; left -= WIDTH, below += WIDTH) {
        const lane_mask keep = first_scalars(min(WIDTH, left));
        store_first(below, keep, scaled(load_part(below, keep), inverse));
    }
    return singular;
}
