/* Greedy k-means++: draw a few points, each with a chance in proportion to its squared distance from the centres so
 * far, and keep the one that lowers the total most. */
#include <math.h>
#include <string.h>

#include "clustering.h"
#include "random.h"

typedef struct {
    const double *centre;
    int32_t bit; /* in the labels of the points that it takes; 0 for all points */
} newcomer;

static void admit_rows(clustering *c, part *p, span rows, worker *own, const void *context) {
    (void)own;
    const newcomer n = *(const newcomer *)context;
    for (index_t first = rows.first; first < rows.end; first += BLOCK_ROWS) {
        double sums[4] = {0};
        index_t taken[BLOCK_ROWS] = {0}, count = 0;
        for (index_t i = first; i < min(rows.end, first + BLOCK_ROWS); i++)
            taken[count] = i, count += !n.bit || p->labels[i] & n.bit;
        for (index_t t = 0; n.bit && t < count; t++) fetch_row(c, p->first + taken[t]);
        for (index_t t = 0; t < count; t++) {
            const double nearest = p->nearest[taken[t]] = distance_to(c, p->first + taken[t], n.centre),
                         reach = sqrt(nearest) * c->scale;
            p->upper[taken[t]] = reach < 1e18 ? (float)reach : 1e18f;
        }
        for (index_t i = first; i < first + BLOCK_ROWS; i += 4) { /* the padding is 0 */
            UNROLLED for (int s = 0; s < 4; s++) sums[s] += p->nearest[i + s];
        }
        c->block_sums[(p->first + first) / BLOCK_ROWS] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
}

static double admit(clustering *c, const double *centre, int32_t bit) {
    memset(c->block_sums, 0, c->block_count * sizeof *c->block_sums);
    over_held_parts(c, bit ? 2 : 8 + (double)c->d, admit_rows, &(newcomer){centre, bit});
    return sum_of_blocks(c, c->block_sums);
}

/* The last weight above 0 that starts at or before the target, which is left relative to it. */
static index_t pick(const double *weights, index_t count, double *target) {
    index_t picked = 0;
    double before = 0, start = 0;
    // NOLINTNEXTLINE(bugprone-float-loop-counter): i is the counter
    for (index_t i = 0; i < count && before <= *target; before += weights[i++])
        if (weights[i] > 0) picked = i, start = before;
    *target -= start;
    return picked;
}

static index_t draw_row(clustering *c, double target) {
    const index_t first = pick(c->block_sums, c->block_count, &target) * BLOCK_ROWS;
    const part *p = part_holding(c, first);
    double row = p ? (double)(first + pick(p->nearest + (first - p->first), BLOCK_ROWS, &target)) : 0;
    add_among_peers(c, &row, 1);
    return (index_t)row;
}

index_t seed_centres(clustering *c, uint64_t seed, const attune_kmeans_options *options, int restart) {
    const int trials = (int)min(MOST_TRIALS, 2 + (int)log((double)c->k));
    double *candidates = c->previous, *gains = c->block_sums + c->block_count;
    share_row(c, (index_t)(next_random(&seed) % (uint64_t)c->points.rows), c->centres);
    double total = admit(c, c->centres, 0);
    for (index_t chosen = 1; chosen < c->k; chosen++) {
        if (total == 0) return chosen;
        if (options->progress) options->progress(restart, 0);
        for (int t = 0; t < trials; t++)
            share_row(c, draw_row(c, random_fraction(&seed) * total), candidates + t * c->stride);
        round_centres(c, candidates, trials);
        memset(gains, 0, trials * c->block_count * sizeof *gains);
        over_held_parts(c, 4 + (double)c->d / 4, try_candidates, nullptr);
        int best = 0;
        double most = -1;
        for (int t = 0; t < trials; t++) {
            const double gain = sum_of_blocks(c, gains + t * c->block_count);
            if (gain > most) most = gain, best = t;
        }
        memcpy(c->centres + chosen * c->stride, candidates + best * c->stride, c->stride * sizeof *candidates);
        total = admit(c, c->centres + chosen * c->stride, 1 << best);
    }
    return 0;
}
