/* trtri, lauum and getri. */
#include "lapack.h"
#include "level1/level1.h"
#include "level3/copy.h"
#include "reciprocal.h"
#include "runtime/scratch.h"
#include "steps.h"

#define UNROLLED_A_LITTLE _Pragma("GCC unroll 4")

constexpr int LEAF = 8;
constexpr int WIDEST_BLOCK = sizeof(scalar) == 4 ? 256 : sizeof(scalar) == 8 ? 192 : 128;
static_assert(WIDEST_BLOCK * WIDEST_BLOCK * sizeof(scalar) <= RESERVE_BYTES, "a diagonal block must fit the reserve");

INLINE void invert_by_columns(view l, bool unit) {
    UNROLLED_A_LITTLE for (index_t j = l.rows - 1; j >= 0; j--) {
        scalar *d = element(l, j, j);
        if (!unit) *d = has_safe_reciprocal(*d) ? reciprocal(*d) : quotient(1, *d);
        UNROLLED_A_LITTLE for (index_t i = l.rows - 1; i > j; i--) {
            scalar total = unit ? -*element(l, i, j) : -scalar_product(*element(l, i, i), *element(l, i, j));
            UNROLLED_A_LITTLE for (index_t p = j + 1; p < i; p++) total =
                subtract_product(total, *element(l, i, p), *element(l, p, j));
            *element(l, i, j) = unit ? total : scalar_product(total, *d);
        }
    }
}

/* As in LAPACK, X L - I is the residual that is kept small. Reversed, an upper triangle is lower with the same one. */
static void invert(triangle t) {
    const view a = t.elements;
    if (a.rows <= LEAF)
        return invert_by_columns(t.stored == LOWER ? a : rows_reversed(columns_reversed(a)), t.unit_diagonal);
    const quadrants q = split(as_lower(a, t.stored));
    const triangle head = diagonal_block(t, 0, q.top_left.rows),
                   tail = diagonal_block(t, q.top_left.rows, q.bottom_right.rows);
    const triangle by_rows = t.stored == LOWER ? tail : head, by_columns = t.stored == LOWER ? head : tail;
    const view between = as_lower(q.bottom_left, t.stored);
    invert(by_rows);
    apply_left(MULTIPLY, by_rows, between, -1); /* X21 = -X22 L21 L11^-1 */
    apply_right(SOLVE, between, by_columns, 1);
    invert(by_columns);
}

index_t invert_triangle(triangle t) {
    for (index_t j = 0; !t.unit_diagonal && j < t.elements.rows; j++)
        if (*element(t.elements, j, j) == 0) return j + 1;
    if (t.elements.rows) invert(t);
    return 0;
}

static void gram_by_rows(view l) {
    for (index_t i = 0; i < l.rows; i++)
        for (index_t j = 0; j <= i; j++) {
            scalar total = 0;
            for (index_t p = i; p < l.rows; p++)
                total += scalar_product(conjugate_if(true, *element(l, p, i)), *element(l, p, j));
            *element(l, i, j) = i == j ? real_part(total) : total;
        }
}

void gram_of_triangle(view lower) {
    if (lower.rows <= LEAF) return gram_by_rows(lower);
    const quadrants q = split(lower);
    const view across = adjoint(q.bottom_left);
    gram_of_triangle(q.top_left);
    rank_update(LOWER, PARTS == 2, false, 1, across, across, 1, q.top_left);                   /* A11 += L21^H L21 */
    apply_left(MULTIPLY, (triangle){adjoint(q.bottom_right), UPPER, false}, q.bottom_left, 1); /* A21 = L22^H L21 */
    gram_of_triangle(q.bottom_right);
}

/* Moves what lies below the diagonal, which crosses column 0 at `diagonal_row`, to a matrix of the same shape. */
static view move_lower(view from, index_t diagonal_row, scalar *to) {
    const view moved = column_major(to, from.rows, from.columns, from.rows);
    for (index_t j = 0, i; j < from.columns && (i = max(0, diagonal_row + j + 1)) < from.rows; j++) {
        const strided below = contiguous(element(from, i, j), from.rows - i);
        copy_vector(ONE(below), element(moved, i, j), 1);
        axpby(TWO(below, below), 0, 0);
    }
    return moved;
}

