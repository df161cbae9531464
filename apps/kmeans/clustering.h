/* The state of one k-means.
 *
 * A label is the nearest centre in double precision. Most are settled by a screen: points and centres are rounded to a
 * grid of 16-bit integers, where distances are cheap and exact. Rounding moves each by a measured amount, so by the
 * triangle inequality a centre that wins by more than twice the sum of those amounts wins in truth. Closer calls, and
 * anything outside the grid, go to full precision. So the screen changes the speed and never the result. */
#pragma once
#include "peers.h"
#include "runtime/scheduler.h"

enum {
    BLOCK_ROWS = 192, /* inexact sums are taken within these fixed blocks, and then over the blocks in order */
    GRID_RADIUS = 16000,
    OFF_GRID = 1 << 30, /* marks the norm of a point, or the name of a centre */
    NO_SCORE = 1 << 30,
    MOST_TRIALS = 20,
    FETCH_BYTES = 4096 /* how far ahead a stream is fetched */
};

/* Centres on the grid, in the tile's order. One that lies outside is pulled in, which only brings it nearer. */
typedef struct {
    index_t count, depth; /* depth is in pairs of coordinates */
    int32_t *pairs;       /* -2 c */
    int32_t *by_rows;     /* the same, a centre at a time and padded with zeros, if there is a bound for every centre */
    index_t row_length;
    int32_t *norms, *names;
    const double *exact;
    float error; /* the most that rounding moved a centre */
} centre_table;

/* The rows that one task covers. A process has arrays only for the parts that it holds. */
typedef struct {
    index_t first, rows;
    bool held, lost;        /* lost: to another rank, in this pass */
    int32_t *pairs, *norms; /* the points on the grid: in rows if `bounded`, else in the tile's order */
    float error;
    int32_t *labels, *counted; /* the cluster whose sums include the point, or -1 */
    float *upper, *lower;      /* in grid units: the distance to its centre, and to any other */
    uint16_t *each_lower;      /* if there is room: to each centre, plus how far that had travelled */
    double *nearest;           /* squared, for seeding and reseeding */
} part;

typedef struct {
    void *room;   /* for a batch of points and its scores */
    double *sums; /* this slot's share of the exact sums, if it has one */
    double extremes[2];
} worker;

typedef struct {
    attune_points points;
    peers *group;
    index_t k, d, stride; /* a centre takes `stride` doubles, padded with zeros */
    index_t part_count, block_count, passes;
    part *parts;
    int worker_count, sum_count;
    worker *workers;
    bool out_of_memory;

    double *origin, scale; /* of the grid */
    index_t batch_rows, batch_centres;
    bool bounded;            /* skip points by their bounds; it pays only when a point costs much to screen */
    index_t bounds_in_a_row; /* of each_lower, or 0 */
    centre_table table;
    bool afresh;                             /* the bounds are from other centres, or there are none yet */
    float *drift, *travelled, largest_drift; /* of each centre: its last move, and all of them */

    index_t limbs; /* see sums.c */
    int top_exponent, limb_bits;
    double variance; /* the mean over the columns, or -1 until it is needed */
    double *totals, *centres, *previous, *block_sums;
} clustering;

INLINE index_t value_bytes(const attune_points *points) {
    return points->type == ATTUNE_DOUBLE ? 8 : points->type == ATTUNE_FLOAT ? 4 : 1;
}
INLINE index_t row_bytes(const attune_points *points) { return points->columns * value_bytes(points); }

/* The start of a row, after which the processor will follow. */
INLINE void fetch_row(const clustering *c, index_t row) {
    const index_t bytes = row_bytes(&c->points), fetched = min(bytes, FETCH_BYTES / 4);
    for (index_t byte = 0; byte < fetched; byte += CACHE_LINE) fetch(c->points.values, row * bytes + byte);
    fetch(c->points.values, row * bytes + fetched - 1);
}

/* ---- parts.c */
constexpr int RUN_ROWS = 32 * BLOCK_ROWS; /* few enough to stay in cache from one step to the next */
typedef void row_work(clustering *c, part *p, span rows, worker *own, const void *context);
INTERNAL void *allocate(clustering *c, index_t count, size_t size); /* zeroed; nullptr notes that memory ran out */
INTERNAL void release(void *memory);
INTERNAL bool take_part(clustering *c, part *p);
INTERNAL void drop_part(part *p);
/* Shares rows among threads in whole blocks. `cost` is roughly the cycles for a row. */
INTERNAL void over_part(clustering *c, part *p, int most_threads, double cost, row_work *work, const void *context);
INTERNAL void over_held_parts(clustering *c, double cost, row_work *work, const void *context);
INTERNAL void add_among_peers(const clustering *c, double *values, index_t count);
INTERNAL void largest_among_peers(const clustering *c, double *values, index_t count);
INTERNAL bool anyone_out_of_memory(clustering *c);
INTERNAL part *part_holding(clustering *c, index_t row); /* nullptr if another rank holds it */

/* ---- exact.c */
INTERNAL index_t padded_columns(index_t d);
typedef struct {
    int32_t row, centre;
} pairing;

/* The squared distances of many pairs, whose rows count from `first_row`. */
INTERNAL void measure_pairs(const clustering *c, index_t first_row, const pairing *pairs, int count,
                            const double *centres, double *measured);
INTERNAL double distance_to(const clustering *c, index_t row, const double *centre); /* squared */
INTERNAL double distance_between(const clustering *c, const double *a, const double *b);
INTERNAL void share_row(clustering *c, index_t row, double *to);
INTERNAL double sum_of_blocks(clustering *c, double *blocks);
INTERNAL double inertia(clustering *c);
INTERNAL void measure_nearest(clustering *c);
INTERNAL double mean_variance(clustering *c);

/* ---- grid.c */
/* Returns the index of the first value that cannot be used, or -1; the value of the lowest bit that is set in any, and
 * the largest size. */
INTERNAL index_t survey_values(clustering *c, double limit, double sizes[2]);
INTERNAL void lay_grid(clustering *c);
INTERNAL row_work round_points;
INTERNAL void round_centres(clustering *c, const double *centres, index_t count);

/* ---- screen.c */
INTERNAL void choose_screen(clustering *c);
INTERNAL size_t screen_room(const clustering *c);
INTERNAL row_work assign_labels;
INTERNAL index_t list_differences(const int32_t *a, const int32_t *b, index_t count, int32_t *places);
/* For each of the table's centres, adds to its row of `block_sums` what it would take off the nearest distances, and
 * sets its bit in the labels of the points that it would take. */
INTERNAL row_work try_candidates;

/* ---- sums.c */
INTERNAL void choose_limbs(clustering *c, const double sizes[2]);
INTERNAL index_t sums_size(const clustering *c);
INTERNAL row_work count_moves;
INTERNAL void move_point(const clustering *c, const attune_points *points, index_t row, double *sums, index_t from,
                         index_t to);
INTERNAL void total_sums(clustering *c);
INTERNAL double cluster_size(const clustering *c, index_t cluster);
INTERNAL void take_means(clustering *c);

/* ---- seed.c and lloyd.c. These return how many distinct points there are if that is fewer than k, or else 0. */
INTERNAL index_t seed_centres(clustering *c, uint64_t seed, const attune_kmeans_options *options, int restart);
INTERNAL index_t run_lloyd(clustering *c, const attune_kmeans_options *options, int restart,
                           attune_kmeans_result *result);
INTERNAL void label_points(clustering *c, bool afresh);
