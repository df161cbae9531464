/* The public calls: checks, set-up and restarts. */
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "clustering.h"
#include "random.h"
#include "runtime/thread_limit.h"
#include "runtime/unwind.h"
#include "tuning.h"

constexpr int MOST_COORDINATES = 100000;
constexpr int SUMS_BUDGET = 32 << 20;
constexpr int64_t MOST_ROWS = 1LL << 33;
constexpr int64_t MOST_ROWS_IN_A_PART = 1 << 30;

[[gnu::format(printf, 3, 4)]] static attune_status refuse(attune_kmeans_result *result, attune_status status,
                                                          const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(result->message, sizeof result->message, format, values);
    va_end(values);
    return status;
}

static attune_status check_arguments(const attune_points *points, const attune_kmeans_options *o,
                                     attune_kmeans_result *result) {
    if (points->type != ATTUNE_FLOAT && points->type != ATTUNE_DOUBLE && points->type != ATTUNE_UINT8)
        return refuse(result, ATTUNE_BAD_ARGUMENT, "the type must be float, double or uint8");
    if (!points->values || points->rows < 1 || points->rows > MOST_ROWS || points->columns < 1 ||
        points->columns > MOST_COORDINATES)
        return refuse(result, ATTUNE_BAD_ARGUMENT, "there must be 1 to %lld rows of 1 to %d columns",
                      (long long)MOST_ROWS, MOST_COORDINATES);
    if (o->k < 1 || o->k > ATTUNE_MOST_CLUSTERS)
        return refuse(result, ATTUNE_BAD_ARGUMENT, "k must be from 1 to %d", ATTUNE_MOST_CLUSTERS);
    if (o->max_iter < 0 || (o->max_iter == 0 && !o->init) || o->restarts < 1 || !(o->tol >= 0))
        return refuse(result, ATTUNE_BAD_ARGUMENT, "max_iter and restarts must be at least 1, and tol at least 0");
    if (o->max_iter > 0 && o->k > points->rows)
        return refuse(result, ATTUNE_TOO_FEW_POINTS, "there are only %lld points, so there cannot be %d clusters",
                      (long long)points->rows, o->k);
    return ATTUNE_OK;
}

static void cut_parts(clustering *c) {
    const peers *group = c->group;
    c->part_count = max(group->tasks, pieces(c->points.rows, MOST_ROWS_IN_A_PART));
    if (!(c->parts = allocate(c, c->part_count, sizeof *c->parts))) c->part_count = 0;
    for (index_t task = 0; task < c->part_count; task++) {
        const span rows = piece_of(c->points.rows, BLOCK_ROWS, task, c->part_count);
        c->parts[task] = (part){.first = rows.first,
                                .rows = rows.end - rows.first,
                                .held = rows.end > rows.first && task % group->ranks == group->rank};
        if (c->parts[task].held && group->fetch_rows) group->fetch_rows(group->source, rows.first, rows.end);
    }
}

static void make_room(clustering *c, bool iterating) {
    const index_t centres = max(c->k, MOST_TRIALS), listed = round_up(centres, c->batch_centres);
    c->origin = allocate(c, c->stride, sizeof(double));
    c->centres = allocate(c, c->k * c->stride, sizeof(double)),
    c->previous = allocate(c, centres * c->stride, sizeof(double));
    c->block_sums = allocate(c, (MOST_TRIALS + 1) * c->block_count, sizeof(double));
    c->drift = allocate(c, c->k, sizeof(float)), c->travelled = allocate(c, c->k, sizeof(float));
    c->table.pairs = allocate(c, listed * c->table.depth, sizeof(int32_t));
    if (c->bounds_in_a_row) c->table.by_rows = allocate(c, centres * c->table.row_length, sizeof(int32_t));
    c->table.norms = allocate(c, listed, sizeof(int32_t)), c->table.names = allocate(c, listed, sizeof(int32_t));
    for (int w = 0; w < c->worker_count; w++) c->workers[w].room = allocate(c, 1, screen_room(c));
    if (!iterating) return;
    c->totals = allocate(c, sums_size(c), sizeof(double));
    c->sum_count = (int)max(1, min(c->worker_count, SUMS_BUDGET / (index_t)sizeof(double) / sums_size(c)));
    for (int w = 0; w < c->sum_count; w++) c->workers[w].sums = allocate(c, sums_size(c), sizeof(double));
}

static void release_all(void *context) {
    clustering *c = context;
    for (index_t task = 0; task < c->part_count; task++) drop_part(&c->parts[task]);
    for (int w = 0; c->workers && w < c->worker_count; w++) release(c->workers[w].room), release(c->workers[w].sums);
    void *arrays[] = {c->parts,       c->workers,       c->origin,    c->centres,     c->previous,
                      c->block_sums,  c->drift,         c->travelled, c->table.pairs, c->table.norms,
                      c->table.names, c->table.by_rows, c->totals};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) release(arrays[i]);
}