/* Solves X L = U^-1 by blocks of columns from the right, moving each block of L out of the way first. The part below
 * the diagonal block goes as many columns at a time as `spare` holds, which changes no bit. */
static void divide_by_lower(view a, scalar *for_diagonal, strided spare) {
    const index_t n = a.rows;
    for (index_t j = round_down(n - 1, WIDEST_BLOCK); j >= 0; j -= WIDEST_BLOCK) {
        const view x = columns_from(a, j, WIDEST_BLOCK), solved = columns_from(a, j + x.columns, n);
        const view l11 = move_lower(rows_from(x, j, x.columns), 0, for_diagonal);
        for (index_t c = 0; solved.columns && c < x.columns; c += spare.count / solved.columns) {
            const view piece = columns_from(x, c, spare.count / solved.columns);
            const view l21 = move_lower(rows_from(piece, j + x.columns, n), -n, spare.at);
            subtract_product_on(team_for(work_of(n, piece.columns, l21.rows), tuned.thread_work), solved, l21, piece);
        }
        apply_right(SOLVE, x, (triangle){l11, LOWER, true}, 1);
    }
}

/* The same, and the swaps, where calls would cost more than the arithmetic. */
INLINE void divide_by_columns(view a, integers pivots) {
    const index_t n = a.rows;
    UNROLLED_A_LITTLE for (index_t j = n - 2; j >= 0; j--) {
        scalar l[LEAF];
        UNROLLED_A_LITTLE for (index_t p = j + 1; p < n; p++) l[p] = *hidden(element(a, p, j));
        UNROLLED_A_LITTLE for (index_t i = 0; i < n; i++) {
            scalar x = i > j ? 0 : *element(a, i, j);
            UNROLLED_A_LITTLE for (index_t p = n - 1; p > j; p--) x = subtract_product(x, *element(a, i, p), l[p]);
            *element(a, i, j) = x;
        }
    }
    UNROLLED_A_LITTLE for (index_t j = n - 2; j >= 0; j--)
        UNROLLED_A_LITTLE for (index_t i = 0, other = get_integer(pivots, j) - 1; i < n && other != j; i++)
            swap_scalars(hidden(element(a, i, j)), element(a, i, other));
}

INLINE void invert_small_lu(index_t n, view given, integers pivots) {
    const view a = column_major(given.at, n, n, given.across);
    invert_by_columns(rows_reversed(columns_reversed(a)), false), divide_by_columns(a, pivots);
}

static index_t invert_lu_directly(view a, integers pivots) {
    for (index_t j = 0; j < a.rows; j++)
        if (*element(a, j, j) == 0) return j + 1;
    UNROLLED for (int n = 2; n <= 4; n++) if (a.rows == n) return invert_small_lu(n, a, pivots), 0;
    return invert_small_lu(a.rows, a, pivots), 0;
}

index_t invert_lu(view a, integers pivots, scalar *work, index_t work_count) {
    const index_t n = a.rows, width = min(n, WIDEST_BLOCK), diagonal = width * width;
    const index_t wanted = max(1, n * width);
    if (work_count >= 0 && n <= LEAF) return work[0] = (real)wanted, invert_lu_directly(a, pivots);
    const index_t singular = work_count < 0 ? 0 : invert_triangle((triangle){a, UPPER, false});
    if (work_count >= 0 && !singular) {
        SCRATCH(room, SMALL_STACK_SCRATCH_BYTES, work_count < wanted ? wanted * (index_t)sizeof(scalar) : 0);
        const index_t own_count = room.bytes / (index_t)sizeof(scalar);
        const strided most = own_count > work_count ? contiguous(room.at, own_count) : contiguous(work, work_count);
        if (most.count >= diagonal + n - width) divide_by_lower(a, most.at, stretch(most, diagonal, most.count));
        else {
            unwind_guard guard;
            divide_by_lower(a, attune_take_reserve(&guard), most);
            attune_leave_reserve(&guard);
        }
        for (index_t j = n - 2; j >= 0; j--)
            if (get_integer(pivots, j) - 1 != j)
                swap_vectors(n, element(a, 0, j), 1, element(a, 0, get_integer(pivots, j) - 1), 1);
    }
    work[0] = (real)wanted;
    return singular;
}
