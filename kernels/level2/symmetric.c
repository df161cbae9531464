/* symv, hemv and their banded and packed forms. Each stored element serves its row and its column in one pass.
 * A block of rows is cut into fixed strips of columns, whose sums for those rows are added in order. */
#include "level1/level1.h"
#include "level2.h"
#include "runtime/scratch.h"
#include "sweep.h"

constexpr int MOST_STRIPS = 64;
constexpr int STRIP_ELEMENTS = 8192 * WIDTH;
constexpr int COLUMN_BLOCK = 256;

typedef struct {
    banded a; /* the block of rows */
    scalar alpha;
    strided x, y; /* for the block's columns */
    sweep common;
    index_t strips, cuts[MOST_STRIPS + 1];
} row_block;

static void sweep_strip(const row_block *b, index_t strip, scalar *sums) {
    alignas(vector) scalar results[COLUMN_BLOCK + WIDTH];
    sweep s = b->common;
    s.sums = sums;
    clear_sums(sums, b->a.rows);
    for (index_t j = b->cuts[strip]; j < b->cuts[strip + 1]; j += COLUMN_BLOCK) {
        const span own = {j, min(b->cuts[strip + 1], j + COLUMN_BLOCK)};
        sweep_columns(SYMMETRIC, &b->a, s, own, b->x, results);
        deliver(b->alpha, results, 1, stretch(b->y, j, own.end));
    }
}

static void run_part(const void *context, index_t task, index_t tasks) {
    const row_block *b = context;
    const span own = piece_of(b->strips, 1, task, tasks);
    for (index_t strip = own.first; strip < own.end; strip++) sweep_strip(b, strip, b->common.sums + strip * ROW_BLOCK);
}

/* A power of two of strips, with equal numbers of elements. */
static team cut_strips(row_block *b) {
    const banded *a = &b->a;
    b->strips = 1, b->cuts[0] = 0, b->cuts[1] = a->columns;
    if (a->rows * a->columns < STRIP_ELEMENTS) return ALONE;
    index_t elements = 0;
    for (index_t j = 0; j < a->columns; j += GROUP) elements += GROUP * (end_row(a, j) - first_row(a, j));
    if (2 * elements >= STRIP_ELEMENTS) b->strips = 2; /* early, since the second thread gains most */
    while (b->strips < MOST_STRIPS && 2 * b->strips * STRIP_ELEMENTS <= elements) b->strips *= 2;
    for (index_t strip = 1, j = 0, before = 0; strip < b->strips; b->cuts[strip++] = min(j, a->columns))
        for (; before * b->strips < strip * elements; j += GROUP) before += GROUP * (end_row(a, j) - first_row(a, j));
    b->cuts[b->strips] = a->columns;
    return b->strips == 1 ? ALONE : team_for_traffic((double)elements);
}

/* Leaves the sums for the block's rows in `sums`. */
OUT_OF_LINE static void sweep_strips(row_block *b, team workers, scalar *sums) {
    SCRATCH(room, ROW_BLOCK * sizeof(scalar), workers.threads > 1 ? POOL_BLOCK_BYTES : 0);
    b->common.sums = room.at;
    if (room.borrowed) attune_run_tasks(workers, min(b->strips, tasks_for(workers)), run_part, b);
    clear_sums(sums, b->a.rows);
    for (index_t strip = 0; strip < b->strips; strip++) {
        scalar *own = b->common.sums + (room.borrowed ? strip * ROW_BLOCK : 0);
        if (!room.borrowed) sweep_strip(b, strip, own);
        for (index_t i = 0; i < b->a.rows; i += WIDTH) store(sums + i, load(sums + i) + load(own + i));
    }
}

OUT_OF_LINE static void multiply_by_row_blocks(scalar alpha, const operand *a, const strided *x, scalar beta,
                                               const strided *y, plan how) {
    if (beta != 1) axpby(TWO(*y, *y), 0, beta);
    if (alpha == 0) return;
    alignas(vector) scalar copy[ROW_BLOCK], sums[ROW_BLOCK];
    for (index_t i = 0; i < y->count; i += ROW_BLOCK) {
        const span rows = {i, min(y->count, i + ROW_BLOCK)}, columns = columns_meeting(&a->stored, rows);
        row_block b;
        b.a = sub_matrix(a->stored, rows, columns), b.alpha = alpha;
        b.x = stretch(*x, columns.first, columns.end), b.y = stretch(*y, columns.first, columns.end);
        /* The transpose of a Hermitian matrix is its conjugate. */
        b.common = (sweep){nullptr,
                           made_contiguous(stretch(*x, rows.first, rows.end), copy),
                           a->by_rows,
                           !a->by_rows,
                           is_upper(&a->stored) ? b.a.below : -b.a.above,
                           fetch_stride_for(how, &a->stored, GROUP)};
        const team workers = cut_strips(&b);
        if (b.strips == 1) sweep_strip(&b, 0, sums);
        else sweep_strips(&b, workers, sums);
        deliver(alpha, sums, 1, stretch(*y, rows.first, rows.end));
    }
}

void symv(scalar alpha, const operand *a, const strided *x, scalar beta, const strided *y) {
    const banded *m = &a->stored;
    if (m->rows == 0) return;
    const bool regular = !m->curve && m->below + m->above >= m->rows - 1 && x->step == 1 && y->step == 1 && alpha != 0;
    const plan how = plan_for(OP_SYMMETRIC_VECTOR, regular ? 0 : IS_IRREGULAR, m->rows, 1, 1);
    if (how.way == SQUARES) small_symv(alpha, a, x->at, beta, y->at);
    else multiply_by_row_blocks(alpha, a, x, beta, y, how);
}
