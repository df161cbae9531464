/* ger, syr, her, syr2, her2 and their packed forms. */
#include "level2.h"

enum { GROUP = 4 };

/* Column j gains down[t] times alpha[t] across[t][j], for each term t. */
typedef struct {
    banded a;
    int terms;
    scalar alpha[2];
    strided down[2], across[2];
    bool conjugate_down, conjugate_across;
} update;

typedef struct {
    const scalar *down[2];
    vector mirror;
    scalar *column[GROUP], weight[2][GROUP];
} group;

/* Loads come before stores: in a short matrix a column's last vector overlaps the next column. */
INLINE void update_vector(int terms, int count, const banded *a, const group *g, index_t i, index_t j, bool ragged) {
    const lane_mask rows = first_scalars(ragged ? min(WIDTH, a->rows - i) : WIDTH);
    vector down[2], entries[GROUP];
    lane_mask keep[GROUP];
    UNROLLED for (int t = 0; t < terms; t++) down[t] =
        mirrored(ragged ? load_part(g->down[t] + i, rows) : load(g->down[t] + i), g->mirror);
    UNROLLED for (int c = 0; c < count; c++) {
        keep[c] = ragged ? rows_present(a, i, j + c) : rows;
        entries[c] = ragged ? load_part(g->column[c] + i, keep[c]) : load(g->column[c] + i);
        UNROLLED for (int t = 0; t < terms; t++) entries[c] = add_times(entries[c], down[t], g->weight[t][c]);
    }
    UNROLLED for (int c = 0; c < count; c++) {
        if (ragged) store_part(g->column[c] + i, keep[c], entries[c]);
        else store(g->column[c] + i, entries[c]);
    }
}

INLINE void update_group(int terms, int count, const update *u, const banded *a, group g, index_t j) {
    UNROLLED for (int c = 0; c < count; c++) {
        g.column[c] = column_of(a, j + c);
        UNROLLED for (int t = 0; t < terms; t++) g.weight[t][c] =
            scalar_product(u->alpha[t], conjugate_if(u->conjugate_across, *entry(u->across[t], j + c)));
    }
    const row_ranges rows = rows_of_group(a, j, count);
    index_t i = rows.first;
    for (; i < rows.whole; i += WIDTH) update_vector(terms, count, a, &g, i, j, true);
    for (; i < rows.whole_end; i += WIDTH) update_vector(terms, count, a, &g, i, j, false);
    for (; i < rows.end; i += WIDTH) update_vector(terms, count, a, &g, i, j, true);
}

INLINE void update_block(int terms, const update *u, span rows, span columns) {
    scalar copies[2][2 * ROW_BLOCK];
    group g = {.mirror = conjugating(u->conjugate_down)};
    const banded a = sub_matrix(u->a, rows, (span){0, u->a.columns});
    UNROLLED for (int t = 0; t < terms; t++) g.down[t] =
        made_contiguous(stretch(u->down[t], rows.first, rows.end), copies[t]);
    index_t j = columns.first;
    for (; j + GROUP <= columns.end; j += GROUP) update_group(terms, GROUP, u, &a, g, j);
    for (; j < columns.end; j++) update_group(terms, 1, u, &a, g, j);
}

static void update_area(const update *u, grid_block area) {
    for (index_t i = area.rows.first; i < area.rows.end; i += 2 * ROW_BLOCK) {
        const span rows = {i, min(area.rows.end, i + 2 * ROW_BLOCK)}, met = columns_meeting(&u->a, rows);
        const span columns = {max(met.first, area.columns.first), min(met.end, area.columns.end)};
        if (u->terms == 1) update_block(1, u, rows, columns);
        else update_block(2, u, rows, columns);
    }
}

typedef struct {
    const update *whole;
    grid cuts;
} shared_update;

static void run_share(const void *context, index_t task, index_t tasks) {
    const shared_update *s = context;
    (void)tasks;
    update_area(s->whole, attune_grid_block(&s->cuts, task));
}

void add_outer_products(outer_kind kind, scalar alpha, const strided *x, const strided *y, const operand *a) {
    const banded *stored = &a->stored;
    if (alpha == 0 || stored->rows == 0 || stored->columns == 0) return;
    const bool conjugates = kind != PLAIN_OUTER, triangle = kind >= HERMITIAN_ONCE;
    const strided *down = a->turned ? y : x, *across = a->turned ? x : y;
    const update u = {*stored,
                      kind == HERMITIAN_TWICE ? 2 : 1,
                      {alpha, conjugate_if(true, alpha)},
                      {*down, *across},
                      {*across, *down},
                      conjugates && a->turned,
                      conjugates && !a->turned};
    const crew workers = crew_for_traffic(elements_in(stored));
    if (workers.threads == 1) {
        update_area(&u, (grid_block){{0, stored->rows}, {0, stored->columns}});
    } else {
        shared_update s = {&u,
                           {stored->rows, stored->columns,
                            !triangle          ? WHOLE
                            : is_upper(stored) ? UPPER
                                               : LOWER,
                            8 * WIDTH, GROUP, 1, 1}};
        attune_cut_grid(&s.cuts, tasks_for(workers), 1, 16 * WIDTH);
        attune_run_tasks(workers, s.cuts.row_cuts * s.cuts.column_cuts, run_share, &s);
    }
    for (index_t j = 0; PARTS == 2 && triangle && j < stored->columns; j++)
        column_of(stored, j)[j] = real_part(column_of(stored, j)[j]);
}
