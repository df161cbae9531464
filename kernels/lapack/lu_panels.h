/* The steps of LU. Every element gets the same arithmetic in whatever order they are taken. */
#pragma once
#include "eliminate.h"

/* A block is a panel's columns. In a wide matrix, blocks of the same width follow the last panel. */
typedef struct {
    view a;
    integers pivots;
    index_t singular; /* panels are factored one after another, so the first to set this is the leftmost */
    index_t steps, width, panels, blocks;
    bool wide_leaves;
} lu_job;

INLINE index_t first_column(const lu_job *f, index_t block) {
    return min(f->a.columns, block < f->panels ? block * f->width : f->steps + (block - f->panels) * f->width);
}

INLINE span columns_in(const lu_job *f, span blocks) {
    return (span){first_column(f, blocks.first), first_column(f, blocks.end)};
}
INLINE span panel(const lu_job *f, index_t number) { return columns_in(f, (span){number, number + 1}); }
INLINE view whole_columns(const lu_job *f, span columns) { return part_of(f->a, (span){0, f->a.rows}, columns); }

/* Short columns cost so little to read again that twice as many may be eliminated together. */
INLINE bool is_lu_leaf(index_t rows, index_t columns, bool wide) {
    return columns <= MOST_COLUMNS ||
           (wide && columns <= 2 * MOST_COLUMNS && columns * vectors_for(rows) <= 48 * TALLEST);
}

INLINE index_t lu_half(index_t columns) {
    return round_up(columns / 2, columns > 2 * WIDTH ? max(WIDTH, MOST_COLUMNS) : MOST_COLUMNS);
}

/* Halves it down to leaves. Short halves are eliminated in registers, and so is the whole if `in_registers`. */
INTERNAL void factor_panel(lu_job *f, span columns, bool in_registers) TYPED(factor_panel);

/* Brings `x`, which stands for some later columns in either layout, up to date with factored ones. */
INTERNAL void apply_panel(const lu_job *f, span factored, const view *x) TYPED(apply_panel);

/* Its two parts: U12 = L11^-1 P A12, and then A22 -= L21 U12 in some rows. */
INTERNAL void swap_and_solve(const lu_job *f, span factored, const view *x) TYPED(swap_and_solve);
INTERNAL void update_rows(const lu_job *f, span factored, const view *x, span rows, team workers) TYPED(update_rows);

/* Gives a panel the swaps of all that follow it. */
INTERNAL void finish_panel(const lu_job *f, index_t number) TYPED(finish_panel);
