/* Special values and huge strides in level 3. */
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "calling.h"

static const scalar zero = 0, one = 1;

static scalar *diagonal_matrix(int n, scalar value) {
    scalar *a = calloc((size_t)n * n, sizeof *a);
    for (int i = 0; i < n; i++) a[i + i * n] = value;
    return a;
}

TEST(nan_times_zero_is_nan) {
    const scalar a = NAN;
    scalar c = 0;
    CBLAS(gemm)(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, NUMBER(one), &a, 1, &zero, 1, NUMBER(zero), &c, 1);
    CHECK(isnan(real_part(c)));
}

TEST(an_infinity_stays_in_its_own_row_and_column) {
    for (int n = 2; n < 70; n++) {
        scalar *a = diagonal_matrix(n, 1), *c = diagonal_matrix(n, 0);
        a[n * n - 1] = INFINITY;
        FORTRAN(syrk)(&(char){one_of("LU")}, &(char){one_of("NT")}, &n, &n, &one, a, &n, &zero, c, &n);
        for (int j = 0; j + 1 < n; j++)
            for (int i = 0; i + 1 < n; i++) CHECK(c[i + j * n] == (i == j));
        free(a), free(c);
    }
}

TEST(solves_do_not_use_a_reciprocal_that_overflows_or_underflows) {
    const real extremes[] = {REAL_MIN * EPSILON, REAL_MIN / 8, 3 / REAL_MIN};
    for (int turn = 0; turn < 120; turn++) {
        const int n = between(1, 70);
        scalar *a = diagonal_matrix(n, extremes[turn % 3]), *b = diagonal_matrix(n, extremes[turn % 3]);
        trying("order %d, turn %d", n, turn);
        FORTRAN(trsm)
        (&(char){one_of("LR")}, &(char){one_of("LU")}, &(char){one_of("NTC")}, "N", &n, &n, &one, a, &n, b, &n);
        for (int i = 0; i < n * n; i++) CHECK(b[i] == (i % (n + 1) == 0));
        free(a), free(b);
    }
}

TEST(identities_raise_no_exception) {
    for (int turn = 0; turn < 60; turn++) {
        const int n = (int[]){7, 15, 33, 130}[turn % 4];
        scalar *a = diagonal_matrix(n, 1), *c = diagonal_matrix(n, 1);
        const char side = one_of("LR"), uplo = one_of("LU"), trans = one_of("NT");
        feclearexcept(FE_ALL_EXCEPT);
        FORTRAN(gemm)(&trans, "N", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
        FORTRAN(syrk)(&uplo, &trans, &n, &n, &one, a, &n, &one, c, &n);
        FORTRAN(trsm)(&side, &uplo, &trans, "N", &n, &n, &one, a, &n, c, &n);
        CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) && c[n * n - 1] == 2);
        free(a), free(c);
    }
}

TEST(offsets_may_pass_two_to_the_31) {
    const int leading = 1 << 30, n = 5, rows = 40;
    scalar *a = mmap(nullptr, (size_t)leading * n * sizeof *a, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(a != MAP_FAILED);
    scalar *b = a + 64, *c = a + 128;
    for (index_t j = 0; j < n; j++)
        for (int i = 0; i < rows; i++) a[i + j * leading] = 1, b[i + j * leading] = (real)(j + 1);
    FORTRAN(gemm)("T", "N", &n, &n, &rows, &one, a, &leading, b, &leading, &zero, c, &leading);
    FORTRAN(syrk)("U", "T", &n, &rows, &one, a, &leading, &one, c, &leading);
    for (index_t j = 0; j < n; j++) CHECK(c[j * leading] == (real)(rows * (j + 2)));
    FORTRAN(trsm)("R", "U", "N", "N", &rows, &n, &one, a, &leading, b, &leading);
    for (index_t j = 0; j < n; j++) CHECK(b[rows - 1 + j * leading] == 1);
}
