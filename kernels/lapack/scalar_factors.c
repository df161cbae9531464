#include "scalar_factors.h"

#include "reciprocal.h"

constexpr int MOST = LARGEST_SCALAR_CHOLESKY;

/* The updates use the pivot's reciprocal, which keeps its square root off the critical path. */
INLINE index_t cholesky_of_order(int n, view a) {
    scalar l[MOST][MOST];
    UNROLLED for (int j = 0; j < n; j++) { UNROLLED for (int i = j; i < n; i++) l[j][i] = *element(a, i, j); }
    UNROLLED for (int j = 0; j < n; j++) {
        const real pivot = real_part(l[j][j]);
        if (!(pivot > 0)) return *element(a, j, j) = pivot, j + 1;
        const real root = square_root(pivot);
        /* Where 1 / pivot is unsafe, the column is finished first. */
        const bool usual = __builtin_expect(has_safe_reciprocal(pivot), 1);
        const real inverse = usual ? 1 / pivot : 1, inverse_root = usual ? 1 / root : 1;
        if (!usual) {
            UNROLLED for (int i = j + 1; i < n; i++) l[j][i] /= root;
        }
        *element(a, j, j) = root;
        UNROLLED for (int c = j + 1; c < n; c++) {
            const scalar ratio = conjugate_if(true, l[j][c]) * inverse;
            UNROLLED for (int i = c; i < n; i++) l[c][i] = subtract_product(l[c][i], l[j][i], ratio);
            *element(a, c, j) = l[j][c] * inverse_root;
        }
    }
    return 0;
}

INLINE index_t lu_of_order(int n, view a, integers pivots) {
    index_t singular = 0;
    UNROLLED for (int j = 0; j < n; j++) {
        scalar *column = a.at + j * a.across, multipliers[MOST];
        index_t row = j;
        real largest = size_of(column[j]);
        UNROLLED for (int i = j + 1; i < n; i++) {
            const real size = size_of(column[i]);
            row = size > largest ? i : row, largest = size > largest ? size : largest;
        }
        put_integer(pivots, j, row + 1);
        const scalar pivot = column[row];
        const bool usual = __builtin_expect(has_safe_reciprocal(largest), 1);
        if (!usual && pivot == 0 && !singular) singular = j + 1;
        const scalar inverse = usual && j + 1 < n ? reciprocal(pivot) : 1;
        UNROLLED for (int c = 0; c <= j; c++) swap_scalars(a.at + c * a.across + j, a.at + c * a.across + row);
        for (int i = j + 1; !usual && pivot != 0 && i < n; i++) column[i] = quotient(column[i], pivot);
        UNROLLED for (int i = j + 1; i < n; i++) column[i] = multipliers[i] =
            PARTS == 1 || usual ? scalar_product(column[i], inverse) : column[i];
        UNROLLED for (int c = j + 1; c < n; c++) {
            column += a.across;
            const scalar u = column[row];
            column[row] = column[j], column[j] = u;
            UNROLLED for (int i = j + 1; i < n; i++) column[i] = subtract_product(column[i], multipliers[i], u);
        }
    }
    return singular;
}

#define EACH_LU_ORDER(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)
#define EACH_CHOLESKY_ORDER(X) EACH_LU_ORDER(X) X(9) X(10) X(11) X(12)

#define DEFINE_CHOLESKY(n)                                                                                             \
    static index_t cholesky_##n(const view *a) { return cholesky_of_order(n, *a); }
#define DEFINE_LU(n)                                                                                                   \
    static index_t lu_##n(const view *a, integers pivots) { return lu_of_order(n, *a, pivots); }
EACH_CHOLESKY_ORDER(DEFINE_CHOLESKY)
EACH_LU_ORDER(DEFINE_LU)

#define NAME_CHOLESKY(n) cholesky_##n,
#define NAME_LU(n) lu_##n,
static index_t (*const choleskys[LARGEST_SCALAR_CHOLESKY])(const view *) = {EACH_CHOLESKY_ORDER(NAME_CHOLESKY)};
static index_t (*const lus[LARGEST_SCALAR_LU])(const view *, integers) = {EACH_LU_ORDER(NAME_LU)};

index_t cholesky_unrolled(const view *lower) { return choleskys[lower->rows - 1](lower); }
index_t lu_unrolled(const view *a, integers pivots) { return lus[a->rows - 1](a, pivots); }
