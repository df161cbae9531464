/* Lloyd's iteration: label every point, then move every centre to its cluster's mean. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "clustering.h"

static double labelling_cost(const clustering *c) { return 2 + (double)(c->k * (c->table.depth + 3)) / 32; }

static void count_part(clustering *c, part *p) {
    over_part(c, p, c->sum_count, 1 + (double)c->d / 8, count_moves, nullptr);
}

static void label_and_count(clustering *c, part *p, span rows, worker *own, const void *context) {
    for (index_t first = rows.first; first < rows.end; first += RUN_ROWS) {
        const span run = {first, min(rows.end, first + RUN_ROWS)};
        assign_labels(c, p, run, own, context), count_moves(c, p, run, own, context);
    }
}

static void update_part(clustering *c, part *p) {
    const bool sums_for_all = c->sum_count == c->worker_count;
    over_part(c, p, c->worker_count, labelling_cost(c), sums_for_all ? label_and_count : assign_labels, nullptr);
    if (!sums_for_all) count_part(c, p);
}

static void begin_pass(clustering *c, bool afresh) {
    round_centres(c, c->centres, c->k);
    c->afresh = afresh;
    if (afresh) memset(c->travelled, 0, c->k * sizeof *c->travelled);
}

void label_points(clustering *c, bool afresh) {
    begin_pass(c, afresh);
    over_held_parts(c, labelling_cost(c), assign_labels, nullptr);
}

/* A rank asks first for the parts that it has, then for the others from the far end. It gives up those that it lost.
 * One that began with no rows has no grid, and takes none. */
static void claim_parts(clustering *c) {
    c->passes++;
    for (index_t task = 0; task < c->part_count; task++) {
        part *p = &c->parts[task];
        p->lost = p->held && !c->group->claim(c->group, task, c->passes);
        if (p->held && !p->lost) update_part(c, p);
    }
    for (index_t task = c->part_count - 1; task >= 0; task--) {
        part *p = &c->parts[task];
        if (p->lost) memset(p->labels, -1, p->rows * sizeof *p->labels), count_part(c, p), drop_part(p);
        else if (!p->held && p->rows && c->scale > 0 && c->group->claim(c->group, task, c->passes)) {
            if (c->group->fetch_rows) c->group->fetch_rows(c->group->source, p->first, p->first + p->rows);
            if (take_part(c, p)) update_part(c, p);
        }
    }
}

static void make_pass(clustering *c, bool afresh) {
    begin_pass(c, afresh);
    if (c->group->claim) claim_parts(c), anyone_out_of_memory(c);
    for (part *p = c->parts; !c->group->claim && p < c->parts + c->part_count; p++)
        if (p->held) update_part(c, p);
    total_sums(c);
}

/* The first of the points farthest from their centres, among clusters that can spare one; -1 if all sit on theirs. */
static index_t farthest_row(clustering *c) {
    double farthest = 0, row = -INFINITY;
    for (const part *p = c->parts; p < c->parts + c->part_count; p++)
        for (index_t i = 0; p->held && i < p->rows; i++)
            if (p->nearest[i] > farthest && cluster_size(c, p->labels[i]) > 1)
                farthest = p->nearest[i], row = -(double)(p->first + i);
    double overall = farthest;
    largest_among_peers(c, &overall, 1);
    if (farthest < overall) row = -INFINITY;
    largest_among_peers(c, &row, 1);
    return overall > 0 ? (index_t)-row : -1;
}

static bool reseed(clustering *c, index_t empty) {
    const index_t row = farthest_row(c);
    if (row < 0) return false;
    const part *holder = part_holding(c, row);
    double donor = holder ? holder->labels[row - holder->first] : 0,
           distance = holder ? holder->nearest[row - holder->first] : 0;
    double *point = c->previous;
    add_among_peers(c, &donor, 1), add_among_peers(c, &distance, 1), share_row(c, row, point);
    move_point(c, &(attune_points){point, ATTUNE_DOUBLE, 1, c->d}, 0, c->totals, (index_t)donor, empty);
    for (part *p = c->parts; p < c->parts + c->part_count; p++) /* neither it nor a copy of it is taken again */
        for (index_t i = 0; p->held && i < p->rows; i++)
            if (p->nearest[i] == distance && distance_to(c, p->first + i, point) == 0) p->nearest[i] = 0;
    return true;
}

/* Returns how many clusters were empty, negated if none of them could be given a point. */
static index_t reseed_empty_clusters(clustering *c) {
    index_t empty = 0, reseeded = 0;
    for (index_t cluster = 0; cluster < c->k; cluster++) {
        if (cluster_size(c, cluster) > 0) continue;
        if (empty == 0) measure_nearest(c);
        if (empty++ == reseeded) reseeded += reseed(c, cluster);
    }
    return reseeded ? empty : -empty;
}

/* Returns the sum of the centres' squared moves. */
static double move_centres(clustering *c) {
    memcpy(c->previous, c->centres, c->k * c->stride * sizeof *c->centres);
    take_means(c);
    double shift = 0;
    c->largest_drift = 0;
    for (index_t cluster = 0; cluster < c->k; cluster++) {
        const double moved = distance_between(c, c->previous + cluster * c->stride, c->centres + cluster * c->stride);
        c->drift[cluster] = (float)fmin(1e30, sqrt(moved) * c->scale * (1 + FLT_EPSILON));
        c->travelled[cluster] = fminf(1e30f, (c->travelled[cluster] + c->drift[cluster]) * (1 + 2 * FLT_EPSILON));
        c->largest_drift = fmaxf(c->largest_drift, c->drift[cluster]), shift += moved;
    }
    return shift;
}

index_t run_lloyd(clustering *c, const attune_kmeans_options *options, int restart, attune_kmeans_result *result) {
    double shift = INFINITY;
    result->iterations = result->converged = 0;
    while (result->iterations < options->max_iter && !result->converged) {
        make_pass(c, result->iterations == 0);
        if (c->out_of_memory) return 0;
        if (c->variance < 0 && options->tol > 0) c->variance = mean_variance(c);
        const index_t empty = reseed_empty_clusters(c);
        if (empty < 0) return c->k + empty;
        shift = move_centres(c);
        result->iterations++, result->converged = !empty && shift <= options->tol * fmax(0, c->variance);
        if (options->progress) options->progress(restart, result->iterations);
    }
    if (shift > 0) label_points(c, result->iterations == 0); /* so that labels match the final centres */
    result->inertia = inertia(c);
    return 0;
}
