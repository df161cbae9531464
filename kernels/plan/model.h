/* What the planner needs from each operation: the legal plans for a class, and what a plan does. */
#pragma once
#include "cache.h"
#include "planner.h"

typedef struct {
    int count;
    plan *plans;
} plan_list;

INLINE void offer(plan_list *list, method way, index_t height, unsigned options, index_t block) {
    if (list->count < MOST_PLANS) list->plans[list->count++] = (plan){way, height, options, block / BLOCK_UNIT};
}

/* LAPACK's drivers find the same values with vectors as without only if an element's arithmetic does not depend on how
 * many others a call computes. So in a tiny call, a short sum has just one order. */
constexpr int LONGEST_SHORT_SUM = 16;

/* A count in progress. */
typedef struct {
    tally *sum;
    double times;
    problem whole;
    plan how;
} counting;

INLINE void pay(counting c, cost what, double count) { c.sum->of[what] += c.times * count; }
INLINE counting repeated_count(counting c, double times) { return c.times *= times, c; }

/* Counts a smaller problem under its own plan. Sizes are rounded, and one of 0 is no work. */
INTERNAL void count_part(counting c, operation op, unsigned layout, double m, double n, double k) TYPED(count_part);

/* `list` gets the largest sizes of the class, and every plan that it offers must serve the smallest too. */
typedef struct {
    void (*list)(problem largest, plan_list *);
    void (*count)(counting);
} operation_model;

INTERNAL extern const operation_model product_model TYPED(product_model), triangular_model TYPED(triangular_model),
    symmetric_model TYPED(symmetric_model), rank_two_model TYPED(rank_two_model),
    cholesky_model TYPED(cholesky_model), lu_model TYPED(lu_model), matrix_vector_model TYPED(matrix_vector_model),
    symmetric_vector_model TYPED(symmetric_vector_model), triangular_vector_model TYPED(triangular_vector_model),
    outer_product_model TYPED(outer_product_model), vector_pass_model TYPED(vector_pass_model),
    reflection_model TYPED(reflection_model), qr_model TYPED(qr_model), band_model TYPED(band_model),
    spectrum_model TYPED(spectrum_model);

/* Tiles `height` vectors high over m by n, each of depth k and storing once. */
INTERNAL void count_tiles(counting c, index_t m, index_t n, double k, index_t height, cost multiply_add)
    TYPED(count_tiles);

/* Copying a column-major block of so many rows and columns. */
INTERNAL void count_copy(counting c, index_t rows, index_t columns, bool transposing) TYPED(count_copy);

/* How much of an operand of so many scalars lies beyond a cache, from 0 to 1. */
INLINE double beyond(double scalars, double cache_scalars) {
    const double part = scalars / cache_scalars - 0.75;
    return part < 0 ? 0 : part > 1 ? 1 : part;
}

INLINE double beyond_first(double scalars) { return beyond(scalars, FIRST_CACHE_SCALARS); }
INLINE double beyond_second(double scalars) { return beyond(scalars, (double)second_cache_scalars()); }
INLINE double vectors_in(index_t rows, index_t columns) { return (double)vectors_for(rows) * (double)columns; }
