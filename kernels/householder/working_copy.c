#include "working_copy.h"

view working_copy(const view *a, void *room) {
    const view copy = column_major(room, a->rows, a->columns, padded(a->rows));
    const index_t last = (a->rows - 1) & -WIDTH;
    const lane_mask keep = first_scalars(a->rows - last);
    if (a->down != 1) copy_to_padded(*a, copy.at, copy.across);
    const view from = a->down == 1 ? *a : copy;
    for (index_t j = 0; j < copy.columns; j++) {
        if (a->down == 1) copy_run(element(from, 0, j), 1, element(copy, 0, j), 1, last, false);
        store(element(copy, last, j), load_part(element(from, last, j), keep));
    }
    return copy;
}

view working_triangle(const view *lower, void *room) {
    const index_t n = lower->rows, whole = whole_vectors(n);
    const view copy = column_major(room, n, whole, padded(n));
    for (index_t j = 0; j < whole; j++) store(element(copy, whole - WIDTH, j), splat(0));
    for (index_t j = 0; j < n; j++) {
        const index_t top = j & -WIDTH;
        copy_run(element(*lower, j, top), lower->across, element(copy, top, j), 1, j - top, true);
        copy_run(element(*lower, j, j), lower->down, element(copy, j, j), 1, n - j, false);
        *element(copy, j, j) = real_part(*element(copy, j, j));
    }
    return copy;
}

scalar take_reflector(scalar *column, span rows, scalar *v) {
    const index_t top = rows.first & -WIDTH;
    const lane_mask own = lanes_from(rows.first - top), below = own << PARTS;
    vector head = load(column + top), squares = choose(below, head, splat(0));
    squares *= squares;
    for (index_t i = top + WIDTH; i < rows.end; i += WIDTH)
        squares = fused(load(column + i), load(column + i), squares);
    const scalar alpha = column[rows.first], parts = sum_of_lanes(squares);
    const real tail = real_part(parts) + imaginary_part(parts), all = tail + squared_modulus(alpha);
    reflection h;
    if (is_safe_sum_of_squares(tail) && is_safe_sum_of_squares(all)) h = reflection_for(alpha, all);
    else if (PARTS == 1 && length_of(rows) == 1) h = (reflection){0, 1, real_part(alpha)};
    else {
        h.tau = make_reflector(column + rows.first, contiguous(column + rows.first + 1, length_of(rows) - 1));
        h.scale = 1, h.beta = real_part(column[rows.first]), head = load(column + top);
    }
    const vector first = times(choose(below, head, splat(0)), h.scale);
    store(v + top, choose(below, first, choose(own, repeated(1), splat(0))));
    store(column + top, choose(below, first, choose(own, repeated(h.beta), head)));
    for (index_t i = top + WIDTH; i < rows.end; i += WIDTH) {
        const vector x = times(load(column + i), h.scale);
        store(v + i, x), store(column + i, x);
    }
    return h.tau;
}

constexpr int SIDE_BY_SIDE_SUMS = REGISTERS / 2 / PARTS < 8 ? REGISTERS / 2 / PARTS : 8;

INLINE void reflect_columns(int count, scalar *c, index_t next, span rows, const scalar *v, scalar tau) {
    sum dots[SIDE_BY_SIDE_SUMS];
    factor weights[SIDE_BY_SIDE_SUMS];
    UNROLLED for (int j = 0; j < count; j++) dots[j] = NO_SUM;
    for (index_t i = rows.first; i < rows.end; i += WIDTH) {
        const factor x = lanewise(load_once(v + i));
        UNROLLED for (int j = 0; j < count; j++) dots[j] = add_product(dots[j], load(c + j * next + i), x);
    }
    UNROLLED for (int j = 0; j < count; j++) weights[j] =
        lanewise(times(added_across(total(dots[j], signs_for(false, true))), tau));
    for (index_t i = rows.first; i < rows.end; i += WIDTH) {
        const vector x = load_once(v + i);
        UNROLLED for (int j = 0; j < count; j++)
            store(c + j * next + i, subtract_times_factor(load(c + j * next + i), x, weights[j]));
    }
}

void reflect_left(const view *c, span rows, span columns, const scalar *v, scalar tau) {
    const view a = *c;
    index_t j = tau == 0 ? columns.end : columns.first;
    rows.first &= -WIDTH;
    UNROLLED for (int halvings = 0; halvings <= __builtin_ctz(SIDE_BY_SIDE_SUMS); halvings++) {
        const int count = SIDE_BY_SIDE_SUMS >> halvings;
        for (; j + count <= columns.end; j += count) reflect_columns(count, element(a, 0, j), a.across, rows, v, tau);
    }
}

/* Even and odd columns have sums of their own, so that a low strip does not wait for each multiply-add. */
INLINE void reflect_strip(int height, scalar *c, index_t next, span columns, const scalar *v, scalar tau) {
    sum even[TALLEST], odd[TALLEST];
    vector w[TALLEST];
    UNROLLED for (int i = 0; i < height; i++) even[i] = odd[i] = NO_SUM;
    index_t j = columns.first;
    for (; j + 1 < columns.end; j += 2) {
        UNROLLED for (int i = 0; i < height; i++) even[i] =
            add_product(even[i], load(c + j * next + i * WIDTH), spread(v + j));
        UNROLLED for (int i = 0; i < height; i++) odd[i] =
            add_product(odd[i], load(c + (j + 1) * next + i * WIDTH), spread(v + j + 1));
    }
    UNROLLED for (int i = 0; i < height; i++) {
        if (j < columns.end) even[i] = add_product(even[i], load(c + j * next + i * WIDTH), spread(v + j));
        w[i] = times(total(even[i], signs_for(false, false)) + total(odd[i], signs_for(false, false)), tau);
    }
    for (j = columns.first; j < columns.end; j++) {
        const factor x = spread(v + j);
        UNROLLED for (int i = 0; i < height; i++)
            store(c + j * next + i * WIDTH, subtract_conjugate(load(c + j * next + i * WIDTH), w[i], x));
    }
}

void reflect_right(const view *c, span rows, span columns, const scalar *v, scalar tau) {
    const view a = *c;
    index_t i = tau == 0 ? rows.end + WIDTH : rows.first & -WIDTH;
    UNROLLED for (int height = min(TALLEST, REGISTERS / 4 / PARTS); height > 0;
                  height--) for (; i + (height - 1) * WIDTH < rows.end; i += height * WIDTH)
        reflect_strip(height, a.at + i, a.across, columns, v, tau);
}
