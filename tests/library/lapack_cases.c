/* Each checks a backward error, element by element, against the sizes of the terms. */
#include <math.h>
#include <string.h>

#include "cases.h"

constexpr int MOST_ORDER = 4000;

/* Well conditioned, or, when `hard`, nearly of low rank with rows and columns of very different sizes. */
static operand test_matrix(int rows, int columns, structure form, char uplo, bool hard) {
    const operand a =
        make_operand((operand){rows, columns, form, uplo, .leading = (int)max(1, rows + between(0, 1) * 3)});
    real scales[MOST_ORDER];
    for (int i = 0; i < max(rows, columns); i++) scales[i] = hard ? (real)ldexp(1, between(-15, 15)) : 1;
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) {
            scalar *at = slot(&a, i, j);
            if (!at) continue;
            if (form == HERMITIAN) *at = i == j ? (real)rows : *at;
            if (hard) *at = (1 + *at * (real)(form == HERMITIAN ? 8 * EPSILON : 64 * EPSILON)) * scales[i] * scales[j];
        }
    memcpy(a.before, a.data, a.count * sizeof(scalar));
    return a;
}

static void expect_cholesky_factor(const operand *a) {
    const bool lower = a->uplo == 'L';
    const int n = a->rows;
    FACTORS f =
        gather_factors((term){a, lower ? 'N' : 'C', new_value}, (term){a, lower ? 'C' : 'N', new_value}, n, n, n);
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++) expect_near(entry_of(&f, i, j, j + 1), old_value(a, 'N', i, j), j);
    expect_real_diagonal(a), expect_padding_unchanged(a);
}

void potrf_case(int m, int n, int k) {
    (void)k, start_case();
    n = (int)max(m, n);
    const operand a = test_matrix(n, n, HERMITIAN, one_of("LU"), between(0, 2) == 0);
    trying("potrf %c %d", a.uplo, n);
    CHECK(call_dpotrf(FORTRAN_INTERFACE, a.uplo, n, WITH_LEADING(a)) == 0);
    expect_cholesky_factor(&a);
}

void getrf_case(int m, int n, int k) {
    (void)k, start_case();
    int pivots[MOST_ORDER], source[MOST_ORDER];
    const int steps = (int)min(m, n);
    const operand a = test_matrix(m, n, GENERAL, 0, between(0, 2) == 0);
    trying("getrf %d %d", m, n);
    CHECK(call_dgetrf(FORTRAN_INTERFACE, m, n, WITH_LEADING(a), pivots) >= 0);
    for (int i = 0; i < m; i++) source[i] = i;
    for (int i = 0; i < steps; i++) {
        CHECK(pivots[i] > i && pivots[i] <= m);
        // NOLINTNEXTLINE(clang-analyzer-core.*): getrf filled it
        const int held = source[i];
        source[i] = source[pivots[i] - 1], source[pivots[i] - 1] = held;
    }
    FACTORS f = gather_factors((term){&a, 'N', new_value}, (term){&a, 'N', new_value}, m, n, steps);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            CHECK(i <= j || size_of(*slot(&a, i, j)) <= PARTS * (1 + 4 * EPSILON));
            const wide own = i <= j ? new_value(&a, 'N', i, j) : widened(0);
            expect_near(wide_sum(own, entry_of(&f, i, j, (int)min(i, j + 1))), old_value(&a, 'N', source[i], j), steps);
        }
    expect_padding_unchanged(&a);
}

/* The residual of op(A) X = B, in norm, since pivoting promises no more. With no B, X is an inverse. */
static void expect_small_residual(term a, term x, const operand *b) {
    const int n = a.matrix->rows, columns = b ? b->columns : n;
    FACTORS f = gather_factors(a, x, n, columns, n);
    for (int j = 0; j < columns; j++) {
        wide_real worst = 0, scale = 0;
        for (int i = 0; i < n; i++) {
            const wide wanted = b ? old_value(b, 'N', i, j) : widened(i == j);
            const wide total = wide_sum(wide_product(widened(-1), wanted), entry_of(&f, i, j, n));
            const wide_real error = wide_absolute(total.re) + wide_absolute(total.im);
            worst = error <= worst ? worst : error, scale = total.size > scale ? total.size : scale;
            CHECK(error == error);
        }
        CHECK(worst <= (16 + n) * EPSILON * scale);
    }
    expect_padding_unchanged(x.matrix);
}

void solve_case(int m, int n, int k) {
    start_case();
    n = (int)max(m, n), k = between(0, 2) ? k : 1;
    int pivots[MOST_ORDER];
    const int route = between(0, 3);
    const char trans = route == 3 ? one_of("NTC") : 'N';
    const operand a = test_matrix(n, n, route < 2 ? HERMITIAN : GENERAL, one_of("LU"), false),
                  b = make_operand((operand){n, k, .form = GENERAL});
    trying("solve by route %d, %c%c %d %d", route, a.uplo, trans, n, k);
    if (route == 0) CHECK(!call_dposv(FORTRAN_INTERFACE, a.uplo, n, k, WITH_LEADING(a), WITH_LEADING(b)));
    if (route == 1)
        CHECK(!call_dpotrf(FORTRAN_INTERFACE, a.uplo, n, WITH_LEADING(a)) &&
              !call_dpotrs(FORTRAN_INTERFACE, a.uplo, n, k, WITH_LEADING(a), WITH_LEADING(b)));
    if (route == 2) CHECK(!call_dgesv(FORTRAN_INTERFACE, n, k, WITH_LEADING(a), pivots, WITH_LEADING(b)));
    if (route == 3)
        CHECK(!call_dgetrf(FORTRAN_INTERFACE, n, n, WITH_LEADING(a), pivots) &&
              !call_dgetrs(FORTRAN_INTERFACE, trans, n, k, WITH_LEADING(a), pivots, WITH_LEADING(b)));
    expect_small_residual(old(&a, trans), (term){&b, 'N', new_value}, &b);
}

void inverse_case(int m, int n, int k) {
    (void)k, start_case();
    n = (int)max(m, n);
    int pivots[MOST_ORDER];
    const structure form = (structure[]){GENERAL, HERMITIAN, TRIANGULAR, UNIT_TRIANGULAR}[between(0, 3)];
    const operand a = test_matrix(n, n, form, one_of("LU"), false);
    trying("inverse of form %d, %c %d", form, a.uplo, n);
    if (form == GENERAL) {
        scalar best = 0;
        CHECK(!call_dgetrf(FORTRAN_INTERFACE, n, n, WITH_LEADING(a), pivots) &&
              !call_dgetri(FORTRAN_INTERFACE, n, WITH_LEADING(a), pivots, &best, -1));
        const operand work = make_operand(
            (operand){k % 2 ? (int)max(1, n) : (int)real_part(best), .kept = STRIDED, .leading = 1, .ignored = true});
        CHECK(!call_dgetri(FORTRAN_INTERFACE, n, WITH_LEADING(a), pivots, work.data, work.rows));
    }
    if (form == HERMITIAN)
        CHECK(!call_dpotrf(FORTRAN_INTERFACE, a.uplo, n, WITH_LEADING(a)) &&
              !call_dpotri(FORTRAN_INTERFACE, a.uplo, n, WITH_LEADING(a)));
    if (form >= TRIANGULAR)
        CHECK(!call_dtrtri(FORTRAN_INTERFACE, a.uplo, form == TRIANGULAR ? 'N' : 'U', n, WITH_LEADING(a)));
    expect_small_residual(old(&a, 'T'), (term){&a, 'T', new_value}, nullptr); /* X A = I */
}
