#include "lu_panels.h"

#include "steps.h"

void swap_and_solve(const lu_job *f, span factored, const view *x) {
    const view u12 = transposed(rows_from(*x, factored.first, length_of(factored)));
    const triangle l11 = {transposed(part_of(f->a, factored, factored)), UPPER, true};
    swap_rows(x, f->pivots, factored, 1);
    if (u12.columns > LARGEST_STRIP_ORDER) apply_on_right(SOLVE, &l11, &u12, 1); /* only where nothing is cut up */
    else solve_rows(&l11, &u12);
}

void update_rows(const lu_job *f, span factored, const view *x, span rows, team workers) {
    const view u12 = rows_from(*x, factored.first, length_of(factored));
    subtract_product_on(workers, part_of(f->a, rows, factored), u12, rows_from(*x, rows.first, length_of(rows)));
}

void apply_panel(const lu_job *f, span factored, const view *x) {
    const span below = {factored.end, f->a.rows};
    swap_and_solve(f, factored, x), update_rows(f, factored, x, below, team_for_tall(length_of(below)));
}

static void swap_in(const lu_job *f, span columns, span pivots) {
    const view x = whole_columns(f, columns);
    swap_rows(&x, f->pivots, pivots, 1);
}

void finish_panel(const lu_job *f, index_t number) {
    swap_in(f, panel(f, number), (span){panel(f, number).end, f->steps});
}

void factor_panel(lu_job *f, span columns, bool in_registers) {
    const view a = part_of(f->a, (span){columns.first, f->a.rows}, columns);
    const integers pivots = integers_from(f->pivots, columns.first);
    if (in_registers && is_short(a) && eliminate_short(&a, pivots, columns.first)) return;
    if (is_lu_leaf(a.rows, a.columns, f->wide_leaves)) {
        const index_t zero = eliminate(&a, pivots, columns.first);
        if (zero && !f->singular) f->singular = columns.first + zero;
        return;
    }
    const index_t half = lu_half(a.columns);
    const span left = {columns.first, columns.first + half}, right = {left.end, columns.end};
    const view later = whole_columns(f, right);
    factor_panel(f, left, true);
    apply_panel(f, left, &later);
    factor_panel(f, right, true);
    swap_in(f, left, right);
}
