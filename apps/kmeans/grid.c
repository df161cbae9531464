/* Checks the values, and rounds points and centres to the screen's grid. */
#include <math.h>

#include "order.h"
#include "rows.h"

static void survey_rows(clustering *c, part *p, span rows, worker *own, const void *context) {
    (void)context;
    const attune_points points = c->points;
    const index_t end = (p->first + rows.end) * c->d;
    vector largest = splat(0), least = splat(-INFINITY), zero_unless_nan = splat(0);
    for (index_t i = (p->first + rows.first) * c->d; i < end; i += WIDTH) {
        fetch_later_values(&points, i);
        const vector size = absolutes(load_values(&points, i, end - i));
        // NOLINTNEXTLINE(misc-redundant-expression): NaN and infinity do not cancel
        largest = larger(size, largest), zero_unless_nan += size - size;
        /* Less its lowest bit, a power of two is left with at most half, which errs on the safe side. */
        const lane_numbers bits = (lane_numbers)size;
        least =
            larger(where(above(bits, all_numbered(0)), (vector)(bits & (bits - 1)) - size, splat(-INFINITY)), least);
    }
    own->extremes[0] = fmax(own->extremes[0], largest_lane(least));
    own->extremes[1] = sum_of_lanes(zero_unless_nan) == 0 ? fmax(own->extremes[1], largest_lane(largest)) : INFINITY;
}

index_t survey_values(clustering *c, double limit, double sizes[2]) {
    for (int w = 0; w < c->worker_count; w++) c->workers[w].extremes[0] = -INFINITY;
    over_held_parts(c, (double)c->d / 2, survey_rows, nullptr);
    sizes[0] = -INFINITY, sizes[1] = 0;
    for (int w = 0; w < c->worker_count; w++)
        for (int e = 0; e < 2; e++) sizes[e] = fmax(sizes[e], c->workers[w].extremes[e]);
    largest_among_peers(c, sizes, 2);
    sizes[0] = -sizes[0];
    if (sizes[1] <= limit) return -1;

    double earliest = -INFINITY;
    for (const part *p = c->parts; p < c->parts + c->part_count; p++)
        for (index_t i = p->first * c->d; p->held && i < (p->first + p->rows) * c->d && isinf(earliest); i++)
            if (!(fabs(load_values(&c->points, i, 1)[0]) <= limit)) earliest = -(double)i;
    largest_among_peers(c, &earliest, 1);
    return (index_t)-earliest;
}

/* The grid fits the bulk of a sample, so that a few far points do not make it coarse for all. Ranks need not agree. */
void lay_grid(clustering *c) {
    constexpr int MOST_SAMPLES = 128;
    const part *p = c->parts;
    while (p < c->parts + c->part_count && !(p->held && p->rows)) p++;
    if (p == c->parts + c->part_count) return;
    const index_t samples = min(MOST_SAMPLES, p->rows);
    index_t rows[MOST_SAMPLES];
    double distances[MOST_SAMPLES], sorted[MOST_SAMPLES], far = INFINITY;
    for (index_t s = 0; s < samples; s++) rows[s] = p->first + p->rows * s / samples, distances[s] = 0;
    for (int round = 0; round < 2; round++) { /* the second mean leaves out the farthest */
        memset(c->origin, 0, c->stride * sizeof *c->origin);
        double kept = 0;
        for (index_t s = 0; s < samples; s++) {
            kept += distances[s] <= far;
            for (index_t j = 0; distances[s] <= far && j < c->d; j += WIDTH)
                store(c->origin + j, load(c->origin + j) + load_coordinates(&c->points, rows[s], j));
        }
        for (index_t j = 0; j < c->d; j++) c->origin[j] /= kept;
        for (index_t s = 0; s < samples; s++) sorted[s] = distances[s] = distance_to(c, rows[s], c->origin);
        sort_doubles(sorted, samples);
        far = sorted[samples * 31 / 32 - (samples >= 32)];
    }
    /* Lengths spread less in many dimensions. Below 1e-100 squares underflow, and only full precision will do. */
    const double spread = sqrt(far) / fmax(1e-300, sqrt(sorted[samples / 2]));
    const double radius = sqrt(far) * fmin(4, 0.2 + spread);
    c->scale = radius > 1e-100 ? GRID_RADIUS / radius : 0;
}

typedef int32_t whole_numbers __attribute__((vector_size(sizeof(vector) / 2)));

typedef struct {
    vector norm, error; /* squared, and still to be added up */
} rounding;

