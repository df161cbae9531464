#include "lapack.h"

typedef struct {
    view a;
    integers pivots;
    span rows;
    index_t increment;
} swaps;

/* A few columns take every swap while they are in cache. */
INLINE void swap_in_columns(const swaps *s, index_t j, int count) {
    scalar *const first = element(s->a, 0, j);
    const index_t across = s->a.across, step = s->increment > 0 ? 1 : -1, spacing = magnitude(s->increment);
    const span rows = s->rows;
    const integers pivots = s->pivots;
    for (index_t left = rows.end - rows.first, i = step > 0 ? rows.first : rows.end - 1; left > 0; left--, i += step) {
        const index_t other = get_integer(pivots, rows.first + (i - rows.first) * spacing) - 1;
        if (other == i) continue;
        UNROLLED for (int c = 0; c < count; c++) swap_scalars(first + c * across + i, first + c * across + other);
    }
}

static void run_share(const void *context, index_t task, index_t tasks) {
    enum { COLUMNS = 8 };
    const swaps *s = context;
    const span own = tasks == 1 ? (span){0, s->a.columns} : piece_of(s->a.columns, COLUMNS, task, tasks);
    index_t j = own.first;
    for (; j + COLUMNS <= own.end; j += COLUMNS) swap_in_columns(s, j, COLUMNS);
    for (; j < own.end; j++) swap_in_columns(s, j, 1);
}

void swap_rows(const view *a, integers pivots, span rows, index_t increment) {
    if (increment == 0 || a->columns <= 0) return;
    const swaps s = {*a, pivots, rows, increment};
    const crew workers = crew_for((double)a->columns * (double)(rows.end - rows.first), 4 * tuned.thread_traffic);
    if (workers.threads == 1) run_share(&s, 0, 1);
    else attune_run_tasks(workers, tasks_for(workers), run_share, &s);
}
