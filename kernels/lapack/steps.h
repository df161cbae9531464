/* What the blocked factorisations share. Their arithmetic is fixed by the panel width, which depends on the shape
 * alone; how an update is cut into tasks depends on the threads, and changes no bit. */
#pragma once
#include "lapack.h"
#include "runtime/scheduler.h"

typedef struct {
    view top_left, bottom_left, bottom_right;
} quadrants;

INLINE quadrants split(view lower) {
    const index_t half = halfway(lower.rows), rest = lower.rows - half;
    return (quadrants){block(lower, 0, 0, half, half), block(lower, half, 0, rest, half),
                       block(lower, half, half, rest, rest)};
}

typedef struct {
    view a, b, c;
} update_by_rows;

static inline void subtract_in_rows(const void *context, index_t task, index_t tasks) {
    const update_by_rows *u = context;
    const span own = tasks == 1 ? (span){0, u->c.rows} : piece_of(u->c.rows, TALLEST * WIDTH, task, tasks);
    const index_t count = own.end - own.first;
    const view a = rows_from(u->a, own.first, count), c = rows_from(u->c, own.first, count);
    subtract_product_of(&a, &u->b, &c, WHOLE, 0);
}

/* C -= A B, with C's rows shared by a team. */
INLINE void subtract_product_on(team workers, view a, view b, view c) {
    if (workers.threads == 1) subtract_in_rows(&(update_by_rows){a, b, c}, 0, 1);
    else attune_run_tasks(workers, workers.threads, subtract_in_rows, &(update_by_rows){a, b, c});
}

/* For the order of a graph's tasks. Panels run at a fraction of the speed of updates. */
constexpr double PANEL_SLOWNESS = 3;

/* An update reads and writes its area, and reads a panel's width along each side. */
INLINE double traffic_of(span rows, span columns, index_t width) {
    return sizeof(scalar) *
           (2 * area_of(rows, columns) + (double)width * (double)(length_of(rows) + length_of(columns)));
}

/* LU fills two triangles, and Cholesky one. */
INLINE team team_for_factoring(index_t m, index_t n, int triangles) {
    const index_t least = min(m, n);
    return team_for(work_of(max(m, n), least, least) * triangles / 8, tuned.thread_factor_work);
}
