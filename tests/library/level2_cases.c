#include "cases.h"

static operand triangle_in(storage kept, interface way, structure form, int n, int k, bool ignored) {
    const char uplo = one_of("LU");
    return make_operand((operand){n, n, form, uplo, kept, uplo == 'L' ? k : 0, uplo == 'U' ? k : 0,
                                  way == ROW_MAJOR_INTERFACE, .ignored = ignored});
}

void gemv_case(int m, int n, int k) {
    const interface way = start_case();
    const char trans = one_of("NNTC");
    const scalar alpha = random_factor(), beta = random_factor();
    const operand a = make_operand((operand){m, n, .kept = between(0, 1) ? FULL : BANDED, between(0, k), between(0, k),
                                             way == ROW_MAJOR_INTERFACE, .ignored = alpha == 0});
    const operand x = make_vector(trans == 'N' ? n : m, alpha == 0), y = make_vector(trans == 'N' ? m : n, beta == 0);
    trying("gemv %c %d %d, storage %d %d %d, interface %d", trans, m, n, a.kept, a.below, a.above, way);
    if (a.kept == FULL) call_dgemv(way, trans, m, n, alpha, WITH_LEADING(a), WITH_LEADING(x), beta, WITH_LEADING(y));
    else call_dgbmv(way, trans, m, n, a.below, a.above, alpha, WITH_LEADING(a), WITH_LEADING(x), beta, WITH_LEADING(y));
    if (m == 0 || n == 0) expect_unchanged(&y);
    else expect_products(&y, beta, 1, &(product_term){alpha, old(&a, trans), old(&x, 'N'), x.rows});
}

void symv_case(int m, int n, int k) {
    const interface way = start_case();
    const scalar alpha = random_factor(), beta = random_factor();
    n = (int)max(m, n);
    const operand a = triangle_in(between(FULL, PACKED), way, HERMITIAN, n, k, alpha == 0);
    const operand x = make_vector(n, alpha == 0), y = make_vector(n, beta == 0);
    trying("symv %c %d, storage %d %d, interface %d", a.uplo, n, a.kept, k, way);
    if (a.kept == FULL) call_dsymv(way, a.uplo, n, alpha, WITH_LEADING(a), WITH_LEADING(x), beta, WITH_LEADING(y));
    if (a.kept == BANDED) call_dsbmv(way, a.uplo, n, k, alpha, WITH_LEADING(a), WITH_LEADING(x), beta, WITH_LEADING(y));
    if (a.kept == PACKED) call_dspmv(way, a.uplo, n, alpha, a.data, WITH_LEADING(x), beta, WITH_LEADING(y));
    expect_products(&y, beta, 1, &(product_term){alpha, old(&a, 'N'), old(&x, 'N'), n});
}

static void triangle_case(bool solving, int n, int k) {
    const interface way = start_case();
    const char trans = one_of("NNTC"), diag = one_of("NNU");
    const operand a = triangle_in(between(FULL, PACKED), way, diag == 'U' ? UNIT_TRIANGULAR : TRIANGULAR, n, k, false);
    const operand x = make_vector(n, false);
    trying("tr%cv %c%c%c %d, storage %d %d, interface %d", solving ? 's' : 'm', a.uplo, trans, diag, n, a.kept, k, way);
    if (a.kept == FULL)
        (solving ? call_dtrsv : call_dtrmv)(way, a.uplo, trans, diag, n, WITH_LEADING(a), WITH_LEADING(x));
    if (a.kept == BANDED)
        (solving ? call_dtbsv : call_dtbmv)(way, a.uplo, trans, diag, n, k, WITH_LEADING(a), WITH_LEADING(x));
    if (a.kept == PACKED) (solving ? call_dtpsv : call_dtpmv)(way, a.uplo, trans, diag, n, a.data, WITH_LEADING(x));
    if (solving) expect_solution('L', old(&a, trans), 1, &x);
    else expect_products(&x, 0, 1, &(product_term){1, old(&a, trans), old(&x, 'N'), n});
}

void trsv_case(int m, int n, int k) { triangle_case(true, (int)max(m, n), k); }
void trmv_case(int m, int n, int k) { triangle_case(false, (int)max(m, n), k); }

void ger_case(int m, int n, int k) {
    (void)k;
    const interface way = start_case();
    const char star = one_of("TC");
    const scalar alpha = random_factor();
    trying("ger %c %d %d, interface %d", star, m, n, way);
    const operand a = make_operand((operand){m, n, .row_major = way == ROW_MAJOR_INTERFACE});
    const operand x = make_vector(m, alpha == 0), y = make_vector(n, alpha == 0);
    (star == 'C' ? BY_KIND(call_dger, call_zgerc) : call_dger)(way, m, n, alpha, WITH_LEADING(x), WITH_LEADING(y),
                                                               WITH_LEADING(a));
    expect_products(&a, 1, 1, &(product_term){alpha, old(&x, 'N'), old(&y, star), 1});
}

void syr_case(int m, int n, int k) {
    const interface way = start_case();
    const bool twice = between(0, 1);
    const scalar alpha = twice ? random_factor() : real_part(random_factor());
    n = (int)max(m, n);
    const operand a = triangle_in(between(0, 1) ? FULL : PACKED, way, HERMITIAN, n, k, false);
    const operand x = make_vector(n, alpha == 0), y = twice ? make_vector(n, alpha == 0) : x;
    trying("syr%s %c %d, storage %d, interface %d", twice ? "2" : "", a.uplo, n, a.kept, way);
    if (a.kept == FULL && !twice) call_dsyr(way, a.uplo, n, real_part(alpha), WITH_LEADING(x), WITH_LEADING(a));
    if (a.kept == PACKED && !twice) call_dspr(way, a.uplo, n, real_part(alpha), WITH_LEADING(x), a.data);
    if (a.kept == FULL && twice) call_dsyr2(way, a.uplo, n, alpha, WITH_LEADING(x), WITH_LEADING(y), WITH_LEADING(a));
    if (a.kept == PACKED && twice) call_dspr2(way, a.uplo, n, alpha, WITH_LEADING(x), WITH_LEADING(y), a.data);
    if (alpha == 0) return expect_unchanged(&a);
    expect_real_diagonal(&a);
    const product_term both[] = {{alpha, old(&x, 'N'), old(&y, 'C'), 1},
                                 {conjugate_if(true, alpha), old(&y, 'N'), old(&x, 'C'), 1}};
    expect_products(&a, 1, twice ? 2 : 1, both);
}
