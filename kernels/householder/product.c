#include "product.h"

#include "auxiliary/auxiliary.h"
#include "level1/level1.h"
#include "working_copy.h"

INLINE index_t unit_row(reflectors q, index_t j) { return q.backward ? q.v.rows - q.v.columns + j : j; }
INLINE scalar tau_of(reflectors q, index_t j, bool adjoint) {
    return conjugate_if(q.conjugate_tau != adjoint, q.tau[j]);
}

/* The rows that some reflectors change, and those beyond all their ones. */
INLINE span rows_of(reflectors q, span some) {
    return q.backward ? (span){0, unit_row(q, some.end)} : (span){some.first, q.v.rows};
}

INLINE span tail_of(reflectors q, span some) {
    return q.backward ? (span){0, unit_row(q, some.first)} : (span){some.end, q.v.rows};
}

INLINE view rows_in(view a, span rows) { return part_of(a, rows, (span){0, a.columns}); }

/* The reflectors in groups of `width`, in the order in which they meet C. */
INLINE span nth_group(reflectors q, bool adjoint, index_t number, index_t width) {
    const index_t first = (adjoint != q.backward ? number : pieces(q.v.columns, width) - 1 - number) * width;
    return (span){first, min(q.v.columns, first + width)};
}

/* ---- One at a time */

static void apply_by_vectors(reflectors q, bool adjoint, view c) {
    for (index_t number = 0; number < q.v.columns; number++) {
        const span own = nth_group(q, adjoint, number, 1), tail = tail_of(q, own);
        const strided v = {element(q.v, tail.first, own.first), length_of(tail), q.v.down};
        const scalar tau = tau_of(q, own.first, adjoint);
        for (index_t j = 0; tau != 0 && j < c.columns; j++) {
            scalar *head = element(c, unit_row(q, own.first), j), *rest = element(c, tail.first, j);
            const scalar weight = scalar_product(tau, *head + dot_product(ONE(v), rest, c.down, true));
            *head -= weight, axpy(ONE(v), rest, c.down, -weight);
        }
    }
}

static span write_out(reflectors q, span own, bool conjugate, scalar *v) {
    const span rows = rows_of(q, own), tail = tail_of(q, own);
    const index_t unit = unit_row(q, own.first);
    store(v + (unit & -WIDTH), splat(0)), store(v + ((rows.end - 1) & -WIDTH), splat(0));
    copy_run(element(q.v, tail.first, own.first), q.v.down, v + tail.first, 1, length_of(tail),
             q.v.conjugated != conjugate);
    v[unit] = 1;
    return rows;
}

/* Each reflector is written out a turn early, so that its stores have landed when it is loaded as vectors. While Q is
 * being formed, the columns that no reflector has reached are still the identity's. */
static void reflect_copy(reflectors q, bool adjoint, view copy, bool by_rows, bool forming) {
    const index_t count = q.v.columns;
    span rows[2];
    for (index_t number = -1; number < count; number++) {
        const int turn = number & 1;
        if (number + 1 < count)
            rows[!turn] = write_out(q, nth_group(q, adjoint, number + 1, 1), by_rows, spare_vector(copy, !turn));
        if (number < 0) continue;
        const index_t j = nth_group(q, adjoint, number, 1).first;
        const span columns = !forming     ? (span){0, copy.columns}
                             : q.backward ? (span){0, copy.columns - count + j + 1}
                                          : (span){j, copy.columns};
        if (by_rows)
            reflect_right(&copy, (span){0, copy.rows}, rows[turn], spare_vector(copy, turn), tau_of(q, j, adjoint));
        else reflect_left(&copy, rows[turn], columns, spare_vector(copy, turn), tau_of(q, j, adjoint));
    }
}

OUT_OF_LINE static void apply_in_copies(reflectors q, bool adjoint, view c) {
    const bool by_rows = c.down != 1;
    const index_t most = max(WIDTH, round_down(FIRST_CACHE_SCALARS * 3 / 4 / padded(c.rows), WIDTH));
    const index_t width = even_piece(c.columns, min(most, LONGEST_IN_A_COPY), WIDTH);
    SURE_SCRATCH(room, by_rows ? working_bytes(width, c.rows) : working_bytes(c.rows, width));
    for (index_t j = 0; j < c.columns; j += width) {
        const view some = by_rows ? transposed(columns_from(c, j, width)) : columns_from(c, j, width);
        const view copy = working_copy(&some, room.at);
        reflect_copy(q, adjoint, copy, by_rows, false);
        copy_out(copy.at, copy.across, some);
    }
}

