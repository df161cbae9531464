/* ger, syr, her, syr2, her2 and their packed forms. */
#include "level2.h"
#include "level3/multiply.h"

constexpr int UPDATED = 4; /* columns at a time */

/* Column j gains down[t] times alpha[t] across[t][j], for each term t. */
typedef struct {
    banded a;
    int terms;
    scalar alpha[2];
    strided down[2], across[2];
    bool conjugate_down, conjugate_across;
    index_t fetch_stride; /* from fetch_stride_for */
} update;

typedef struct {
    const scalar *down[2];
    vector mirror;
    scalar *column[UPDATED], weight[2][UPDATED];
} group;

typedef struct {
    vector entries[UPDATED];
    presence present;
} slice;

INLINE slice updated(int terms, int count, const group *g, index_t i, presence present, bool ragged) {
    slice s = {.present = present};
    vector down[2];
    UNROLLED for (int t = 0; t < terms; t++) down[t] =
        mirrored(ragged ? load_part(g->down[t] + i, present.rows) : load(g->down[t] + i), g->mirror);
    UNROLLED for (int c = 0; c < count; c++) {
        s.entries[c] = ragged ? load_part(g->column[c] + i, in_column(present, c)) : load(g->column[c] + i);
        UNROLLED for (int t = 0; t < terms; t++) s.entries[c] = add_times(s.entries[c], down[t], g->weight[t][c]);
    }
    return s;
}

INLINE void put_back(int count, const group *g, index_t i, slice s, bool ragged) {
    UNROLLED for (int c = 0; c < count; c++) {
        if (ragged && s.present.rectangle) store_first(g->column[c] + i, s.present.rows, s.entries[c]);
        else if (ragged) store_part(g->column[c] + i, in_column(s.present, c), s.entries[c]);
        else store(g->column[c] + i, s.entries[c]);
    }
}

/* A column's last vector may overlap the next column, and a load waits for any pending store that it overlaps, even in
 * lanes that are masked off. So the last vector is loaded first and stored last. */
INLINE void update_group(int terms, bool rectangle, int count, const update *u, const banded *a, group g, index_t j) {
    find_columns(a, rectangle, j, count, g.column);
    UNROLLED for (int c = 0; c < count; c++) {
        UNROLLED for (int t = 0; t < terms; t++) g.weight[t][c] =
            scalar_product(u->alpha[t], conjugate_if(u->conjugate_across, *entry(u->across[t], j + c)));
    }
    const row_ranges rows = rows_of_group(a, rectangle, j, count);
    const index_t last = (rows.end - 1) & -WIDTH;
    const slice end = updated(terms, count, &g, last, presence_of(a, rectangle, last, j), true);
    index_t i = rows.first;
    for (; i < min(rows.whole, last); i += WIDTH)
        put_back(count, &g, i, updated(terms, count, &g, i, presence_of(a, rectangle, i, j), true), true);
    for (; i < min(rows.whole_end, last); i += WIDTH) {
        if (u->fetch_stride) fetch_columns(g.column, count, i, rows, u->fetch_stride);
        put_back(count, &g, i, updated(terms, count, &g, i, end.present, false), false);
    }
    for (; !rectangle && i < last; i += WIDTH)
        put_back(count, &g, i, updated(terms, count, &g, i, presence_of(a, rectangle, i, j), true), true);
    put_back(count, &g, last, end, true);
}

INLINE void update_block(int terms, bool rectangle, const update *given, span rows, span columns) {
    scalar copies[2][ROW_BLOCK];
    const update u = *given;
    group g = {.mirror = conjugating(u.conjugate_down)};
    const banded a = sub_matrix(u.a, rows, (span){0, u.a.columns});
    UNROLLED for (int t = 0; t < terms; t++) g.down[t] =
        made_contiguous(stretch(u.down[t], rows.first, rows.end), copies[t]);
    /* For the same reason, short columns are taken in two passes, so that neighbouring groups are far apart in time. */
    const index_t passes = a.rows < 8 * WIDTH ? 2 : 1,
                  grouped = columns.first + ((columns.end - columns.first) & -UPDATED);
    for (index_t first = columns.first; first < grouped; first += 32 * UPDATED)
        for (index_t pass = 0; pass < passes; pass++)
            for (index_t j = first + pass * UPDATED; j < min(grouped, first + 32 * UPDATED); j += passes * UPDATED)
                update_group(terms, rectangle, UPDATED, &u, &a, g, j);
    for (index_t j = grouped; j < columns.end; j++) update_group(terms, rectangle, 1, &u, &a, g, j);
}

