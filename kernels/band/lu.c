#include "band.h"
#include "level1/level1.h"
#include "level2/level2.h"
#include "ring.h"

typedef struct {
    view a;
    index_t below, above;
    integers pivots;
    index_t cleared, reached; /* columns whose room for fill is 0, and that the rows swapped up so far may occupy */
    index_t singular;
} band_lu;

INLINE void clear_fill(band_lu *f, index_t end) {
    for (; f->cleared < min(end, f->a.columns); f->cleared++) {
        const index_t j = f->cleared, count = min(f->below, j - f->above);
        scalar *fill = element(f->a, j - f->above - count, j);
        for (index_t i = 0; i < count; i += WIDTH)
            store_first(fill + i, first_scalars(min(WIDTH, count - i)), splat(0));
    }
}

INLINE void note_pivot(band_lu *f, index_t j, index_t row) {
    put_integer(f->pivots, j, row + 1);
    f->reached = max(f->reached, min(f->a.columns, row + f->above + 1));
}

static void eliminate_columns(band_lu *given) {
    band_lu own = *given, *f = &own;
    for (index_t j = 0; j < min(f->a.rows, f->a.columns); j++) {
        constexpr index_t LEAD = 8; /* so that those stores have landed */
        clear_fill(f, j + f->below + f->above + 1 + LEAD);
        scalar *column = element(f->a, j, j);
        const index_t rows = min(f->below + 1, f->a.rows - j);
        index_t row = 0;
        real largest = size_of(column[0]);
        for (index_t i = 1; i < rows; i++)
            if (size_of(column[i]) > largest) row = i, largest = size_of(column[i]);
        note_pivot(f, j, j + row);
        const scalar pivot = column[row];
        if (pivot == 0) {
            f->singular = f->singular ? f->singular : j + 1;
            continue;
        }
        column[row] = column[0], column[0] = pivot;
        const bool usual = __builtin_expect(has_safe_reciprocal(pivot), true);
        const scalar inverse = usual ? reciprocal(pivot) : 1;
        ROLLED for (index_t i = 1; i < rows; i++) column[i] =
            usual ? scalar_product(*hidden(column + i), inverse) : quotient(column[i], pivot);
        for (index_t c = j + 1; c < f->reached; c++) {
            scalar *later = element(f->a, j, c);
            const scalar u = later[row];
            later[row] = later[0], later[0] = u;
            ROLLED for (index_t i = 1; i < rows; i++) later[i] = subtract_product(later[i], *hidden(column + i), u);
        }
    }
    *given = own;
}

/* The multipliers are 0 in the finished rows of their first vector, which so keep their values. */
static void eliminate_in_ring(band_lu *given, ring r) {
    band_lu own = *given, *f = &own;
    const index_t steps = min(r.a.rows, r.a.columns);
    scalar *l = spare_column(&r);
    for (index_t c = 0; c < r.above + RING_LEAD; c++) enter_ring(&r, c);
    for (index_t j = 0; j < steps; j++) {
        enter_ring(&r, j + r.above + RING_LEAD), leave_ring(&r, j - RING_LEAD);
        const index_t top = j & -WIDTH, lane = j - top, count = min(r.a.rows, j + r.below + 1) - top;
        const lane_mask later = lanes_from(lane + 1);
        scalar *x = in_ring(&r, top, j);
        vector most = choose(later, sizes(load(x)), splat(0));
        for (index_t i = WIDTH; i < count; i += WIDTH) most = larger(sizes(load(x + i)), most);
        index_t row = lane;
        if (largest_lane(most) > size_of(x[lane])) {
            while (++row + 1 < count && size_of(x[row]) != largest_lane(most)) continue;
            note_pivot(f, j, top + row);
            for (index_t c = j; c < f->reached; c++) swap_scalars(in_ring(&r, j, c), in_ring(&r, top + row, c));
        } else note_pivot(f, j, j);
        const bool usual = __builtin_expect(has_safe_reciprocal(x[lane]), true);
        if (x[lane] == 0 && !f->singular) f->singular = j + 1;
        for (index_t i = lane + 1; !usual && x[lane] != 0 && i < count; i++) x[i] = quotient(x[i], x[lane]);
        const scalar inverse = usual ? reciprocal(x[lane]) : 1;
        const vector head = times(choose(later, load(x), splat(0)), inverse);
        store(l, head), store(x, choose(later, head, load(x)));
        for (index_t i = WIDTH; i < count; i += WIDTH)
            store(l + i, times(load(x + i), inverse)), store(x + i, load(l + i));
        for (index_t c = j + 1; c < f->reached; c++) {
            scalar *y = in_ring(&r, top, c);
            subtract_in_ring(y, l, y[lane], count);
        }
    }
    for (index_t c = steps - RING_LEAD; c < min(r.a.columns, steps + r.above); c++) leave_ring(&r, c);
    *given = own;
}

