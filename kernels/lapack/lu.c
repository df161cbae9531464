/* P A = L U with partial pivoting: the order in which the panels are taken. */
#include "eliminate.h"
#include "level3/copy.h"
#include "lu_panels.h"
#include "runtime/scratch.h"
#include "runtime/wait.h"
#include "scalar_factors.h"
#include "steps.h"

/* ---- Left-looking, for a matrix that stays in cache. A block takes every earlier panel, and is then factored. */

typedef struct {
    lu_job *job;
    progress factored, complete; /* panels, and blocks */
} pipeline;

/* In a row-major copy a swap moves whole vectors, and the solve needs no transpose. */
OUT_OF_LINE static void catch_up(pipeline *r, view own, index_t panels) {
    const index_t leading = padded(own.columns), wanted = leading * own.rows * (index_t)sizeof(scalar);
    const bool worth_copying = own.columns >= WIDTH && panels > 1 && wanted <= POOL_BLOCK_BYTES;
    SCRATCH(room, STACK_SCRATCH_BYTES, worth_copying ? wanted : 0);
    const bool copied = worth_copying && wanted <= room.bytes;
    const view x = copied ? transposed(column_major(room.at, own.columns, own.rows, leading)) : own;
    if (copied) copy_to_padded(transposed(own), room.at, leading);
    for (index_t k = 0; k < panels; k++) await(&r->factored, k + 1), apply_panel(r->job, panel(r->job, k), &x);
    if (copied) copy_out(room.at, leading, transposed(own));
}

static void run_block(const void *context, index_t task, index_t tasks) {
    pipeline *r = (pipeline *)context;
    lu_job *f = r->job;
    (void)tasks;
    if (task >= f->blocks) return await(&r->complete, f->blocks), finish_panel(f, task - f->blocks);
    catch_up(r, whole_columns(f, panel(f, task)), min(task, f->panels));
    if (task < f->panels) factor_panel(f, panel(f, task), true), advance(&r->factored, task + 1);
    r->complete.reached++;
}

/* ---- Right-looking, as a task graph. */

static void update(const task *t) {
    const view x = whole_columns(t->context, t->columns);
    if (t->step >= 0) apply_panel(t->context, panel(t->context, t->step), &x);
}

static void update_and_factor(const task *t) {
    update(t);
    factor_panel(t->context, t->columns, true);
}

static void solve_top(const task *t) {
    const view x = whole_columns(t->context, t->columns);
    swap_and_solve(t->context, panel(t->context, t->step), &x);
}

static void update_tile(const task *t) {
    const view x = whole_columns(t->context, t->columns);
    update_rows(t->context, panel(t->context, t->step), &x, t->rows, ALONE);
}

static void finish(const task *t) { finish_panel(t->context, t->step); }

typedef struct {
    lu_job *job;
    small_team for_panels;
} lu_graph;

/* A quarter of the threads at most, each with rows enough to repay meeting at every column. */
static int panel_team_size(int threads, index_t rows) {
    constexpr int LARGEST = 12;
    return (int)min(min(LARGEST, threads / 4), rows / WIDTH * 16 / tuned.thread_traffic);
}

/* Panel k takes the update from the one before it, and is factored, ahead of the rest of that update. */
static void add_panel(graph *g, lu_graph *own, index_t k) {
    lu_job *f = own->job;
    const span source = {max(0, k - 1), k}, columns = panel(f, k), below = {columns.first, f->a.rows};
    attune_add_team_task(
        g, &own->for_panels, panel_team_size(g->threads, length_of(below)),
        (task){update_and_factor, f, k - 1, below, columns},
        (uses){
            {source}, {k, k + 1}, PANEL_SLOWNESS * area_of(below, columns), traffic_of(below, columns, f->width), k});
}

