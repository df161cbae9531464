/* Bad arguments reach the program's own handlers, with the reference's numbers, and change nothing. */
#include <string.h>

#include "calling.h"

static int reported;
static char reporter[32];

void xerbla_(const char *routine, const int *position, size_t length) {
    CHECK(length >= 6 && length == strlen(routine));
    reported = *position, strcpy(reporter, routine);
}

void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    (void)format;
    reported = position, strcpy(reporter, routine);
}

static scalar data[16] = {1, 2, 3, 4};
static const scalar zero = 0;
static const int minus = -1, none = 0, one = 1, two = 2;

static void expect_refusal(int position, const char *name) {
    trying("argument %d of %s", position, name);
    CHECK(reported == position && strstr(reporter, name) && data[0] == 1 && data[3] == 4);
    reported = 0;
}

TEST(fortran_reports_the_first_bad_argument) {
    FORTRAN(gemm)("X", "X", &minus, &one, &one, &zero, data, &one, data, &one, &zero, data, &one);
    expect_refusal(1, "GEMM ");
    FORTRAN(gemm)("N", "T", &one, &two, &one, &zero, data, &one, data, &one, &zero, data, &none);
    expect_refusal(10, "GEMM ");
    FORTRAN(gemm)("N", "N", &none, &none, &none, &zero, data, &one, data, &one, &zero, data, &none);
    expect_refusal(13, "GEMM ");
    FORTRAN(syrk)("L", PARTS == 2 ? "C" : "?", &one, &one, &zero, data, &one, &zero, data, &one);
    expect_refusal(2, "SYRK ");
    FORTRAN(trsm)("R", "L", "N", "N", &one, &two, &zero, data, &one, data, &one);
    expect_refusal(9, "TRSM ");
}

TEST(cblas_reports_the_callers_own_positions) {
    CBLAS(gemm)(0, CblasNoTrans, CblasNoTrans, 1, 1, 1, NUMBER(zero), data, 1, data, 1, NUMBER(zero), data, 1);
    expect_refusal(1, "gemm");
    CBLAS(gemm)
    (CblasRowMajor, CblasNoTrans, CblasNoTrans, 1, 1, 2, NUMBER(zero), data, 1, data, 1, NUMBER(zero), data, 1);
    expect_refusal(9, "gemm");
    CBLAS(trsm)(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, 1, -1, NUMBER(zero), data, 1, data, 1);
    expect_refusal(7, "trsm");
}