/* In some of the columns that are to become Q's. */
static void put_ones(reflectors q, view a, span columns) {
    for (index_t j = columns.first; j < columns.end; j++) *element(a, q.backward ? a.rows - a.columns + j : j, j) = 1;
}

OUT_OF_LINE static void form_in_copy(reflectors q, view a) {
    SURE_SCRATCH(room, working_bytes(a.rows, a.columns));
    const view copy = column_major(room.at, a.rows, a.columns, padded(a.rows));
    clear_vectors(copy.at, (span){0, copy.across * copy.columns});
    put_ones(q, copy, (span){0, a.columns});
    reflect_copy(q, false, copy, false, true);
    copy_out(copy.at, copy.across, a);
}

/* ---- Several as one: I - V S^-1 V^H, where the triangle S is that of V^H V, with 1 / tau on its diagonal. */

typedef struct {
    span head_rows, tail_rows;
    view head, tail; /* of V. The head is a copy of its square, with the ones and zeros written in */
    triangle s;
    const scalar *tau;
    scalar *room; /* for the weights */
} block_reflector;

INLINE index_t columns_at_once(index_t count) {
    return round_down(RESERVE_BYTES / (index_t)sizeof(scalar) / padded(count) - 2 * count - 2 * WIDTH, 2 * WIDTH);
}

static index_t block_bytes(index_t count, index_t columns) {
    const index_t most = max(count, min(columns, columns_at_once(count)));
    return padded(count) * (2 * count + padded(most)) * (index_t)sizeof(scalar);
}

static block_reflector gather(reflectors q, span some, scalar *room) {
    const index_t k = length_of(some), leading = padded(k);
    const span head_rows = {unit_row(q, some.first), unit_row(q, some.end)}, tail_rows = tail_of(q, some);
    const view tail = part_of(q.v, tail_rows, some), s = column_major(room + k * leading, k, k, leading);
    view head = column_major(room, k, k, leading);
    const part stored = q.backward ? LOWER : UPPER;
    copy_to_padded(part_of(q.v, head_rows, some), room, leading);
    fill(head, stored, 0, 1), head.conjugated = q.v.conjugated;
    gemmt(stored, 1, adjoint(head), head, 0, s), gemmt(stored, 1, adjoint(tail), tail, 1, s);
    for (index_t j = 0; j < k; j++) {
        const scalar tau = tau_of(q, some.first + j, false);
        if (tau == 0) fill(rows_from(s, j, 1), WHOLE, 0, 0);
        *element(s, j, j) = tau == 0 ? 1 : quotient(1, tau);
        if (tau == 0) fill(part_of(s, q.backward ? (span){j + 1, k} : (span){0, j}, (span){j, j + 1}), WHOLE, 0, 0);
    }
    return (block_reflector){
        head_rows, tail_rows, head, tail, {s, stored, false}, q.tau + some.first, room + 2 * k * leading};
}

/* W = S^-1 W, or S^-H W. A reflector whose tau is 0 gets no weight. */
static void solve_for_weights(const block_reflector *h, bool with_adjoint, view w) {
    for (index_t j = 0; j < w.rows; j++)
        if (h->tau[j] == 0) fill(rows_from(w, j, 1), WHOLE, 0, 0);
    apply_left(SOLVE, with_adjoint ? (triangle){adjoint(h->s.elements), flipped(h->s.stored), false} : h->s, w, 1);
}