/* The panel's own rows are in `top`, and those after them in `rest`. */
static void swap_across(view top, view rest, const int *rows) {
    for (index_t i = 0; i < top.rows; i++) {
        const index_t row = rows[i] - 1;
        const view other = row < top.rows ? rows_from(top, row, 1) : rows_from(rest, row - top.rows, 1);
        for (index_t j = 0; row != i && j < top.columns; j++) swap_scalars(element(top, i, j), element(other, 0, j));
    }
}

static void eliminate_panel(band_lu *f, span own, scalar *room) {
    const index_t width = length_of(own), reach = f->below + f->above;
    const span below = {own.end, min(f->a.rows, own.end + f->below)};
    clear_fill(f, own.end + reach);
    const view stored = part_of(f->a, (span){own.first, below.end}, own),
               panel = open_window(stored, f->below, reach, room);
    int rows[WIDEST_BAND_PANEL];
    const index_t zero = factor_lu(&panel, INTEGERS(rows));
    if (zero && !f->singular) f->singular = own.first + zero;
    /* Only NaN can bring a pivot from outside the band. */
    for (index_t i = 0; i < width; i++)
        rows[i] = (int)min(rows[i], i + f->below + 1), note_pivot(f, own.first + i, own.first + rows[i] - 1);

    const span later = {own.end, max(own.end, f->reached)};
    const view stored_u = part_of(f->a, own, later), a22 = part_of(f->a, below, later);
    const view u12 = open_window(stored_u, width, reach - width, room + window_scalars(panel.rows, width));
    swap_across(u12, a22, rows);
    apply_left(SOLVE, (triangle){rows_from(panel, 0, width), LOWER, true}, u12, 1);
    gemm(-1, rows_from(panel, width, panel.rows), u12, 1, a22);
    for (index_t i = width - 1; i > 0; i--)
        for (index_t j = 0; rows[i] - 1 != i && j < i; j++)
            swap_scalars(element(panel, i, j), element(panel, rows[i] - 1, j));
    copy_band(u12, stored_u, width, reach - width), copy_band(panel, stored, f->below, reach);
}

index_t factor_band_lu(view a, index_t below, index_t above, integers pivots) {
    const index_t steps = min(a.rows, a.columns);
    if (steps == 0) return 0;
    band_lu f = {a, below, above, pivots, 0, 0, 0};
    const plan how = plan_for(OP_BAND, 0, max(1, below), max(1, above), 1);
    const index_t width = how.block * BLOCK_UNIT,
                  windows = window_scalars(width + below, width) + window_scalars(width, below + above);
    ring r = ring_for(a, below, below + above, above, below + above);
    HEAP_SCRATCH(room, width ? windows * (index_t)sizeof(scalar) : ring_bytes(&r));
    r.at = room.at;
    if (how.way == SCALAR_CODE || !room.at) eliminate_columns(&f);
    else if (how.way == SWEEP) eliminate_in_ring(&f, r);
    else
        for (index_t j = 0; j < steps; j += width) eliminate_panel(&f, (span){j, min(steps, j + width)}, room.at);
    return f.singular;
}

void solve_band_lu(view a, index_t below, index_t above, integers pivots, view b) {
    const index_t n = a.rows;
    for (index_t c = 0; c < b.columns && n > 0; c++) {
        scalar *x = element(b, 0, c);
        for (index_t j = 0; j + 1 < n && below > 0; j++) {
            swap_scalars(x + j, x + get_integer(pivots, j) - 1);
            const index_t count = min(below, n - 1 - j);
            const scalar known = x[j];
            scalar *l = element(a, j + 1, j), *rest = x + j + 1;
            if (count > 3 * WIDTH) axpy(count, l, 1, rest, 1, -known);
            else ROLLED for (index_t i = 0; i < count; i++) rest[i] = subtract_product(rest[i], *hidden(l + i), known);
        }
        trsv(&(operand){.stored = {a.at, n, n, a.across, 0, 0, below + above}}, false, &(strided){x, n, 1});
    }
}
