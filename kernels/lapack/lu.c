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

static void finish(const task *t) { finish_panel(t->context, t->step); }

static void describe(graph *g, void *context) {
    lu_job *f = context;
    const span none = {0, 0};
    for (index_t k = 0; k <= f->panels; k++) {
        /* Panel k takes the update from the one before it, and is factored, ahead of the rest of that update. */
        const span source = {max(0, k - 1), k}, below = {first_column(f, source.first), f->a.rows};
        if (k < f->panels)
            attune_add_task(g, (task){update_and_factor, f, k - 1, none, panel(f, k)},
                            (uses){{source, none}, {k, k + 1}, PANEL_SLOWNESS * area_of(below, panel(f, k))});
        const index_t first = min(k + 1, f->panels),
                      tasks = min(f->blocks - first, g->threads == 1 ? 1 : 2 * g->threads);
        for (index_t t = 0; k > 0 && t < tasks; t++) {
            const span own = piece_of(f->blocks - first, 1, t, tasks), changed = {first + own.first, first + own.end};
            attune_add_task(g, (task){update, f, k - 1, none, columns_in(f, changed)},
                            (uses){{source, none}, changed, area_of(below, columns_in(f, changed))});
        }
    }
    for (index_t k = 0; k + 1 < f->panels; k++)
        attune_add_task(g, (task){finish, f, k, none, none}, (uses){{{f->panels - 1, f->panels}, none}, {k, k + 1}, 0});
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
    if (how.way == TASK_GRAPH) attune_run_graph(workers, f.blocks, describe, &f);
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
