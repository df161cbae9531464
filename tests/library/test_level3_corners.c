/* Special values, huge strides and repeatable bits. */
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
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
    scalar *a = mmap(NULL, (size_t)leading * n * sizeof *a, PROT_READ | PROT_WRITE,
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

typedef struct {
    int routine, m, n, k, leading;
    char first, second, side;
} repeated_call;

static void call_at(const repeated_call *r, const scalar *source, scalar *room, size_t count) {
    memcpy(room, source, 3 * count * sizeof *room);
    scalar *a = room, *b = a + count, *c = b + count;
    const scalar alpha = (real)0.3, beta = (real)1.7;
    const int *ld = &r->leading;
    const char *uplo = r->first == 'N' ? "L" : "U";
    if (r->routine == 0) FORTRAN(gemm)(&r->first, &r->second, &r->m, &r->n, &r->k, &alpha, a, ld, b, ld, &beta, c, ld);
    if (r->routine == 1) FORTRAN(syrk)(uplo, &r->second, &r->n, &r->k, &alpha, a, ld, &beta, c, ld);
    if (r->routine == 2) FORTRAN(trsm)(&r->side, uplo, &r->second, "U", &r->m, &r->n, &alpha, a, ld, c, ld);
}

TEST(bits_do_not_depend_on_alignment_packing_or_memory) {
    enum { MOST = 344, COUNT = MOST * MOST };
    static scalar source[3 * COUNT], first[3 * COUNT], second[3 * COUNT + 1];
    for (int i = 0; i < 3 * COUNT; i++) source[i] = random_scalar() / 16;
    for (int turn = 0; turn < repeats(150); turn++) {
        int size[3];
        for (int i = 0; i < 3; i++) size[i] = between(1, between(0, 2) ? MOST : 12);
        const repeated_call r = {turn % 3, size[0], size[1], size[2], MOST, one_of("NT"), one_of("NT"), one_of("LR")};
        trying("routine %d, %c%c%c %d %d %d", r.routine, r.first, r.second, r.side, r.m, r.n, r.k);
        restore_settings(), deny_memory(false);
        call_at(&r, source, first, COUNT);
        force_random_data_movement();
        scalar *shifted = (scalar *)((real *)second + 1);
        call_at(&r, source, shifted, COUNT);
        CHECK(memcmp((void *)first, (void *)shifted, sizeof first) == 0);
    }
}
