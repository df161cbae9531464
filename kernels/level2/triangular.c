/* trmv, trsv and their banded and packed forms. A large triangle is halved around a matrix-vector product. */
#include "level1/level1.h"
#include "level2.h"
#include "reciprocal.h"
#include "sweep.h"

constexpr int LEAF = ROW_BLOCK / 4;

INLINE scalar stored_entry(const banded *a, bool conjugated, index_t i, index_t j) {
    return conjugate_if(conjugated, column_of(a, j)[i]);
}

/* Substitution among up to a group of unknowns, in scalar registers. They first lose what they `owe`, if anything.
 * `by_rows` and `upper` are constants. */
INLINE void solve_group(const banded *a, bool conjugated, bool unit, span own, bool by_rows, bool upper,
                        const scalar *owe, scalar *x) {
    const index_t reach = upper ? a->above : a->below, count = own.end - own.first;
    const index_t way = upper == by_rows ? 1 : -1, start = upper == by_rows ? 0 : count - 1;
    scalar unknowns[GROUP] = {0};
    UNROLLED for (int s = 0; s < GROUP; s++) {
        if (s >= count) continue;
        // NOLINTNEXTLINE(clang-analyzer-core.*): the caller's copy of x is whole
        unknowns[s] = x[own.first + start + way * s];
        if (owe) unknowns[s] -= owe[start + way * s];
    }
    UNROLLED for (int s = 0; s < GROUP; s++) {
        if (s >= count) continue;
        const index_t g = own.first + start + way * s;
        if (!unit) {
            const scalar d = stored_entry(a, conjugated, g, g);
            unknowns[s] = __builtin_expect(has_safe_reciprocal(d), 1) ? scalar_product(unknowns[s], reciprocal(d))
                                                                      : quotient(unknowns[s], d);
        }
        x[g] = unknowns[s];
        UNROLLED for (int t = 1; t < GROUP; t++) {
            if (t <= s || t >= count || t - s > reach) continue;
            const index_t later = g + way * (t - s);
            unknowns[t] = subtract_product(
                unknowns[t], stored_entry(a, conjugated, by_rows ? g : later, by_rows ? later : g), unknowns[s]);
        }
    }
}

/* A group takes what the finished unknowns owe it, is solved, and then settles with the unknowns to come. */
INLINE void solve_next(const banded *a, bool conjugated, bool unit, index_t j, bool by_rows, bool upper, scalar *x,
                       scalar *sums, index_t fetch_stride) {
    const span own = {j, j + GROUP};
    const span others = upper ? (span){0, j} : (span){j + GROUP, a->rows};
    const banded beside = sub_matrix(*a, others, own);
    const sweep s = {sums + others.first, x + others.first, conjugated, conjugated, 0, fetch_stride};
    scalar owed[GROUP + WIDTH];
    const bool rectangle = is_rectangle(&beside);
    if (by_rows && rectangle) sweep_group(DOTS | RECTANGLE, GROUP, &beside, s, 0, contiguous(x, 0), owed);
    else if (by_rows) sweep_group(DOTS, GROUP, &beside, s, 0, contiguous(x, 0), owed);
    solve_group(a, conjugated, unit, own, by_rows, upper, by_rows ? owed : sums + j, x);
    if (!by_rows && rectangle) sweep_group(ADDS | RECTANGLE, GROUP, &beside, s, 0, contiguous(x + j, GROUP), nullptr);
    else if (!by_rows) sweep_group(ADDS, GROUP, &beside, s, 0, contiguous(x + j, GROUP), nullptr);
}

