/* gemv and gbmv. Each element of y is summed by one thread, in an order that depends on the shape alone. */
#include <string.h>

#include "level1/level1.h"
#include "level2.h"
#include "sweep.h"
#include "totals.h"

constexpr int SMALL = 512;
constexpr index_t COLUMN_RUN = 2 * LONGEST_CHAIN; /* a sum grows once for two columns */

typedef struct {
    scalar alpha, beta;
    const operand *a;
    strided x, y;
    index_t hop;
} job;

INLINE void add_columns(int shape, const job *j, span rows) {
    alignas(vector) scalar sums[ROW_BLOCK];
    wide totals[SINGLE ? ROW_BLOCK : 1];
    const banded *whole = &j->a->stored;
    const bool in_runs = SINGLE && min(whole->columns, whole->below + whole->above + 1) > COLUMN_RUN;
    for (index_t i = rows.first; i < rows.end; i += ROW_BLOCK) {
        const span own = {i, min(rows.end, i + ROW_BLOCK)};
        const banded a = sub_matrix(*whole, own, (span){0, whole->columns});
        /* Groups of columns stay the same, wherever the rows are cut. */
        span columns = shape == RECTANGLE ? (span){0, a.columns} : columns_meeting(whole, own);
        columns = (span){columns.first & -GROUP, min(a.columns, (columns.end + GROUP - 1) & -GROUP)};
        const sweep s = {.sums = sums, .conjugate_adds = j->a->conjugated, .hop = j->hop};
        if (in_runs) memset(totals, 0, round_up(a.rows, WIDTH) * sizeof *totals);
        index_t first = columns.first;
        do {
            const index_t end = in_runs ? min(columns.end, round_down(first, COLUMN_RUN) + COLUMN_RUN) : columns.end;
            clear_sums(sums, a.rows);
            sweep_columns(ADDS | shape, &a, s, (span){first, end}, j->x, nullptr);
            if (in_runs) add_to_totals(totals, sums, a.rows);
            first = end;
        } while (first < columns.end);
        if (in_runs) round_totals(totals, sums, a.rows);
        deliver(j->alpha, sums, j->beta, stretch(j->y, own.first, own.end));
    }
}

INLINE void dot_columns(int shape, const job *j, span columns) {
    constexpr int COLUMN_BLOCK = 256;
    constexpr int DOT_BLOCK = SINGLE ? LONGEST_CHAIN * WIDTH : 2 * ROW_BLOCK;
    alignas(vector) scalar copy[DOT_BLOCK], results[COLUMN_BLOCK + WIDTH];
    wide totals[COLUMN_BLOCK];
    const banded *whole = &j->a->stored;
    for (index_t first = columns.first; first < columns.end; first += COLUMN_BLOCK) {
        const span own = {first, min(columns.end, first + COLUMN_BLOCK)},
                   rows = shape == RECTANGLE ? (span){0, whole->rows} : rows_meeting(whole, own);
        const strided y = stretch(j->y, own.first, own.end);
        const bool one_block = whole->rows <= DOT_BLOCK;
        if (!one_block) memset(totals, 0, sizeof totals), clear_sums(results, COLUMN_BLOCK);
        for (index_t i = one_block ? 0 : rows.first / DOT_BLOCK * DOT_BLOCK; i < rows.end || (one_block && i == 0);
             i += DOT_BLOCK) {
            const span block = {max(i, rows.first & -WIDTH), min(rows.end, i + DOT_BLOCK)};
            const banded a = sub_matrix(*whole, block, own);
            const sweep s = {.x = made_contiguous(stretch(j->x, block.first, block.end), copy),
                             .conjugate_dots = j->a->conjugated,
                             .hop = j->hop};
            sweep_columns(DOTS | shape, &a, s, (span){0, a.columns}, y, results);
            if (!one_block) add_to_totals(totals, results, y.count);
        }
        if (!one_block) round_totals(totals, results, y.count);
        deliver(j->alpha, results, j->beta, y);
    }
}

static void run_part(const void *context, index_t task, index_t tasks) {
    const job *j = context;
    const span own =
        tasks == 1 ? (span){0, j->y.count} : piece_of(j->y.count, j->a->turned ? GROUP : 2 * WIDTH, task, tasks);
    const bool rectangle = is_rectangle(&j->a->stored);
    if (j->a->turned && rectangle) dot_columns(RECTANGLE, j, own);
    else if (j->a->turned) dot_columns(0, j, own);
    else if (rectangle) add_columns(RECTANGLE, j, own);
    else add_columns(0, j, own);
}

/* One block of a rectangle, with nothing to copy or share. */
OUT_OF_LINE static void multiply_small(scalar alpha, const operand *a, const scalar *x, scalar beta, scalar *y) {
    alignas(vector) scalar sums[SMALL + WIDTH];
    const banded *m = &a->stored;
    const banded whole = {m->at, m->rows, m->columns, m->step, 0, 0, 0};
    const sweep s = {sums, x, a->conjugated, a->conjugated, 0, 0};
    const span columns = {0, whole.columns};
    if (a->turned) {
        sweep_columns(DOTS | RECTANGLE, &whole, s, columns, contiguous(nullptr, 0), sums);
    } else {
        clear_sums(sums, whole.rows);
        sweep_columns(ADDS | RECTANGLE, &whole, s, columns, contiguous((scalar *)x, whole.columns), nullptr);
    }
    deliver(alpha, sums, beta, contiguous(y, a->turned ? whole.columns : whole.rows));
}

void gemv(scalar alpha, const operand *a, const strided *x, scalar beta, const strided *y) {
    if (x->count == 0 || y->count == 0) return;
    if (alpha == 0) return axpby(TWO(*y, *y), 0, beta);
    if (max(x->count, y->count) <= SMALL && x->count * y->count <= SMALL * 8 * WIDTH && x->step == 1 && y->step == 1 &&
        is_rectangle(&a->stored))
        return multiply_small(alpha, a, x->at, beta, y->at);
    const job j = {alpha, beta, a, *x, *y, hop_for(&a->stored, GROUP)};
    const team workers = team_for_traffic(elements_in(&a->stored));
    if (workers.threads == 1) run_part(&j, 0, 1);
    else attune_run_tasks(workers, tasks_for(workers), run_part, &j);
}
