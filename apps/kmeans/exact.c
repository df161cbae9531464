/* Distances in full precision, and sums of them that do not depend on threads or ranks. */
#include "rows.h"

index_t padded_columns(index_t d) { return round_up(d, WIDTH); }

double distance_to(const clustering *c, index_t row, const double *centre) {
    return squared_distance(&c->points, row, centre);
}

/* `type` and `most_columns` are constants, which spare each pair the choice of a loop. */
INLINE void measure_each(const clustering *c, attune_type type, index_t most_columns, index_t first_row,
                         const pairing *pairs, int count, const double *centres, double *measured) {
    const attune_points points = {c->points.values, type, c->points.rows, c->d};
    if (points.columns > most_columns || points.columns < 1) unreachable();
    for (int i = 0; i < count; i++)
        measured[i] = squared_distance(&points, first_row + pairs[i].row, centres + pairs[i].centre * c->stride);
}

void measure_pairs(const clustering *c, index_t first_row, const pairing *pairs, int count, const double *centres,
                   double *measured) {
#define MEASURE(type, most_columns) measure_each(c, type, most_columns, first_row, pairs, count, centres, measured)
    const attune_type type = c->points.type;
    if (type == ATTUNE_DOUBLE && c->d <= WIDTH) MEASURE(ATTUNE_DOUBLE, WIDTH);
    else if (type == ATTUNE_DOUBLE && c->d < 4 * WIDTH) MEASURE(ATTUNE_DOUBLE, 4 * WIDTH - 1);
    else if (type == ATTUNE_FLOAT && c->d <= WIDTH) MEASURE(ATTUNE_FLOAT, WIDTH);
    else if (type == ATTUNE_FLOAT && c->d < 4 * WIDTH) MEASURE(ATTUNE_FLOAT, 4 * WIDTH - 1);
    else MEASURE(type, INT32_MAX);
#undef MEASURE
}

double distance_between(const clustering *c, const double *a, const double *b) {
    const attune_points point = one_point(c, a);
    return squared_distance(&point, 0, b);
}

void share_row(clustering *c, index_t row, double *to) {
    const bool own = part_holding(c, row);
    for (index_t j = 0; j < c->d; j += WIDTH) store(to + j, own ? load_coordinates(&c->points, row, j) + 0 : splat(0));
    add_among_peers(c, to, c->d);
}

/* Each rank has filled in its own blocks, and left the others 0. */
double sum_of_blocks(clustering *c, double *blocks) {
    add_among_peers(c, blocks, c->block_count);
    double whole = 0;
    for (index_t b = 0; b < c->block_count; b++) whole += blocks[b];
    return whole;
}

typedef struct {
    const double *only_centre;
    bool keep;
} measuring;

static void measure_rows(clustering *c, part *p, span rows, worker *own, const void *context) {
    (void)own;
    const measuring m = *(const measuring *)context;
    const attune_points points = c->points;
    for (index_t first = rows.first; first < rows.end; first += BLOCK_ROWS) {
        vector block = splat(0);
        for (index_t i = first; i < min(rows.end, first + BLOCK_ROWS); i++) {
            for (index_t j = 0; j < points.columns; j += WIDTH)
                fetch_later_values(&points, (p->first + i) * points.columns + j);
            const vector squares = squared_differences(
                &points, p->first + i, m.only_centre ? m.only_centre : c->centres + p->labels[i] * c->stride);
            if (m.keep) p->nearest[i] = sum_of_lanes(squares);
            block += squares;
        }
        c->block_sums[(p->first + first) / BLOCK_ROWS] = sum_of_lanes(block);
    }
}

static double measure(clustering *c, measuring how) {
    memset(c->block_sums, 0, c->block_count * sizeof *c->block_sums);
    over_held_parts(c, 8 + (double)c->d, measure_rows, &how);
    return sum_of_blocks(c, c->block_sums);
}

double inertia(clustering *c) { return measure(c, (measuring){nullptr, false}); }
void measure_nearest(clustering *c) { measure(c, (measuring){nullptr, true}); }

/* Follows a pass, whose totals give the mean of all points. */
double mean_variance(clustering *c) {
    double *mean = c->previous;
    memset(mean, 0, c->stride * sizeof *mean);
    const index_t each = c->limbs * c->stride;
    for (index_t limb = c->limbs - 1; limb >= 0; limb--)
        for (index_t j = 0; j < c->d; j++) {
            double exact = 0;
            for (index_t cluster = 0; cluster < c->k; cluster++)
                exact += c->totals[cluster * each + limb * c->stride + j];
            mean[j] += exact / (double)c->points.rows;
        }
    return measure(c, (measuring){mean, false}) / (double)c->points.rows / (double)c->d;
}
