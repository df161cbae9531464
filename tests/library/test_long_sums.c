/* Sums of many terms of one sign, where single precision drifts and stalls. */
#include <math.h>
#include <stdlib.h>

#include "calling.h"

#if defined PRECISION_s || defined PRECISION_c
/* Equal terms round the same way at every step, which is the worst case. */
static scalar *filled(size_t count, real value) {
    scalar *x = malloc(count * sizeof *x);
    CHECK(x);
    for (size_t i = 0; i < count; i++) x[i] = value;
    return x;
}

static bool near(scalar got, double wanted) { return fabs(real_part(got) - wanted) <= 1e-5 * wanted; }

TEST(small_terms_after_a_large_one_reach_the_norm) {
    scalar *x = filled(10001, 1);
    x[0] = 10000;
    CHECK(fabs(call_dnrm2(any_interface(), 10001, x, 1) - 10000.5) < 0.01);
    free(x);
}

TEST(long_sums_of_level_1_do_not_stall) {
    constexpr int N = 10'000'000;
    const real term = (real)285.1;
    scalar *x = filled(N, term);
    for (int step = 1; step <= 2; step++)
        for (int n = N / step; n > 1000; n /= 7) {
            trying("n=%d step=%d", n, step);
            CHECK(near(call_dasum(any_interface(), n, x, step), (double)term * n));
            CHECK(near(call_dnrm2(any_interface(), n, x, step), term * sqrt(n)));
            CHECK(near(call_ddot(any_interface(), n, x, step, x, step), (double)term * term * n));
        }
    free(x);
}

TEST(long_sums_of_gemv_do_not_stall) {
    constexpr int N = 10'000'000;
    const real term = (real)0.7;
    scalar *a = filled(2 * N, term), y[2];
    for (int n = N; n > 1000; n /= 7)
        for (int transposed = 0; transposed < 2; transposed++) {
            trying("n=%d transposed=%d", n, transposed);
            const int rows = transposed ? n : 2;
            call_dgemv(FORTRAN_INTERFACE, "NT"[transposed], rows, transposed ? 2 : n, 1, a, rows, a, 1, 0, y, 1);
            CHECK(near(y[0], (double)term * term * n) && y[1] == y[0]);
        }
    free(a);
}

TEST(long_sums_of_gemm_and_syrk_do_not_stall) {
    const int shapes[][3] = {
        {2, 2, 10'000'000}, {1, 3, 6'000'000}, {9, 7, 2'000'000}, {100, 2, 200'000}, {300, 290, 40'000}};
    const real term = (real)0.7;
    scalar *a = filled(20'000'000, term), *c = filled(300 * 300, 0);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        for (int way = 0; way < 2; way++) {
            const int m = shapes[i][0], n = shapes[i][1], k = shapes[i][2];
            const double wanted = (double)term * term * k;
            trying("%d x %d x %d, way %d", m, n, k, way);
            call_dgemm(FORTRAN_INTERFACE, "NT"[way], "TN"[way], m, n, k, 1, a, way ? k : m, a, way ? k : n, 0, c, m);
            for (int e = 0; e < m * n; e++) CHECK(near(c[e], wanted));
            call_dsyrk(FORTRAN_INTERFACE, 'L', "NT"[way], n, k, 1, a, way ? k : n, 0, c, n);
            CHECK(near(c[0], wanted) && near(c[n - 1], wanted) && near(c[n * n - 1], wanted));
        }
    free(a), free(c);
}
#endif