static void update_area(const update *u, grid_block area) {
    for (index_t i = area.rows.first; i < area.rows.end; i += ROW_BLOCK) {
        const span rows = {i, min(area.rows.end, i + ROW_BLOCK)}, met = columns_meeting(&u->a, rows);
        const span columns = {max(met.first, area.columns.first), min(met.end, area.columns.end)};
        if (columns.first >= columns.end) continue;
        if (u->terms == 2) update_block(2, false, u, rows, columns);
        else if (is_rectangle(&u->a)) update_block(1, true, u, rows, columns);
        else update_block(1, false, u, rows, columns);
    }
}

typedef struct {
    const update *whole;
    grid cuts;
} shared_update;

static void run_part(const void *context, index_t task, index_t tasks) {
    const shared_update *s = context;
    (void)tasks;
    update_area(s->whole, attune_grid_block(&s->cuts, task));
}

/* One block of a rectangle, with nothing to copy or share. */
OUT_OF_LINE static void update_small(bool conjugates, scalar alpha, scalar *down, scalar *across, const operand *a) {
    const banded *m = &a->stored;
    const update u = {{m->at, m->rows, m->columns, m->step, 0, 0, 0},
                      1,
                      {alpha},
                      {contiguous(down, m->rows)},
                      {contiguous(across, m->columns)},
                      conjugates && a->by_rows,
                      conjugates && !a->by_rows,
                      0};
    update_block(1, true, &u, (span){0, m->rows}, (span){0, m->columns});
}

OUT_OF_LINE static void update_as_product(bool conjugates, scalar alpha, scalar *down, scalar *across,
                                          const operand *a) {
    const banded *m = &a->stored;
    const view column = {down, m->rows, 1, 1, m->rows, conjugates && a->by_rows},
               row = {across, 1, m->columns, 1, 1, conjugates && !a->by_rows};
    multiply((product){column, row, column_major(m->at, m->rows, m->columns, m->step), alpha, 1, WHOLE, 0});
}

void add_outer_products(outer_kind kind, scalar alpha, const strided *x, const strided *y, const operand *a) {
    const banded *stored = &a->stored;
    if (alpha == 0 || stored->rows == 0 || stored->columns == 0) return;
    const bool regular = kind <= CONJUGATE_OUTER && x->step == 1 && y->step == 1;
    const plan how = plan_for(OP_OUTER_PRODUCT, regular ? 0 : IS_IRREGULAR, stored->rows, stored->columns, 1);
    if (how.way != SWEEP)
        return (how.way == DIRECT ? update_small : update_as_product)(
            kind == CONJUGATE_OUTER, alpha, a->by_rows ? y->at : x->at, a->by_rows ? x->at : y->at, a);
    const bool conjugates = kind != PLAIN_OUTER, triangle = kind >= HERMITIAN_ONCE;
    const strided *down = a->by_rows ? y : x, *across = a->by_rows ? x : y;
    const update u = {*stored,
                      kind == HERMITIAN_TWICE ? 2 : 1,
                      {alpha, conjugate_if(true, alpha)},
                      {*down, *across},
                      {*across, *down},
                      conjugates && a->by_rows,
                      conjugates && !a->by_rows,
                      fetch_stride_for(how, stored, UPDATED)};
    const team workers = team_for_traffic(elements_in(stored));
    if (workers.threads == 1) {
        update_area(&u, (grid_block){{0, stored->rows}, {0, stored->columns}});
    } else {
        shared_update s = {&u,
                           {stored->rows, stored->columns,
                            !triangle          ? WHOLE
                            : is_upper(stored) ? UPPER
                                               : LOWER,
                            8 * WIDTH, UPDATED, 1, 1}};
        attune_cut_grid(&s.cuts, tasks_for(workers), 1, 16 * WIDTH);
        attune_run_tasks(workers, s.cuts.row_cuts * s.cuts.column_cuts, run_part, &s);
    }
    for (index_t j = 0; PARTS == 2 && triangle && j < stored->columns; j++)
        column_of(stored, j)[j] = real_part(column_of(stored, j)[j]);
}