/* Panel k's update of some blocks. Row tiles only read those blocks in the graph's terms, so they run side by side. */
static void add_update(graph *g, lu_job *f, index_t k, span blocks, index_t tiles) {
    const span source = {k, k + 1}, top = panel(f, k), below = {top.end, f->a.rows}, columns = columns_in(f, blocks);
    if (tiles == 1)
        return attune_add_task(g, (task){update, f, k, below, columns},
                               (uses){{source},
                                      blocks,
                                      area_of(below, columns) + area_of(top, columns),
                                      traffic_of(below, columns, f->width),
                                      blocks.first});
    attune_add_task(
        g, (task){solve_top, f, k, top, columns},
        (uses){{source}, blocks, area_of(top, columns), PANEL_SLOWNESS * traffic_of(top, columns, 0), blocks.first});
    for (index_t t = 0; t < tiles; t++) {
        const span rows = piece_in(below, TALLEST * WIDTH, t, tiles);
        attune_add_task(
            g, (task){update_tile, f, k, rows, columns},
            (uses){{source, blocks}, {}, area_of(rows, columns), traffic_of(rows, columns, f->width), blocks.first});
    }
}

static void describe(graph *g, void *context) {
    lu_job *f = ((lu_graph *)context)->job;
    for (index_t k = 0; k <= f->panels; k++) {
        if (k < f->panels) add_panel(g, context, k);
        const span later = {min(k + 1, f->panels), f->blocks};
        if (k == 0 || later.first == later.end) continue;
        /* Two tasks a thread. Beyond a few threads, whole columns would be too few, or too thin to repay packing. */
        const index_t tasks = g->threads == 1 ? 1 : 2 * g->threads, rows = f->a.rows - panel(f, k - 1).end;
        const index_t runs = min(length_of(later), max(min(tasks, 8), min(tasks / 4, length_of(later) / 2)));
        const index_t tiles = g->threads <= 2 ? 1 : max(1, min(pieces(tasks, runs), rows / f->width));
        for (index_t run = 0; run < runs; run++) add_update(g, f, k - 1, piece_in(later, 1, run, runs), tiles);
    }
    for (index_t k = 0; k + 1 < f->panels; k++) {
        const span below = {panel(f, k).end, f->a.rows};
        attune_add_task(g, (task){finish, f, k, below, panel(f, k)},
                        (uses){{{f->panels - 1, f->panels}},
                               {k, k + 1},
                               (double)length_of(below),
                               traffic_of(below, panel(f, k), 0),
                               k});
    }
}

OUT_OF_LINE static index_t factor_in_panels(const view *a, integers pivots, plan how) {
    const index_t steps = min(a->rows, a->columns), width = how.block ? how.block * BLOCK_UNIT : steps;
    lu_job f = {*a, pivots, 0, steps, width, 1, 1, how.options & WIDE};
    if (!how.block) {
        factor_panel(&f, (span){0, steps}, false);
        const view rest = whole_columns(&f, (span){steps, a->columns});
        if (rest.columns) apply_panel(&f, (span){0, steps}, &rest);
        return f.singular;
    }
    f.panels = pieces(steps, width), f.blocks = f.panels + pieces(a->columns - steps, width);
    /* With few blocks to share and many rows, the threads do better inside each step. */
    const bool by_rows = a->rows > 32 * a->columns && team_for_tall(a->rows).grains >= 2;
    const team workers = by_rows ? ALONE : team_for_factoring(a->rows, a->columns, 2);
    if (how.way == TASK_GRAPH) attune_run_graph(workers, f.blocks, describe, &(lu_graph){.job = &f});
    else attune_run_tasks(workers, f.blocks + f.panels - 1, run_block, &(pipeline){&f, {0}, {0}});
    return f.singular;
}

index_t factor_lu(const view *a, integers pivots) {
    if (a->rows == 0 || a->columns == 0) return 0;
    const bool square = a->rows == a->columns;
    const plan how = plan_for(OP_LU, square ? IS_SQUARE : 0, square ? 1 : a->rows, a->columns, 1);
    if (how.way == SCALAR_CODE) return lu_unrolled(a, pivots);
    if (how.way == IN_REGISTERS && is_short(*a) && eliminate_short(a, pivots, 0)) return 0;
    return factor_in_panels(a, pivots, how);
}
