/* A sequence of plane rotations, applied to a strip at a time. The column that two rotations share stays in registers.
 */
#include "auxiliary.h"
#include "level3/copy.h"
#include "strided.h"

typedef struct {
    view a;
    const real *c, *s;
    index_t step; /* through both */
} sequence;

/* Backward, the two columns change roles, which changes the sign of s. A rotation that is the identity spreads no NaN.
 */
INLINE void rotate_strip(int height, sequence q, scalar *at, lane_mask last) {
    vector x[TALLEST];
    UNROLLED for (int i = 0; i < height; i++) x[i] = height == 1 ? load_part(at, last) : load(at + i * WIDTH);
    for (index_t j = 0; j + 1 < q.a.columns; j++, at += q.a.across) {
        const real c = q.c[j * q.step], s = q.s[j * q.step] * (real)q.step;
        const bool identity = __builtin_expect(c == 1 && s == 0, false);
        UNROLLED for (int i = 0; i < height; i++) {
            const vector y = height == 1 ? load_part(at + q.a.across, last) : load(at + q.a.across + i * WIDTH);
            const vector done = identity ? x[i] : fused(y, splat(s), x[i] * c);
            x[i] = identity ? y : fused_negated(x[i], splat(s), y * c);
            if (height == 1) store_first(at, last, done);
            else store(at + i * WIDTH, done);
        }
    }
    UNROLLED for (int i = 0; i < height; i++) {
        if (height == 1) store_first(at, last, x[i]);
        else store(at + i * WIDTH, x[i]);
    }
}

static void rotate_columns(sequence q) {
    index_t i = 0;
    UNROLLED for (int height = TALLEST; height > 1; height /= 2) for (; i + height * WIDTH <= q.a.rows;
                                                                      i += height * WIDTH)
        rotate_strip(height, q, q.a.at + i, 0);
    for (; i < q.a.rows; i += WIDTH) rotate_strip(1, q, q.a.at + i, first_scalars(min(WIDTH, q.a.rows - i)));
}

INLINE sequence in_direction(view a, const real *c, const real *s, bool backward) {
    return backward ? (sequence){columns_reversed(a), c + a.columns - 2, s + a.columns - 2, -1}
                    : (sequence){a, c, s, 1};
}

/* Where the rows are contiguous, blocks go through a transposed copy. Neighbouring blocks share a column. */
static void rotate_part(const void *context, index_t task, index_t tasks) {
    constexpr index_t ROWS = TALLEST * WIDTH;
    constexpr index_t COLUMNS = 64;
    const sequence *whole = context;
    const span own = piece_of(whole->a.rows, ROWS, task, tasks);
    const view a = rows_from(whole->a, own.first, length_of(own));
    const bool backward = whole->step < 0;
    if (a.down == 1) return rotate_columns(in_direction(a, whole->c, whole->s, backward));
    alignas(vector) scalar copy[ROWS * (COLUMNS + 1)];
    for (index_t i = 0, blocks = pieces(a.columns - 1, COLUMNS); i < a.rows; i += ROWS)
        for (index_t number = 0; number < blocks; number++) {
            const index_t j = (backward ? blocks - 1 - number : number) * COLUMNS;
            const view some = columns_from(rows_from(a, i, ROWS), j, COLUMNS + 1);
            copy_to_padded(some, copy, ROWS);
            rotate_columns(
                in_direction(column_major(copy, some.rows, some.columns, ROWS), whole->c + j, whole->s + j, backward));
            copy_out(copy, ROWS, some);
        }
}

void rotate_neighbours(view a, const real *c, const real *s, bool backward) {
    if (a.rows == 0 || a.columns < 2) return;
    const team workers = team_for_traffic((double)a.rows * (double)a.columns);
    attune_run_tasks(workers, workers.threads, rotate_part, &(sequence){a, c, s, backward ? -1 : 1});
}