static attune_status set_up(clustering *c, const attune_kmeans_options *o, attune_kmeans_result *result) {
    choose_screen(c), cut_parts(c);
    if (o->max_iter == 0) c->bounds_in_a_row = 0;
    c->workers = allocate(c, c->worker_count, sizeof *c->workers);
    if (anyone_out_of_memory(c)) return ATTUNE_NO_MEMORY;

    /* Within this limit no sum of squares can overflow. */
    const double limit = sqrt(DBL_MAX / 8 / (double)c->points.rows / (double)c->d);
    double sizes[2];
    const index_t bad = survey_values(c, limit, sizes);
    const char *const fault = "is NaN, infinite or so large that its square overflows";
    if (bad >= 0) {
        result->bad_row = bad / c->d, result->bad_column = bad % c->d;
        return refuse(result, ATTUNE_BAD_VALUE, "the value in row %lld, column %lld %s", (long long)result->bad_row + 1,
                      (long long)result->bad_column + 1, fault);
    }
    for (index_t i = 0; o->init && i < c->k * c->d; i++)
        if (!(fabs(o->init[i]) <= limit))
            return refuse(result, ATTUNE_BAD_ARGUMENT, "the value in centre %lld, column %lld %s",
                          (long long)i / c->d + 1, (long long)i % c->d + 1, fault);

    choose_limbs(c, sizes), make_room(c, o->max_iter > 0);
    if (!c->out_of_memory) lay_grid(c);
    for (part *p = c->parts; p < c->parts + c->part_count && !c->out_of_memory; p++)
        if (p->held) take_part(c, p);
    return anyone_out_of_memory(c) ? ATTUNE_NO_MEMORY : ATTUNE_OK;
}

static void copy_centres(const clustering *c, double *to, index_t to_stride, const double *from, index_t from_stride) {
    for (index_t i = 0; i < c->k; i++) memmove(to + i * to_stride, from + i * from_stride, c->d * sizeof *to);
}

static attune_status best_of_restarts(clustering *c, const attune_kmeans_options *o, double *centers,
                                      attune_kmeans_result *result) {
    uint64_t seeds = o->seed;
    bool last_is_best = true;
    for (int restart = 0; restart < (o->init ? 1 : o->restarts); restart++) {
        attune_kmeans_result run = *result;
        if (o->init) copy_centres(c, c->centres, c->stride, o->init, c->d);
        index_t distinct = o->init ? 0 : seed_centres(c, next_random(&seeds), o, restart);
        if (!distinct) distinct = run_lloyd(c, o, restart, &run);
        if (c->out_of_memory) return ATTUNE_NO_MEMORY;
        if (distinct)
            return refuse(result, ATTUNE_TOO_FEW_POINTS,
                          "there are only %lld distinct points, so there cannot be %d clusters", (long long)distinct,
                          o->k);
        last_is_best = restart == 0 || run.inertia < result->inertia;
        if (last_is_best) *result = run;
        if (last_is_best && centers) copy_centres(c, centers, c->d, c->centres, c->stride);
    }
    if (!last_is_best) copy_centres(c, c->centres, c->stride, centers, c->d), label_points(c, true);
    return ATTUNE_OK;
}

/* Starting threads takes longer than all of a small job. */
static int threads_worth_starting(const clustering *c, const attune_kmeans_options *o) {
    constexpr int USUAL_PASSES = 20;
    constexpr int GRAINS_TO_START = 512;
    const double passes =
        o->init ? 1 + (double)min(o->max_iter, USUAL_PASSES) : o->restarts * (double)(c->k + USUAL_PASSES);
    const double cycles =
        (double)c->points.rows * (40 + 4 * (double)c->d + passes * (2 + (double)(c->k * (c->d + 6)) / 64));
    return cycles < GRAINS_TO_START * (double)attune_s_tuned.thread_work / 2 ? 1 : attune_thread_limit();
}

EXPORTED attune_status attune_kmeans_among(peers *group, const attune_points *points,
                                           const attune_kmeans_options *options, double *centers, int32_t *labels,
                                           attune_kmeans_result *result) {
    if (!result) return ATTUNE_BAD_ARGUMENT;
    *result = (attune_kmeans_result){.bad_row = -1, .bad_column = -1};
    if (!points || !options || !labels || (!centers && options->max_iter))
        return refuse(result, ATTUNE_BAD_ARGUMENT, "an argument is NULL");
    attune_status status = check_arguments(points, options, result);
    if (status != ATTUNE_OK) return status;

    clustering c = {.points = *points, .group = group, .k = options->k, .d = points->columns, .variance = -1};
    c.stride = padded_columns(c.d), c.block_count = pieces(points->rows, BLOCK_ROWS);
    c.worker_count = (int)min(threads_worth_starting(&c, options), c.block_count);
    unwind_guard guard; /* the progress callback may leave by longjmp */
    push_guard(&guard, release_all, &c);
    status = set_up(&c, options, result);
    if (status == ATTUNE_OK) status = best_of_restarts(&c, options, centers, result);
    for (const part *p = c.parts; status == ATTUNE_OK && p < c.parts + c.part_count; p++)
        if (p->held) memcpy(labels + p->first, p->labels, p->rows * sizeof *labels);
    pop_guard(&guard, true);
    return status == ATTUNE_NO_MEMORY ? refuse(result, status, "there is not enough memory") : status;
}

EXPORTED attune_kmeans_options attune_kmeans_defaults(int k) {
    return (attune_kmeans_options){.k = k, .max_iter = 300, .restarts = 1, .tol = 1e-4};
}

EXPORTED attune_status attune_kmeans(const attune_points *points, const attune_kmeans_options *options, double *centers,
                                     int32_t *labels, attune_kmeans_result *result) {
    return attune_kmeans_among(&(peers){.ranks = 1, .tasks = 1}, points, options, centers, labels, result);
}

EXPORTED attune_status attune_kmeans_predict(const attune_points *points, int k, const double *centers, int32_t *labels,
                                             attune_kmeans_result *result) {
    return attune_kmeans(points, centers ? &(attune_kmeans_options){.k = k, .restarts = 1, .init = centers} : nullptr,
                         nullptr, labels, result);
}
