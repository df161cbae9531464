/* What the blocked factorisations share. Their arithmetic is fixed by the panel width, which depends on the shape
 * alone; how an update is cut into tasks depends on the threads, and changes no bit. */
#pragma once
#include "lapack.h"
#include "level3/plan.h"
#include "runtime/scheduler.h"

/* Wide enough for fast updates, and narrow enough for panels to overlap them. */
INLINE index_t panel_width(index_t order, index_t panels) {
    const index_t tile = tuned.tile_vectors * WIDTH, wanted = max(6 * MOST_COLUMNS, order / panels);
    const index_t most = tuned.widest_panel < tile ? tuned.widest_panel : round_down(tuned.widest_panel, tile);
    return min(most, round_down(wanted + tile / 2, tile));
}

/* C -= A B on this thread, with each element summed in one run of k. */
INLINE void subtract_product_of(view a, view b, view c, part stored, index_t diagonal_row) {
    if (c.rows == 0 || c.columns == 0) return;
    const product given = {a, b, c, -1, 1, stored, diagonal_row}, p = c.down == 1 ? given : transposed_product(given);
    if (is_tiny(c.rows) && is_tiny(c.columns) && is_tiny(a.columns)) multiply_tiny(&p);
    else
        multiply_blocks(&p, &(plan){.depth = even_piece(a.columns, LARGEST_block_depth, 1),
                                    .streams_a = streams(p.a, p.c.columns / 2)});
}

typedef struct {
    view a, b, c;
} update_by_rows;

static inline void subtract_in_rows(const void *context, index_t task, index_t tasks) {
    const update_by_rows *u = context;
    const span own = tasks == 1 ? (span){0, u->c.rows} : piece_of(u->c.rows, TALLEST * WIDTH, task, tasks);
    const index_t count = own.end - own.first;
    subtract_product_of(rows_from(u->a, own.first, count), u->b, rows_from(u->c, own.first, count), WHOLE, 0);
}

/* The same, with C's rows shared by a team. */
INLINE void subtract_product_on(team workers, view a, view b, view c) {
    if (workers.threads == 1) subtract_in_rows(&(update_by_rows){a, b, c}, 0, 1);
    else attune_run_tasks(workers, workers.threads, subtract_in_rows, &(update_by_rows){a, b, c});
}

/* For the order of a graph's tasks. Panels run at a fraction of the speed of updates. */
constexpr double PANEL_SLOWNESS = 3;
INLINE double area_of(span rows, span columns) {
    return (double)(rows.end - rows.first) * (double)(columns.end - columns.first);
}

/* LU fills two triangles, and Cholesky one. */
INLINE team team_for_factoring(index_t m, index_t n, int triangles) {
    const index_t least = min(m, n);
    return team_for(work_of(max(m, n), least, least) * triangles / 8, tuned.thread_factor_work);
}