/* Writes `factor` times the rounded coordinates, a pair at every `step`. */
INLINE rounding round_row(const double *origin, const attune_points *points, index_t row, double scale, int factor,
                          int32_t *pairs, index_t step) {
    rounding r = {splat(0), splat(0)};
    const index_t d = points->columns;
    for (index_t j = 0; j < d; j += WIDTH) {
        fetch_later_values(points, row * d + j);
        const vector place = (load_coordinates(points, row, j) - load(origin + j)) * scale;
        const vector shifted = place + 0x1.8p52, rounded = shifted - 0x1.8p52;
        r = (rounding){fused(rounded, rounded, r.norm), fused(place - rounded, place - rounded, r.error)};
        /* The low bits of the shifted value are the integer. */
        const shorts narrow = low_shorts((lane_numbers)(factor == 1 ? shifted : rounded * factor + 0x1.8p52));
        int32_t both[WIDTH / 2];
        memcpy(both, &narrow, sizeof both);
        if (step == 1 && j + WIDTH <= d) memcpy(pairs + j / 2, both, sizeof both);
        else UNROLLED for (int pair = 0; pair < WIDTH / 2; pair++) {
                if (j + 2 * pair >= d) break;
                pairs[(j / 2 + pair) * step] = both[pair];
            }
    }
    return r;
}

/* Allows for the rounding of the doubles above, and of the floats that use the result. */
static float safe_error(double squared) { return (float)sqrt(squared) + 0.05f; }

void round_points(clustering *c, part *p, span rows, worker *own, const void *context) {
    (void)context;
    const attune_points points = c->points;
    const index_t depth = c->table.depth, batch = c->batch_rows;
    const double *origin = c->origin, scale = c->scale, most = scale > 0 ? (double)GRID_RADIUS * GRID_RADIUS : -1;
    const index_t step = c->bounded ? 1 : batch, next = c->bounded ? depth : 1, top = p->first;
    vector worst = splat(own->extremes[0]);
    for (index_t first = rows.first; first < rows.end; first += batch)
        for (index_t i = first; i < min(rows.end, first + batch); i += WIDTH) {
            int32_t *pairs = p->pairs + first * depth + (i - first) * next;
            vector norms[WIDTH], errors[WIDTH];
            for (int lane = 0; lane < WIDTH; lane++) { /* the last row fills the padding */
                const rounding r =
                    round_row(origin, &points, top + min(i + lane, rows.end - 1), scale, 1, pairs + lane * next, step);
                norms[lane] = r.norm, errors[lane] = r.error;
            }
            fold_each(norms, WIDTH), fold_each(errors, WIDTH);
            const lane_mask inside = equal_lanes(larger(splat(most), norms[0]), splat(most));
            worst = larger(choose(inside, errors[0], splat(0)), worst);
            const whole_numbers whole =
                __builtin_convertvector(choose(inside, norms[0], splat(OFF_GRID)), whole_numbers);
            memcpy(p->norms + i, &whole, sizeof whole);
            for (lane_mask out = ~inside & first_scalars(WIDTH); out; out &= out - 1)
                for (index_t pair = 0; pair < depth; pair++) pairs[__builtin_ctzll(out) * next + pair * step] = 0;
        }
    own->extremes[0] = largest_lane(worst), own->extremes[1] = safe_error(own->extremes[0]);
}

/* Centres are pulled in to just outside the ball that holds the points as they were before rounding. */
void round_centres(clustering *c, const double *centres, index_t count) {
    centre_table *table = &c->table;
    const index_t width = c->batch_centres;
    const double reach = GRID_RADIUS + sqrt((double)c->d) / 2 + 1;
    double error = 0;
    table->count = count, table->exact = centres;
    for (index_t i = 0; i < count; i++) {
        int32_t *pairs = table->pairs + i / width * width * table->depth + i % width;
        const attune_points centre = one_point(c, centres + i * c->stride);
        const double length = sqrt(squared_distance(&centre, 0, c->origin));
        const bool outside = length * c->scale > reach;
        const rounding r = round_row(c->origin, &centre, 0, outside ? reach / length : c->scale, -2, pairs, width);
        table->norms[i] = (int32_t)sum_of_lanes(r.norm), table->names[i] = (int32_t)i | (outside ? OFF_GRID : 0);
        error = fmax(error, sum_of_lanes(r.error));
        for (index_t pair = 0; table->by_rows && pair < table->depth; pair++)
            table->by_rows[i * table->row_length + pair] = pairs[pair * width];
    }
    table->error = safe_error(error);
}
