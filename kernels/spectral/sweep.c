/* The bulge is chased through a window in scalar code, since each step waits for the last. What lies outside the window
 * then takes all its reflectors in one pass, a strip at a time, with the columns that they share kept in registers. */
#include "sweep.h"

#include "householder/reflector.h"
#include "level3/copy.h"

constexpr int WINDOW = 16;

/* From the right, (a, b, c) loses t (a + v1 b + v2 c). From the left, everything is conjugated. */
typedef struct {
    scalar v1, v2, t0, t1, t2;
} short_reflector;

typedef struct {
    short_reflector each[WINDOW];
    index_t count; /* the last has only two entries if it ends the sweep */
} chain;

INLINE short_reflector reflector_for(scalar x[3]) {
    const real squares = squared_modulus(x[0]) + (squared_modulus(x[1]) + squared_modulus(x[2]));
    scalar tau;
    if (__builtin_expect(is_safe_sum_of_squares(squares), true)) {
        const reflection h = reflection_for(x[0], squares);
        tau = h.tau, x[0] = h.beta, x[1] = scalar_product(x[1], h.scale), x[2] = scalar_product(x[2], h.scale);
    } else {
        scalar copy[] = {x[0], x[1], x[2]};
        tau = make_reflector(copy, contiguous(copy + 1, 2)), x[0] = copy[0], x[1] = copy[1], x[2] = copy[2];
    }
    return (short_reflector){x[1], x[2], tau, scalar_product(tau, conjugate_if(true, x[1])),
                             scalar_product(tau, conjugate_if(true, x[2]))};
}

INLINE short_reflector from_side(bool left, short_reflector r) {
    return (short_reflector){conjugate_if(left, r.v1), conjugate_if(left, r.v2), conjugate_if(left, r.t0),
                             conjugate_if(left, r.t1), conjugate_if(left, r.t2)};
}

INLINE void reflect_lines(bool three, short_reflector r, scalar *at, index_t apart, index_t next, index_t count) {
    ROLLED for (; count > 0; count--, at = hidden(at + next)) {
        scalar total = subtract_product(at[0], -r.v1, at[apart]);
        if (three)
            total = subtract_product(total, -r.v2, at[2 * apart]),
            at[2 * apart] = subtract_product(at[2 * apart], r.t2, total);
        at[0] = subtract_product(at[0], r.t0, total), at[apart] = subtract_product(at[apart], r.t1, total);
    }
}

INLINE void reflect_strip(int height, const chain *q, bool left, view a, lane_mask keep) {
    vector x[TALLEST], y[TALLEST];
#define LOAD(j) (height == 1 ? load_part(element(a, 0, j), keep) : load(element(a, i * WIDTH, j)))
#define STORE(j, v) (height == 1 ? store_first(element(a, 0, j), keep, v) : store(element(a, i * WIDTH, j), v))
    UNROLLED for (int i = 0; i < height; i++) x[i] = LOAD(0), y[i] = LOAD(1);
    for (index_t j = 0; j + 2 < a.columns; j++) {
        const short_reflector r = from_side(left, q->each[j]);
        UNROLLED for (int i = 0; i < height; i++) {
            const vector z = LOAD(j + 2), total = add_times(add_times(x[i], z, r.v2), y[i], r.v1);
            STORE(j, subtract_times(x[i], total, r.t0));
            x[i] = subtract_times(y[i], total, r.t1), y[i] = subtract_times(z, total, r.t2);
        }
    }
    UNROLLED for (int i = 0; i < height; i++) {
        if (q->count > a.columns - 2) {
            const short_reflector r = from_side(left, q->each[a.columns - 2]);
            const vector total = add_times(x[i], y[i], r.v1);
            x[i] = subtract_times(x[i], total, r.t0), y[i] = subtract_times(y[i], total, r.t1);
        }
        STORE(a.columns - 2, x[i]), STORE(a.columns - 1, y[i]);
    }
}

constexpr int HIGHEST = REGISTERS / 8 / PARTS < TALLEST ? REGISTERS / 8 / PARTS : TALLEST;

static void reflect_columns(const chain *q, bool left, view given) {
    view a = column_major(given.at, given.rows, given.columns, given.across);
    UNROLLED for (int height = HIGHEST; height > 1; height--) for (; a.rows >= height * WIDTH;
                                                                   a = rows_from(a, height * WIDTH, a.rows))
        reflect_strip(height, q, left, a, 0);
    for (; a.rows > 0; a.at += WIDTH, a.rows -= WIDTH) reflect_strip(1, q, left, a, first_scalars(min(WIDTH, a.rows)));
}

static void reflect_rows(const chain *q, view a) {
    constexpr index_t STRIP = 2 * HIGHEST * WIDTH;
    alignas(vector) scalar copy[STRIP * WINDOW];
    for (index_t j = 0; j < a.columns; j += STRIP) {
        const view some = transposed(columns_from(a, j, STRIP));
        copy_to_padded(some, copy, STRIP);
        reflect_columns(q, true, column_major(copy, some.rows, some.columns, STRIP));
        copy_out(copy, STRIP, some);
    }
}

static void reflect_outside(const schur_problem *p, const chain *q, span window) {
    if (window.end < p->whole.end) reflect_rows(q, part_of(p->h, window, (span){window.end, p->whole.end}));
    if (window.first > p->whole.first)
        reflect_columns(q, false, part_of(p->h, (span){p->whole.first, window.first}, window));
    if (p->z.rows) reflect_columns(q, false, columns_from(p->z, window.first, length_of(window)));
}

INLINE void step(bool three, view h, span window, index_t k, index_t last_row, short_reflector r) {
    reflect_lines(three, from_side(true, r), element(h, k, k), 1, h.across, window.end - k);
    reflect_lines(three, r, element(h, last_row, k), h.across, -1, last_row + 1 - window.first);
}

void chase_bulge(const schur_problem *p, span active, const scalar start[3]) {
    const view h = column_major(p->h.at, 0, 0, p->h.across);
    for (index_t k = active.first; k + 1 < active.end;) {
        const span window = {k, min(active.end, k + WINDOW)};
        chain q;
        for (q.count = 0; k + (window.end < active.end ? 2 : 1) < window.end; k++) {
            const bool three = k + 2 < active.end;
            const scalar *bulge = k == active.first ? start : element(h, k, k - 1);
            scalar x[3] = {bulge[0], bulge[1], three ? bulge[2] : 0};
            const short_reflector r = q.each[q.count++] = reflector_for(x);
            if (k > active.first)
                *element(h, k, k - 1) = x[0], *element(h, k + 1, k - 1) = *element(h, k + 1 + three, k - 1) = 0;
            if (three) step(true, h, window, k, min(k + 3, active.end - 1), r);
            else step(false, h, window, k, k + 1, r);
        }
        reflect_outside(p, &q, window);
    }
}
