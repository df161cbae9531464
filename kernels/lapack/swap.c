/* Row interchanges. In column-major storage these are scattered single elements, so they cost as much as many flops. */
#include "lapack.h"
#include "runtime/scheduler.h"
#include "runtime/scratch.h"

/* A scalar as an integer, of which a core can load more at once. */
typedef struct __attribute__((may_alias, packed)) {
#if defined PRECISION_s
    uint32_t bits;
#else
    uint64_t bits[sizeof(scalar) / sizeof(uint64_t)];
#endif
} cell;

typedef struct {
    view a;
    integers pivots;
    span rows;
    index_t increment;
} swaps;

INLINE index_t nth_row(const swaps *s, index_t number) {
    return s->increment > 0 ? s->rows.first + number : s->rows.end - 1 - number;
}

INLINE index_t partner(const swaps *s, index_t row) {
    return get_integer(s->pivots, s->rows.first + (row - s->rows.first) * magnitude(s->increment)) - 1;
}

/* A few columns take every swap, while the same places in the next few are fetched. */
INLINE void swap_in_columns(const swaps *given, index_t j, int count, bool fetching) {
    const swaps s = *given;
    cell *const first = (cell *)element(s.a, 0, j);
    for (index_t number = 0; number < s.rows.end - s.rows.first; number++) {
        const index_t i = nth_row(&s, number), other = partner(&s, i);
        if (other == i) continue;
        UNROLLED for (int c = 0; c < count; c++) {
            cell *column = first + c * s.a.across;
            const cell held = column[i];
            column[i] = column[other], column[other] = held;
            if (fetching) fetch(column + other, count * s.a.across * (index_t)sizeof(cell));
        }
    }
}

/* Where most rows move, the swaps are composed once, and each column is gathered from a copy of itself.
 * False if the pivots do not suit that. */
OUT_OF_LINE static bool permute_columns(const swaps *s, span columns) {
    span moved = s->rows;
    index_t exchanges = 0;
    for (index_t i = s->rows.first; i < s->rows.end; i++) {
        moved = (span){min(moved.first, partner(s, i)), max(moved.end, partner(s, i) + 1)};
        exchanges += partner(s, i) != i;
    }
    const index_t count = moved.end - moved.first,
                  wanted = (count + WIDTH) * (index_t)(sizeof(scalar) + sizeof(uint32_t));
    if (exchanges == 0 || 3 * exchanges < count) return exchanges == 0;
    SCRATCH(room, STACK_SCRATCH_BYTES, wanted);
    if (room.bytes < wanted) return false;
    uint32_t *source = (uint32_t *)((scalar *)room.at + round_up(count, WIDTH));
    for (index_t i = 0; i < count; i++) source[i] = (uint32_t)i;
    for (index_t number = 0; number < s->rows.end - s->rows.first; number++) {
        uint32_t *x = source + (nth_row(s, number) - moved.first),
                 *y = source + (partner(s, nth_row(s, number)) - moved.first), held = *x;
        *x = *y, *y = held;
    }
    for (index_t j = columns.first; j < columns.end; j++) {
        scalar *column = element(s->a, moved.first, j);
        index_t i = 0;
        for (; i + WIDTH <= count; i += WIDTH) {
            store((scalar *)room.at + i, load(column + i));
            fetch(column + i, s->a.across * (index_t)sizeof(scalar));
        }
        if (i < count) store((scalar *)room.at + i, load_part(column + i, first_scalars(count - i)));
        _Pragma("GCC unroll 8") for (i = 0; i < count; i++)((cell *)column)[i] = ((const cell *)room.at)[source[i]];
    }
    return true;
}

static void swap_contiguous_rows(const swaps *given) {
    const swaps s = *given;
    const index_t whole = (s.a.columns - 1) & -WIDTH;
    const lane_mask last = first_scalars(s.a.columns - whole);
    for (index_t number = 0; number < s.rows.end - s.rows.first; number++) {
        const index_t i = nth_row(&s, number);
        scalar *x = element(s.a, i, 0), *y = element(s.a, partner(&s, i), 0);
        if (x == y) continue;
        for (index_t j = 0; j <= whole; j += WIDTH) {
            const lane_mask keep = j == whole ? last : first_scalars(WIDTH);
            const vector held = load_part(x + j, keep);
            store_first(x + j, keep, load_part(y + j, keep)), store_first(y + j, keep, held);
        }
    }
}

static void run_part(const void *context, index_t task, index_t tasks) {
    constexpr int COLUMNS = 4;
    const swaps *s = context;
    const span own = tasks == 1 ? (span){0, s->a.columns} : piece_of(s->a.columns, COLUMNS, task, tasks);
    if (own.end - own.first >= 32 && permute_columns(s, own)) return;
    const bool beyond_cache = s->a.across * (own.end - own.first) * (index_t)sizeof(scalar) > STACK_SCRATCH_BYTES;
    index_t j = own.first;
    for (; beyond_cache && j + 2 * COLUMNS <= own.end; j += COLUMNS) swap_in_columns(s, j, COLUMNS, true);
    for (; j + COLUMNS <= own.end; j += COLUMNS) swap_in_columns(s, j, COLUMNS, false);
    for (; j < own.end; j++) swap_in_columns(s, j, 1, false);
}

void swap_rows(const view *a, integers pivots, span rows, index_t increment) {
    if (increment == 0 || a->columns <= 0) return;
    const swaps s = {*a, pivots, rows, increment};
    if (a->down != 1) return swap_contiguous_rows(&s);
    const team workers = team_for((double)a->columns * (double)(rows.end - rows.first), 4 * tuned.thread_traffic);
    if (workers.threads == 1) run_part(&s, 0, 1);
    else attune_run_tasks(workers, tasks_for(workers), run_part, &s);
}
