/* gemv and gbmv. Each element of y is summed by one thread, in an order that depends on the shape alone. */
#include <string.h>

#include "level1/level1.h"
#include "level2.h"
#include "level3/direct.h"
#include "runtime/scratch.h"
#include "sweep.h"
#include "totals.h"

constexpr index_t COLUMN_RUN = 2 * LONGEST_CHAIN; /* a sum grows once for two columns */

typedef struct {
    scalar alpha, beta;
    const operand *a;
    strided x, y;
    index_t fetch_stride;
    bool wide;
    scalar *dots; /* of each block of rows, if they have been found already */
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
        span columns = shape & RECTANGLE ? (span){0, a.columns} : columns_meeting(whole, own);
        columns = (span){columns.first & -GROUP, min(a.columns, (columns.end + GROUP - 1) & -GROUP)};
        const sweep s = {.sums = sums, .conjugate_adds = j->a->conjugated, .fetch_stride = j->fetch_stride};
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

constexpr int COLUMN_BLOCK = 256;
constexpr int DOT_BLOCK = SINGLE ? LONGEST_CHAIN * WIDTH : 2 * ROW_BLOCK;

INLINE void dot_block(int shape, const job *j, span rows, span columns, scalar *results) {
    alignas(vector) scalar copy[DOT_BLOCK];
    const banded a = sub_matrix(j->a->stored, rows, columns);
    const sweep s = {.x = made_contiguous(stretch(j->x, rows.first, rows.end), copy),
                     .conjugate_dots = j->a->conjugated,
                     .fetch_stride = j->fetch_stride};
    sweep_columns(DOTS | shape, &a, s, (span){0, a.columns}, contiguous(nullptr, 0), results);
}

/* The results have room for a vector more. */
OUT_OF_LINE static void find_dots(const job *j, span rows, span columns, scalar *results) {
    if (GROUP < WIDE_GROUP && j->wide) dot_block(RECTANGLE | WIDER, j, rows, columns, results);
    else if (is_rectangle(&j->a->stored)) dot_block(RECTANGLE, j, rows, columns, results);
    else dot_block(0, j, rows, columns, results);
}

INLINE index_t dots_apart(const job *j) { return round_up(j->y.count, WIDTH) + WIDTH; }

static void dot_columns(const job *j, span columns) {
    alignas(vector) scalar results[COLUMN_BLOCK + WIDTH];
    wide totals[COLUMN_BLOCK];
    const banded *whole = &j->a->stored;
    for (index_t first = columns.first; first < columns.end; first += COLUMN_BLOCK) {
        const span own = {first, min(columns.end, first + COLUMN_BLOCK)},
                   rows = is_rectangle(whole) ? (span){0, whole->rows} : rows_meeting(whole, own);
        const strided y = stretch(j->y, own.first, own.end);
        if (whole->rows <= DOT_BLOCK) find_dots(j, (span){rows.first & -WIDTH, rows.end}, own, results);
        else {
            memset(totals, 0, sizeof totals), clear_sums(results, COLUMN_BLOCK);
            for (index_t i = round_down(rows.first, DOT_BLOCK); i < rows.end; i += DOT_BLOCK) {
                if (!j->dots)
                    find_dots(j, (span){max(i, rows.first & -WIDTH), min(rows.end, i + DOT_BLOCK)}, own, results);
                add_to_totals(totals, j->dots ? j->dots + i / DOT_BLOCK * dots_apart(j) + first : results, y.count);
            }
            round_totals(totals, results, y.count);
        }
        deliver(j->alpha, results, j->beta, y);
    }
}

static void find_dots_of_blocks(const void *context, index_t task, index_t tasks) {
    const job *j = context;
    const span own = piece_of(j->x.count, DOT_BLOCK, task, tasks);
    for (index_t i = own.first; i < own.end; i += DOT_BLOCK) {
        scalar *results = j->dots + i / DOT_BLOCK * dots_apart(j);
        clear_sums(results, j->y.count),
            find_dots(j, (span){i, min(own.end, i + DOT_BLOCK)}, (span){0, j->y.count}, results);
    }
}

/* With too few columns to share, threads take the blocks of rows, whose dots are then added in order. */
OUT_OF_LINE static void dot_tall_columns(job j, team workers) {
    const index_t blocks = pieces(j.x.count, DOT_BLOCK), wanted = blocks * dots_apart(&j) * (index_t)sizeof(scalar);
    SCRATCH(room, SMALL_STACK_SCRATCH_BYTES, wanted);
    if (room.bytes >= wanted)
        j.dots = room.at, attune_run_tasks(workers, min(blocks, tasks_for(workers)), find_dots_of_blocks, &j);
    dot_columns(&j, (span){0, j.y.count});
}

static void run_part(const void *context, index_t task, index_t tasks) {
    const job *j = context;
    const span own =
        tasks == 1 ? (span){0, j->y.count} : piece_of(j->y.count, j->a->by_rows ? WIDE_GROUP : 2 * WIDTH, task, tasks);
    const bool rectangle = is_rectangle(&j->a->stored), wide = GROUP < WIDE_GROUP && j->wide;
    if (j->a->by_rows) dot_columns(j, own);
    else if (wide) add_columns(RECTANGLE | WIDER, j, own);
    else if (rectangle) add_columns(RECTANGLE, j, own);
    else add_columns(0, j, own);
}

/* One block of a rectangle, with nothing to copy or share. */
INLINE void multiply_block(int shape, scalar alpha, const operand *a, const scalar *x, scalar beta, scalar *y) {
    alignas(vector) scalar sums[SMALL_GEMV + WIDTH];
    const banded *m = &a->stored;
    const banded whole = {m->at, m->rows, m->columns, m->step, 0, 0, 0};
    const sweep s = {sums, x, a->conjugated, a->conjugated, 0, 0};
    const span columns = {0, whole.columns};
    if (a->by_rows) {
        sweep_columns(DOTS | shape, &whole, s, columns, contiguous(nullptr, 0), sums);
    } else {
        clear_sums(sums, whole.rows);
        sweep_columns(ADDS | shape, &whole, s, columns, contiguous((scalar *)x, whole.columns), nullptr);
    }
    deliver(alpha, sums, beta, contiguous(y, a->by_rows ? whole.columns : whole.rows));
}

OUT_OF_LINE static void multiply_directly(scalar alpha, const operand *a, const scalar *x, scalar beta, scalar *y,
                                          bool wide) {
    if (GROUP < WIDE_GROUP && wide) multiply_block(RECTANGLE | WIDER, alpha, a, x, beta, y);
    else multiply_block(RECTANGLE, alpha, a, x, beta, y);
}

void gemv(scalar alpha, const operand *a, const strided *x, scalar beta, const strided *y) {
    if (x->count == 0 || y->count == 0) return;
    if (alpha == 0) return axpby(TWO(*y, *y), 0, beta);
    const banded *m = &a->stored;
    const bool regular = x->step == 1 && y->step == 1 && is_rectangle(m);
    const plan how = plan_for(OP_MATRIX_VECTOR, (a->by_rows ? IS_A_BY_ROWS : 0) | (regular ? 0 : IS_IRREGULAR), m->rows,
                              m->columns, 1);
    if (how.way == DIRECT) return multiply_directly(alpha, a, x->at, beta, y->at, how.options & WIDE);
    if (how.way == SPLIT)
        return multiply_in_split_tiles(&(product){{m->at, m->rows, m->columns, 1, m->step, a->conjugated},
                                                  column_major(x->at, x->count, 1, 0),
                                                  column_major(y->at, y->count, 1, 0),
                                                  alpha,
                                                  beta,
                                                  WHOLE,
                                                  0});
    const job j = {
        alpha,  beta, a, *x, *y, fetch_stride_for(how, m, how.options & WIDE ? WIDE_GROUP : GROUP), how.options & WIDE,
        nullptr};
    const team workers = team_for_traffic(elements_in(m));
    if (workers.threads == 1) run_part(&j, 0, 1);
    else if (a->by_rows && is_rectangle(m) && m->rows / DOT_BLOCK > m->columns / WIDE_GROUP + 1)
        dot_tall_columns(j, workers);
    else attune_run_tasks(workers, tasks_for(workers), run_part, &j);
}