/* The odd unknowns lie in the corner where their columns hold nothing else. */
INLINE void substitute(const operand *t, bool unit, bool by_rows, bool upper, scalar *x, index_t fetch_stride) {
    alignas(vector) scalar sums[LEAF + 2 * WIDTH];
    const banded a = t->stored;
    const index_t n = a.rows, grouped = n & -GROUP, first = upper ? n - grouped : 0;
    const span odd = upper ? (span){0, first} : (span){grouped, n};
    if (by_rows) solve_group(&a, t->conjugated, unit, odd, by_rows, upper, nullptr, x);
    else clear_sums(sums, n + WIDTH);
    for (index_t done = 0; done < grouped; done += GROUP)
        solve_next(&a, t->conjugated, unit, first + (upper == by_rows ? done : grouped - done - GROUP), by_rows, upper,
                   x, sums, upper == by_rows ? fetch_stride : -fetch_stride);
    if (!by_rows) solve_group(&a, t->conjugated, unit, odd, by_rows, upper, sums + odd.first, x);
}

static void solve_leaf(const operand *t, bool unit, strided x, index_t fetch_stride) {
    scalar copy[LEAF], *dense = (scalar *)made_contiguous(x, copy);
    if (t->by_rows && is_upper(&t->stored)) substitute(t, unit, true, true, dense, fetch_stride);
    else if (t->by_rows) substitute(t, unit, true, false, dense, fetch_stride);
    else if (is_upper(&t->stored)) substitute(t, unit, false, true, dense, fetch_stride);
    else substitute(t, unit, false, false, dense, fetch_stride);
    if (dense == copy) copy_vector(TWO(contiguous(copy, x.count), x));
}

OUT_OF_LINE static void multiply_leaf(const operand *t, bool unit, strided x) {
    scalar copy[LEAF];
    const strided old = contiguous(copy, x.count);
    const operand used = {unit ? without_diagonal(t->stored) : t->stored, t->by_rows, t->conjugated};
    copy_vector(TWO(x, old));
    gemv(1, &used, &old, unit, &x);
}

static void apply(bool solving, const operand *t, bool unit, strided x, index_t fetch_stride) {
    const index_t n = x.count;
    if (n <= LEAF) return solving ? solve_leaf(t, unit, x, fetch_stride) : multiply_leaf(t, unit, x);
    const banded *a = &t->stored;
    const span head = {0, round_up(n / 2, 2 * WIDTH)}, tail = {head.end, n};
    const bool upper = is_upper(a), forward = upper == t->by_rows;
    /* Only the corner of the block off the diagonal that lies in the band takes part. */
    const span near_head = {max(0, head.end - max(a->above, a->below)), head.end};
    const span near_tail = {tail.first, min(n, tail.first + max(a->above, a->below))};
    const operand off = {upper ? sub_matrix(*a, near_head, near_tail) : sub_matrix(*a, near_tail, near_head),
                         t->by_rows, t->conjugated};
    const strided of_head = stretch(x, near_head.first, near_head.end),
                  of_tail = stretch(x, near_tail.first, near_tail.end);

    /* A solve needs the half that gives to be finished; a product needs it to be untouched. */
    const span first = forward == solving ? head : tail, second = forward == solving ? tail : head;
    apply(solving, &(operand){sub_matrix(*a, first, first), t->by_rows, t->conjugated}, unit,
          stretch(x, first.first, first.end), fetch_stride);
    gemv(solving ? -1 : 1, &off, forward ? &of_head : &of_tail, 1, forward ? &of_tail : &of_head);
    apply(solving, &(operand){sub_matrix(*a, second, second), t->by_rows, t->conjugated}, unit,
          stretch(x, second.first, second.end), fetch_stride);
}

void trmv(const operand *a, bool unit_diagonal, const strided *x) { apply(false, a, unit_diagonal, *x, 0); }

void trsv(const operand *a, bool unit_diagonal, const strided *x) {
    if (x->count == 0) return;
    const plan how = plan_for(OP_TRIANGULAR_VECTOR, a->by_rows ? IS_A_BY_ROWS : 0, x->count, 1, 1);
    apply(true, a, unit_diagonal, *x, fetch_stride_for(how, &a->stored, GROUP));
}
