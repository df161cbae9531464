/* A = L L^H. The plan chooses among scalar code, strips, halves and a right-looking task graph. */
#include <stdatomic.h>

#include "scalar_factors.h"
#include "steps.h"
#include "strips.h"

typedef struct {
    view a;
    index_t width, group_rows; /* of a panel, and of the groups of rows that tasks take */
    _Atomic index_t failed;
} factoring;

static span panel(const factoring *f, index_t step) {
    return (span){step * f->width, min(f->a.rows, (step + 1) * f->width)};
}

/* Work stops from the panel that failed. What came before it still finishes, so even a failure repeats exactly. */
static bool stopped_at(const factoring *f, index_t step) {
    const index_t failed = f->failed;
    return failed && step >= (failed - 1) / f->width;
}

/* A[rows, columns] -= L[rows, step] L[columns, step]^H */
static void update(const task *t) {
    const factoring *f = t->context;
    if (t->step < 0 || stopped_at(f, t->step)) return;
    const span source = panel(f, t->step), columns = {t->columns.first, min(t->columns.end, t->rows.end)};
    const view left = part_of(f->a, t->rows, source), right = adjoint(part_of(f->a, columns, source)),
               changed = part_of(f->a, t->rows, columns);
    subtract_product_of(&left, &right, &changed, LOWER, columns.first - t->rows.first);
}

static void update_and_factor(const task *t) {
    factoring *f = t->context;
    update(t);
    const view diagonal = part_of(f->a, t->columns, t->columns);
    const index_t failed = f->failed ? 0 : cholesky_by_strips(&diagonal, false, is_awkward(diagonal));
    if (failed) f->failed = t->columns.first + failed;
}

static void update_and_solve(const task *t) {
    const factoring *f = t->context;
    update(t);
    const view below = part_of(f->a, t->rows, t->columns);
    if (!stopped_at(f, t->step + 1))
        solve_rows(&(triangle){adjoint(part_of(f->a, t->columns, t->columns)), UPPER, false}, &below);
}

/* The matrix has a block for each panel's diagonal, then one for each group of rows and panel. */
static span blocks_of(const factoring *f, index_t group, index_t first_panel, index_t end_panel) {
    const index_t row = (group + 1) * pieces(f->a.rows, f->width);
    return (span){row + first_panel, row + end_panel};
}

static span rows_of(const factoring *f, index_t group, index_t first) {
    return (span){max(first, group * f->group_rows), min(f->a.rows, (group + 1) * f->group_rows)};
}

/* Panel k takes the update from the one before it, and is factored, ahead of the rest of that update. */
static void add_panel(graph *g, factoring *f, index_t k) {
    const span columns = panel(f, k), none = {0, 0};
    const index_t own = columns.first / f->group_rows, before = max(0, k - 1);
    attune_add_task(g, (task){update_and_factor, f, k - 1, columns, columns},
                    (uses){{blocks_of(f, own, before, k + 1), none},
                           {k, k + 1},
                           PANEL_SLOWNESS * area_of(columns, columns),
                           traffic_of(columns, columns, f->width),
                           own});
    for (index_t group = columns.end / f->group_rows; columns.end < f->a.rows && group * f->group_rows < f->a.rows;
         group++)
        attune_add_task(g, (task){update_and_solve, f, k - 1, rows_of(f, group, columns.end), columns},
                        (uses){{{k, k + 1}, blocks_of(f, group, before, k)},
                               blocks_of(f, group, k, k + 1),
                               2 * area_of(rows_of(f, group, columns.end), columns),
                               traffic_of(rows_of(f, group, columns.end), columns, f->width),
                               group});
}

/* The update from panel k to those after the next, in runs of panels that hold about `area` blocks. */
static void add_updates(graph *g, factoring *f, index_t k) {
    const index_t n = f->a.rows, count = pieces(n, f->width), left = count - k - 2,
                  per_group = f->group_rows / f->width;
    const index_t area = g->threads == 1 ? INT64_MAX : left * left / (6 * g->threads);
    for (index_t first = k + 2, end; first < count; first = end) {
        const index_t own = first / per_group;
        index_t held = 0;
        for (end = first; end < min(count, (own + 1) * per_group) && held <= area; end++)
            held += min(per_group, count - end);
        const span columns = {first * f->width, min(n, end * f->width)};
        for (index_t group = own; group * f->group_rows < n; group++)
            attune_add_task(g, (task){update, f, k, rows_of(f, group, columns.first), columns},
                            (uses){{blocks_of(f, group, k, k + 1), blocks_of(f, own, k, k + 1)},
                                   blocks_of(f, group, first, end),
                                   area_of(rows_of(f, group, columns.first), columns),
                                   traffic_of(rows_of(f, group, columns.first), columns, f->width),
                                   group});
    }
}

static void describe(graph *g, void *context) {
    factoring *f = context;
    const index_t count = pieces(f->a.rows, f->width);
    f->group_rows = pieces(count, g->threads == 1 ? 1 : 2 * g->threads) * f->width;
    for (index_t k = 0; k < count && !f->failed; k++) {
        add_panel(g, f, k);
        if (k > 0) add_updates(g, f, k - 1);
    }
}

OUT_OF_LINE static index_t factor_as_graph(const view *lower, index_t width) {
    factoring f = {*lower, width, 0, 0};
    const index_t n = lower->rows, count = pieces(n, width);
    attune_run_graph(team_for_factoring(n, n, 1), (count + 1) * count, describe, &f);
    return f.failed;
}

OUT_OF_LINE static index_t factor_by_halves(const view *lower) {
    const quadrants q = split(*lower);
    const index_t failed = cholesky(&q.top_left);
    if (failed) return failed;
    apply_right(SOLVE, q.bottom_left, (triangle){adjoint(q.top_left), UPPER, false}, 1); /* L21 = A21 L11^-H */
    gemmt(LOWER, -1, q.bottom_left, adjoint(q.bottom_left), 1, q.bottom_right);          /* A22 -= L21 L21^H */
    const index_t later = cholesky(&q.bottom_right);
    return later ? later + q.top_left.rows : 0;
}

index_t cholesky(const view *lower) {
    const index_t n = lower->rows;
    if (n == 0) return 0;
    const unsigned layout = (lower->down != 1 ? IS_A_BY_ROWS : 0) | (n > TINY && is_awkward(*lower) ? IS_A_AWKWARD : 0);
    const plan how = plan_for(OP_CHOLESKY, layout, n, 1, 1);
    switch (how.way) {
    case SCALAR_CODE: return cholesky_unrolled(lower);
    case STRIPS: return cholesky_by_strips(lower, true, how.options & PACK_A);
    case HALVES: return factor_by_halves(lower);
    default: return factor_as_graph(lower, how.block * BLOCK_UNIT);
    }
}
