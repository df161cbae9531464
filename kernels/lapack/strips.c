/* Left-looking Cholesky in register tiles. A strip of rows is solved against the rows above it, then factored where it
 * meets the diagonal. Threads take strips in turn, and each follows the one before as its rows are finished. */
#include "strips.h"

#include "level3/copy.h"
#include "runtime/scratch.h"
#include "runtime/wait.h"
#include "steps.h"

static_assert(STRIP_ROWS * LARGEST_BY_STRIPS * sizeof(scalar) <= RESERVE_BYTES, "a strip must fit the reserve");

typedef struct {
    view a;
    scalar *reciprocals; /* of the diagonal */
    bool copies;
    index_t failed;
    progress finished; /* counts rows; after a failure, STOPPED more than the rows before that strip */
} factoring;

constexpr int STOPPED = LARGEST_BY_STRIPS;

INLINE tile_job job_for(view x) {
    tile_job job;
    job.a_step = job.c_next = x.across, job.alpha = 1;
    job.conjugate_a = false, job.conjugate_b = true;
    return job;
}

/* L21 = A21 L11^-H, in some columns of the strip `x`. */
INLINE void solve_strip(view a, view x, span columns, scalar *reciprocals) {
    tile_job job = job_for(x);
    job.b_step = a.across, job.b_next = a.down;
    solve_columns(&job, x, transposed(a), columns, reciprocals);
}

/* L22 L22^H = A22 - L21 L21^H. Returns the column that fails, or 0. */
INLINE index_t factor_strip(view x, scalar *reciprocals) {
    const index_t top = x.columns - x.rows;
    index_t failed = 0;
    tile_job job = job_for(x);
    job.b_step = x.across, job.b_next = 1, job.failed = &failed;
    for (index_t i = 0; i < x.rows;) {
        const index_t rows = x.rows - i, height = vectors_for(rows),
                      columns = min(rows, factor_tiles.widest[height - 1]);
        job.depth = top + i, job.diagonal = reciprocals + top + i;
        factor_tiles.shapes[height - 1][columns - 1](&job, element(x, i, 0), element(x, i, 0), element(x, i, top + i),
                                                     rows);
        if (failed) return top + i + failed;
        i += columns;
    }
    return 0;
}

/* The odd rows go first, where their strip is shortest. */
INLINE index_t strip_top(index_t order, index_t strip) {
    return max(0, round_up((order - 1) % STRIP_ROWS + 1, WIDTH) + (strip - 1) * STRIP_ROWS);
}

/* Between column-major strips, which end on the diagonal. */
static void copy_strip(view from, view to) {
    const index_t top = from.columns - from.rows;
    copy_columns(from.at, from.across, to.at, to.across, from.rows, top);
    for (index_t j = 0; j < from.rows; j++)
        copy_columns(element(from, j, top + j), 0, element(to, j, top + j), 0, from.rows - j, 1);
}

/* After a failure, later strips stop where the failed one starts, so the result does not depend on how far ahead of it
 * they had run. */
INLINE void run_strip(factoring *f, index_t number, scalar *copy) {
    const view a = f->a;
    const index_t top = strip_top(a.rows, number), end = min(a.rows, strip_top(a.rows, number + 1));
    const view strip = block(a, top, 0, end - top, end);
    const view x = f->copies ? column_major(copy, strip.rows, end, STRIP_ROWS) : strip;
    if (a.down != 1) transpose_trapezoid(strip.at, strip.down, copy, STRIP_ROWS, end, strip.rows, UPPER);
    else if (f->copies) copy_strip(strip, x);
    index_t ready = 0;
    for (index_t done = 0; ready < top;) {
        ready = await(&f->finished, ready + 1);
        const index_t next = ready < top ? round_down(ready, solve_width(x)) : ready % STOPPED;
        solve_strip(a, x, (span){done, next}, f->reciprocals), done = next;
    }
    const index_t failed = ready == top ? factor_strip(x, f->reciprocals) : 0;
    if (failed) f->failed = failed;
    if (a.down != 1) transpose_trapezoid(copy, STRIP_ROWS, strip.at, strip.down, strip.rows, end, LOWER);
    else if (f->copies) copy_strip(x, strip);
    if (ready == top) advance(&f->finished, failed ? STOPPED + top : end);
}

static void run_part(const void *context, index_t task, index_t tasks) {
    factoring *f = (factoring *)context;
    (void)tasks;
    const index_t wanted = f->copies ? STRIP_ROWS * f->a.rows * (index_t)sizeof(scalar) : 0;
    SCRATCH(room, STACK_SCRATCH_BYTES, wanted);
    const bool reserved = room.bytes < wanted;
    /* The reserve serves one strip at a time, so its holder must need nothing more from the others. */
    if (reserved) await(&f->finished, strip_top(f->a.rows, task));
    run_strip(f, task, reserved ? attune_take_reserve(room.at) : room.at);
    if (reserved) attune_leave_reserve(room.at);
}

OUT_OF_LINE static index_t factor_small(const view *lower, scalar *reciprocals) {
    alignas(vector) scalar copy[STRIP_ROWS * 2 * STRIP_ROWS];
    factoring f;
    f.a = *lower, f.reciprocals = reciprocals, f.copies = lower->down != 1, f.failed = 0, advance(&f.finished, 0);
    for (index_t strip = 0; strip * STRIP_ROWS < f.a.rows; strip++) run_strip(&f, strip, copy);
    return f.failed;
}

index_t cholesky_by_strips(const view *lower, bool threaded, bool copies) {
    scalar reciprocals[LARGEST_BY_STRIPS];
    const index_t n = lower->rows;
    if (n <= 2 * STRIP_ROWS) return factor_small(lower, reciprocals);
    factoring f = {*lower, reciprocals, copies || lower->down != 1, 0, {0}};
    attune_run_tasks(threaded ? team_for_factoring(n, n, 1) : ALONE, pieces(n, STRIP_ROWS), run_part, &f);
    return f.failed;
}
