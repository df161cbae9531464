/* trmv, trsv and their banded and packed forms. A large triangle is halved around a matrix-vector product. */
#include "level1/level1.h"
#include "level2.h"
#include "reciprocal.h"
#include "sweep.h"

enum { LEAF = ROW_BLOCK / 4 };

INLINE scalar stored_entry(const banded *a, bool conjugated, index_t i, index_t j) {
    return conjugate_if(conjugated, column_of(a, j)[i]);
}

/* Substitution within a group of unknowns, in scalar registers. The arguments after `first` are constants. */
INLINE void solve_group(const banded *a, bool conjugated, bool unit, index_t first, int count, bool turned, bool upper,
                        scalar x[GROUP]) {
    const index_t reach = upper ? a->above : a->below;
    UNROLLED for (int step = 0; step < count; step++) {
        const int g = upper == turned ? step : count - 1 - step;
        if (!unit) {
            const scalar d = stored_entry(a, conjugated, first + g, first + g);
            x[g] =
                __builtin_expect(has_safe_reciprocal(d), 1) ? scalar_product(x[g], reciprocal(d)) : quotient(x[g], d);
        }
        UNROLLED for (int distance = 1; distance < count - step; distance++) {
            if (distance > reach) break;
            const int later = upper == turned ? g + distance : g - distance;
            x[later] = subtract_product(
                x[later], stored_entry(a, conjugated, first + (turned ? g : later), first + (turned ? later : g)),
                x[g]);
        }
    }
}

/* A group takes what the finished unknowns owe it, is solved, and then settles with the unknowns to come. */
INLINE void solve_next(const banded *a, bool conjugated, bool unit, index_t j, int count, bool turned, bool upper,
                       scalar *x, scalar *sums) {
    const span own = {j, j + count};
    const span others = upper ? (span){0, j} : (span){j + count, a->rows};
    const banded beside = sub_matrix(*a, others, own);
    const sweep s = {sums + others.first, x + others.first, conjugated, conjugated, 0};
    scalar owed[GROUP + WIDTH], unknowns[GROUP];
    const bool rectangle = is_rectangle(&beside);
    if (turned && rectangle) sweep_group(DOTS | RECTANGLE, count, &beside, s, 0, contiguous(x, 0), owed);
    else if (turned) sweep_group(DOTS, count, &beside, s, 0, contiguous(x, 0), owed);
    UNROLLED for (int g = 0; g < count; g++) unknowns[g] = x[j + g] - (turned ? owed[g] : sums[j + g]);
    solve_group(a, conjugated, unit, j, count, turned, upper, unknowns);
    UNROLLED for (int g = 0; g < count; g++) x[j + g] = unknowns[g];
    if (!turned && rectangle) sweep_group(ADDS | RECTANGLE, count, &beside, s, 0, contiguous(x + j, count), NULL);
    else if (!turned) sweep_group(ADDS, count, &beside, s, 0, contiguous(x + j, count), NULL);
}

/* Fewer than a group, in the corner where their columns hold nothing else. */
INLINE void solve_odd(const banded *a, bool conjugated, bool unit, span own, bool turned, bool upper, scalar *x,
                      const scalar *sums) {
    UNROLLED for (int count = 1; count < GROUP; count++) {
        if (own.end - own.first != count) continue;
        scalar unknowns[GROUP];
        UNROLLED for (int g = 0; g < count; g++) unknowns[g] =
            turned ? x[own.first + g] : x[own.first + g] - sums[own.first + g];
        solve_group(a, conjugated, unit, own.first, count, turned, upper, unknowns);
        UNROLLED for (int g = 0; g < count; g++) x[own.first + g] = unknowns[g];
    }
}

INLINE void substitute(const operand *t, bool unit, bool turned, bool upper, scalar *x) {
    _Alignas(vector) scalar sums[LEAF + 2 * WIDTH];
    const banded a = t->stored;
    const index_t n = a.rows, grouped = n & -GROUP, first = upper ? n - grouped : 0;
    const span odd = upper ? (span){0, first} : (span){grouped, n};
    if (turned) solve_odd(&a, t->conjugated, unit, odd, turned, upper, x, sums);
    else clear_sums(sums, n + WIDTH);
    for (index_t done = 0; done < grouped; done += GROUP)
        solve_next(&a, t->conjugated, unit, first + (upper == turned ? done : grouped - done - GROUP), GROUP, turned,
                   upper, x, sums);
    if (!turned) solve_odd(&a, t->conjugated, unit, odd, turned, upper, x, sums);
}

static void solve_leaf(const operand *t, bool unit, strided x) {
    scalar copy[LEAF], *dense = (scalar *)made_contiguous(x, copy);
    if (t->turned && is_upper(&t->stored)) substitute(t, unit, true, true, dense);
    else if (t->turned) substitute(t, unit, true, false, dense);
    else if (is_upper(&t->stored)) substitute(t, unit, false, true, dense);
    else substitute(t, unit, false, false, dense);
    if (dense == copy) copy_vector(TWO(contiguous(copy, x.count), x));
}

static OUT_OF_LINE void multiply_leaf(const operand *t, bool unit, strided x) {
    scalar copy[LEAF];
    const strided old = contiguous(copy, x.count);
    const operand used = {unit ? without_diagonal(t->stored) : t->stored, t->turned, t->conjugated};
    copy_vector(TWO(x, old));
    gemv(1, &used, &old, unit, &x);
}

static void apply(bool solving, const operand *t, bool unit, strided x) {
    const index_t n = x.count;
    if (n <= LEAF) return (solving ? solve_leaf : multiply_leaf)(t, unit, x);
    const banded *a = &t->stored;
    const span head = {0, round_up(n / 2, 2 * WIDTH)}, tail = {head.end, n};
    const bool upper = is_upper(a), forward = upper == t->turned;
    /* Only the corner of the block off the diagonal that lies in the band takes part. */
    const span near_head = {max(0, head.end - max(a->above, a->below)), head.end};
    const span near_tail = {tail.first, min(n, tail.first + max(a->above, a->below))};
    const operand off = {upper ? sub_matrix(*a, near_head, near_tail) : sub_matrix(*a, near_tail, near_head), t->turned,
                         t->conjugated};
    const strided of_head = stretch(x, near_head.first, near_head.end),
                  of_tail = stretch(x, near_tail.first, near_tail.end);

    /* A solve needs the half that gives to be finished; a product needs it to be untouched. */
    const span first = forward == solving ? head : tail, second = forward == solving ? tail : head;
    apply(solving, &(operand){sub_matrix(*a, first, first), t->turned, t->conjugated}, unit,
          stretch(x, first.first, first.end));
    gemv(solving ? -1 : 1, &off, forward ? &of_head : &of_tail, 1, forward ? &of_tail : &of_head);
    apply(solving, &(operand){sub_matrix(*a, second, second), t->turned, t->conjugated}, unit,
          stretch(x, second.first, second.end));
}

void trmv(const operand *a, bool unit_diagonal, const strided *x) { apply(false, a, unit_diagonal, *x); }
void trsv(const operand *a, bool unit_diagonal, const strided *x) { apply(true, a, unit_diagonal, *x); }
