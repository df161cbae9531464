/* Special values in levels 1 and 2. */
#include <math.h>
#include <stdlib.h>

#include "calling.h"

static bool close_to(double got, double wanted) { return fabs(got - wanted) <= 8 * EPSILON * fabs(wanted); }

TEST(scaling_by_zero_keeps_nan) {
    scalar x[] = {NAN, INFINITY};
    call_dscal(any_interface(), 2, 0, x, 1);
    CHECK(isnan(real_part(x[0])) && isnan(real_part(x[1])));
#if PARTS == 2
    x[0] = INFINITY;
    call_dscal(any_interface(), 1, I, x, 1);
    CHECK(isnan(real_part(x[0])) && imaginary_part(x[0]) == INFINITY);
#endif
}

TEST(the_first_maximum_wins_and_nan_only_in_first_place) {
    CHECK(call_idamax(FORTRAN_INTERFACE, 4, (scalar[]){42, 42, 42, 42}, 1) == 1);
    CHECK(call_idamax(FORTRAN_INTERFACE, 3, (scalar[]){0, NAN, 2}, 1) == 3);
    CHECK(call_idamax(FORTRAN_INTERFACE, 3, (scalar[]){NAN, 0, 2}, 1) == 1);
    CHECK(call_idamax(FORTRAN_INTERFACE, 5, (scalar[]){5, NAN, INFINITY, 8, 9}, 1) == 3);
    CHECK(call_idamax(FORTRAN_INTERFACE, 0, nullptr, 1) == 0 &&
          call_idamax(FORTRAN_INTERFACE, 1, (scalar[]){1}, 0) == 0);
    static scalar x[6000];
    for (int turn = 0; turn < 200; turn++) {
        const int step = between(1, 2), first = between(1, 2500), second = between(first, 2999);
        for (int i = 0; i < 6000; i++) x[i] = i && between(0, 9) == 0 ? NAN : 1;
        x[second * step] = 7, x[first * step] = -7;
        CHECK(call_idamax(any_interface(), 3000, x, step) == first + 1);
    }
}

TEST(norms_neither_overflow_nor_underflow) {
    const real scales[] = {
        1, (real)2e20, (real)2e-28, 1 / REAL_MIN / 4, REAL_MIN, REAL_MIN * EPSILON, square_root(REAL_MIN) / 999};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++)
        CHECK(close_to(call_dnrm2(any_interface(), 2, (scalar[]){3 * scales[i], 4 * scales[i]}, i % 2 ? 1 : -1),
                       5 * scales[i]));
    CHECK(call_dnrm2(any_interface(), 2, (scalar[]){0, -INFINITY}, 1) == INFINITY);
    CHECK(isnan(call_dnrm2(any_interface(), 2, (scalar[]){INFINITY, NAN}, 1)));
    CHECK(call_dnrm2(any_interface(), 4, (scalar[]){3}, 0) == 6 && call_dnrm2(any_interface(), -1, nullptr, 1) == 0);
}

TEST(an_increment_of_zero_repeats_the_step) {
    scalar x = 1, y = 2;
    call_drot(any_interface(), 4, &x, 0, &y, 0, (real)0.25, (real)0.5);
    CHECK(x == -0.21484375 && y == 0.0390625);
    force_random_settings();
    x = 1, y = 0;
    call_daxpy(any_interface(), 100000, 1, &x, 0, &y, 0);
    CHECK(y == 100000);
}

TEST(rotg_zeroes_the_second_number_at_any_scale) {
    for (int turn = 0; turn < 300; turn++) {
        const real scale = (real[]){1, REAL_MIN * 1024, 1 / REAL_MIN / 4}[turn % 3];
        const scalar x = turn % 7 ? random_scalar() : 0, y = turn % 11 ? random_scalar() : 0;
        scalar r = x * scale, b = y * scale, s = 0;
        real c = 0;
        call_drotg(any_interface(), &r, &b, &c, &s);
        CHECK(size_of(c * x + s * y - r / scale) < 16 * EPSILON &&
              size_of(c * y - conjugate_if(true, s) * x) < 16 * EPSILON);
        CHECK(close_to(c * c + real_part(s * conjugate_if(true, s)), 1));
    }
}