static void apply_block(const block_reflector *h, bool with_adjoint, view whole, index_t most_columns) {
    const index_t k = h->head.columns, width = even_piece(whole.columns, most_columns, WIDTH);
    for (index_t j = 0; j < whole.columns; j += width) {
        const view c = columns_from(whole, j, width), head = rows_in(c, h->head_rows), tail = rows_in(c, h->tail_rows);
        const view w = c.down == 1 ? column_major(h->room, k, c.columns, padded(k))
                                   : transposed(column_major(h->room, c.columns, k, padded(c.columns)));
        gemm(1, adjoint(h->head), head, 0, w), gemm(1, adjoint(h->tail), tail, 1, w); /* W = V^H C */
        solve_for_weights(h, with_adjoint, w);
        gemm(-1, h->tail, w, 1, tail), gemm(-1, h->head, w, 1, head); /* C -= V W */
    }
}

OUT_OF_LINE static void apply_in_blocks(reflectors q, bool adjoint, view c, index_t width) {
    width = even_piece(q.v.columns, width, min(width, WIDTH));
    SURE_SCRATCH(room, block_bytes(width, c.columns));
    for (index_t number = 0; number < pieces(q.v.columns, width); number++) {
        const block_reflector h = gather(q, nth_group(q, adjoint, number, width), room.at);
        apply_block(&h, adjoint, c, columns_at_once(width));
    }
}

/* The group's own columns of Q are those of I - V W, where W = S^-1 head^H is triangular. */
static void form_block(const block_reflector *h, view a) {
    const view w = column_major(h->room, a.columns, a.columns, padded(a.columns)), head = rows_in(a, h->head_rows);
    for (index_t j = 0; j < w.columns; j++)
        copy_run(element(h->head, j, 0), h->head.across, element(w, 0, j), 1, w.rows, true);
    solve_for_weights(h, false, w);
    apply_right(MULTIPLY, h->tail, (triangle){w, h->s.stored, false}, -1);
    fill(head, WHOLE, 0, 1), gemm(-1, h->head, w, 1, head);
}

OUT_OF_LINE static void form_in_blocks(reflectors q, view a, index_t width) {
    const index_t count = q.v.columns, offset = q.backward ? a.columns - count : 0;
    width = even_piece(count, width, min(width, WIDTH));
    SURE_SCRATCH(room, block_bytes(width, a.columns));
    for (index_t number = 0; number < pieces(count, width); number++) {
        const span some = nth_group(q, false, number, width), rows = rows_of(q, some);
        const span own = {offset + some.first, offset + some.end};
        const block_reflector h = gather(q, some, room.at);
        apply_block(&h, false,
                    part_of(a, (span){0, a.rows}, q.backward ? (span){0, own.first} : (span){own.end, a.columns}),
                    columns_at_once(width));
        form_block(&h, part_of(a, (span){0, a.rows}, own));
        fill(part_of(a, q.backward ? (span){rows.end, a.rows} : (span){0, rows.first}, own), WHOLE, 0, 0);
    }
}

void apply_reflectors(reflectors q, bool adjoint, view c) {
    if (c.rows == 0 || c.columns == 0 || q.v.columns == 0) return;
    if (c.conjugated) c.conjugated = false, q.v.conjugated ^= true, q.conjugate_tau ^= true;
    q.v.conjugated &= PARTS == 2;
    const unsigned layout = layout_of_operands(q.v, c) | (q.v.conjugated ? IS_IRREGULAR : 0);
    const plan how = plan_for(OP_REFLECTION, layout, c.rows, c.columns, q.v.columns);
    if (how.way == BY_VECTOR) apply_by_vectors(q, adjoint, c);
    else if (how.way == SWEEP) apply_in_copies(q, adjoint, c);
    else apply_in_blocks(q, adjoint, c, how.block * BLOCK_UNIT);
}

void form_reflectors(reflectors q, view a) {
    if (a.columns == 0) return;
    const index_t count = q.v.columns, others = a.columns - count;
    const plan how = plan_for(OP_REFLECTION, layout_of_operands(a, a) | IS_WRITES, a.rows, a.columns, max(1, count));
    if (how.way == SWEEP) return form_in_copy(q, a);
    const span rest = q.backward ? (span){0, others} : (span){count, a.columns};
    fill(part_of(a, (span){0, a.rows}, rest), WHOLE, 0, 0), put_ones(q, a, rest);
    if (count) form_in_blocks(q, a, how.block * BLOCK_UNIT);
}
