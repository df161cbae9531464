/* P A = L U with partial pivoting. A panel is halved recursively; a large matrix is a task graph of panels. */
#include "eliminate.h"
#include "scalar_factors.h"
#include "steps.h"

typedef struct {
    view a;
    integers pivots;
    index_t singular; /* panels run one after another, so the first to set this is the leftmost */
    index_t width;
} factoring;

static view part_of(const factoring *f, span rows, span columns) {
    return block(f->a, rows.first, columns.first, rows.end - rows.first, columns.end - columns.first);
}

static void swap_in(const factoring *f, span columns, span pivots) {
    const view all_rows = part_of(f, (span){0, f->a.rows}, columns);
    swap_rows(&all_rows, f->pivots, pivots, 1);
}

/* Brings later columns up to date with a factored panel. */
static void apply_panel(const factoring *f, span panel, span columns) {
    const span below = {panel.end, f->a.rows};
    const view u12 = part_of(f, panel, columns), turned = transposed(u12);
    swap_in(f, columns, panel);
    solve_rows(&(triangle){transposed(part_of(f, panel, panel)), UPPER, true}, &turned);      /* U12 = L11^-1 A12 */
    subtract_product_of(part_of(f, below, panel), u12, part_of(f, below, columns), WHOLE, 0); /* A22 -= L21 U12 */
}

static void eliminate_columns(factoring *f, span columns) {
    index_t rows[LARGEST_lu_leaf];
    const view a = part_of(f, (span){columns.first, f->a.rows}, columns);
    const index_t zero = eliminate(&a, rows);
    for (index_t j = 0; j < a.columns; j++) put_integer(f->pivots, columns.first + j, columns.first + rows[j] + 1);
    if (zero && !f->singular) f->singular = columns.first + zero;
}

static void factor_panel(factoring *f, span columns) {
    const index_t count = columns.end - columns.first, height = vectors_for(f->a.rows - columns.first);
    /* Short columns cost so little to update that wider leaves pay. */
    if (count <= MOST_COLUMNS || (count <= tuned.lu_leaf && count * height <= tuned.lu_leaf * TALLEST))
        return eliminate_columns(f, columns);
    const span left = {columns.first, columns.first + round_up(count / 2, count > 4 * WIDTH ? max(WIDTH, MOST_COLUMNS)
                                                                                            : MOST_COLUMNS)};
    const span right = {left.end, columns.end};
    factor_panel(f, left);
    apply_panel(f, left, right);
    factor_panel(f, right);
    swap_in(f, left, right);
}

static index_t steps_of(const factoring *f) { return min(f->a.rows, f->a.columns); }
static span panel(const factoring *f, index_t k) { return (span){k * f->width, min(steps_of(f), (k + 1) * f->width)}; }

static void update(const task *t) {
    if (t->step >= 0) apply_panel(t->context, panel(t->context, t->step), t->columns);
}

static void update_and_factor(const task *t) {
    update(t);
    factor_panel(t->context, t->columns);
}

static void swap_behind(const task *t) {
    const factoring *f = t->context;
    for (index_t k = t->columns.first; k < t->columns.end; k++)
        swap_in(f, panel(f, k), (span){panel(f, k).end, steps_of(f)});
}

/* A block is a panel's columns. In a wide matrix, blocks of the same width follow the last panel. */
static index_t first_column(const factoring *f, index_t number) {
    const index_t panels = pieces(steps_of(f), f->width);
    return min(f->a.columns, number < panels ? number * f->width : steps_of(f) + (number - panels) * f->width);
}

static index_t block_count(const factoring *f) {
    return pieces(steps_of(f), f->width) + pieces(f->a.columns - steps_of(f), f->width);
}

static void describe(graph *g, void *context) {
    factoring *f = context;
    const index_t panels = pieces(steps_of(f), f->width), blocks = block_count(f);
    const span none = {0, 0};
    for (index_t k = 0; k <= panels; k++) {
        /* Panel k takes the update from the one before it, and is factored, ahead of the rest of that update. */
        const span source = {max(0, k - 1), k};
        if (k < panels)
            g->add(g, (task){update_and_factor, f, k - 1, none, panel(f, k)}, (uses){{source, none}, {k, k + 1}});
        const index_t first = min(k + 1, panels), tasks = min(blocks - first, g->threads == 1 ? 1 : 2 * g->threads);
        for (index_t t = 0; k > 0 && t < tasks; t++) {
            const span own = piece_of(blocks - first, 1, t, tasks), changed = {first + own.first, first + own.end};
            const span columns = {first_column(f, changed.first), first_column(f, changed.end)};
            g->add(g, (task){update, f, k - 1, none, columns}, (uses){{source, none}, changed});
        }
    }
    for (index_t k = 0; k + 1 < panels; k++)
        g->add(g, (task){swap_behind, f, k, none, {k, k + 1}}, (uses){{{panels - 1, panels}, none}, {k, k + 1}});
}

index_t factor_lu(const view *a, integers pivots) {
    factoring f = {*a, pivots, 0, 0};
    const index_t steps = steps_of(&f);
    if (steps == 0) return 0;
    if (steps <= tuned.unrolled_lu && a->rows == a->columns) return lu_unrolled(a, pivots);
    if (a->columns <= tuned.lu_recursion) {
        factor_panel(&f, (span){0, steps});
        if (steps < a->columns) apply_panel(&f, (span){0, steps}, (span){steps, a->columns});
    } else {
        f.width = panel_width(steps, tuned.lu_panels);
        attune_run_graph(crew_for_factoring(a->rows, a->columns), block_count(&f), describe, &f);
    }
    return f.singular;
}