#if PARTS == 1
static void check_rotmg(real d1, real d2, real x, real y) {
    const double before = (double)d1 * x * x + (double)d2 * y * y;
    real h[5], x1 = x;
    trying("rotmg %g %g %g %g", d1, d2, x, y);
    call_drotmg(any_interface(), &d1, &d2, &x1, y, h);
    call_drotm(any_interface(), 1, &x, 1, &y, 1, h);
    CHECK(fabs(d2 * y * y) <= 1e-12 * before && close_to(x, x1) && close_to((double)d1 * x * x, before));
}

TEST(rotmg_keeps_the_weighted_length_and_always_returns) {
    check_rotmg((real)1.6e9, (real)8e8, 8, 7);
    for (int turn = 0; turn < 500; turn++)
        check_rotmg((real)exp(40 * uniform()), (real)exp(40 * uniform()), random_scalar(), random_scalar());
    real d1 = INFINITY, d2 = NAN, x = 1, h[5] = {9};
    call_drotmg(FORTRAN_INTERFACE, &d1, &d2, &x, 1, h);
    d1 = INFINITY, d2 = 1, x = 1;
    call_drotmg(FORTRAN_INTERFACE, &d1, &d2, &x, 1, h);
    CHECK(h[0] != 9);
}
#endif

/* One end of x is infinite. Whatever lies outside its column or row of A must stay finite. */
TEST(a_missing_element_is_not_a_zero) {
    constexpr int MOST = 40;
    scalar a[MOST * MOST], x[MOST], y[MOST];
    for (int i = 0; i < MOST * MOST; i++) a[i] = 1;
    for (int turn = 0; turn < 2000; turn++) {
        const int n = between(4, MOST), routine = turn % 7;
        const char uplo = one_of("LU"), trans = one_of("NT");
        const int last = (uplo == 'L') == (trans == 'N') ? n - 1 : 0; /* which no other unknown depends on */
        for (int i = 0; i < n; i++) x[i] = i == last ? INFINITY : 1;
        trying("routine %d, %c%c, order %d", routine, uplo, trans, n);
        if (routine == 0) call_dtrmv(FORTRAN_INTERFACE, uplo, trans, 'N', n, a, n, x, 1);
        if (routine == 1) call_dtpsv(FORTRAN_INTERFACE, uplo, trans, 'N', n, a, x, 1);
        if (routine == 2) call_dtrmm(FORTRAN_INTERFACE, 'L', uplo, trans, 'N', n, 1, 1, a, n, x, n);
        if (routine == 3) call_dtrsm(FORTRAN_INTERFACE, 'L', uplo, trans, 'N', n, 1, 1, a, n, x, n);
        if (routine == 4) call_dtbsv(FORTRAN_INTERFACE, uplo, trans, 'N', n, 2, a, 3, x, 1);
        if (routine == 5) call_dgbmv(FORTRAN_INTERFACE, trans, n, n, 1, 1, 1, a, 3, x, 1, 0, y, 1);
        if (routine == 6) call_dsbmv(FORTRAN_INTERFACE, uplo, n, 1, 1, a, 2, x, 1, 0, y, 1);
        for (int i = 0; i < n; i++)
            CHECK(routine < 5 ? i == last || isfinite(size_of(x[i])) : abs(i - last) < 2 || isfinite(size_of(y[i])));
    }
}

TEST(trsv_divides_by_a_tiny_diagonal) {
    scalar a[] = {REAL_MIN * EPSILON}, x[] = {REAL_MIN * EPSILON};
    call_dtrsv(FORTRAN_INTERFACE, 'L', 'N', 'N', 1, a, 1, x, 1);
    CHECK(x[0] == 1);
}
