#include "cases.h"

/* op(A) is `rows` by `columns`. */
static operand general(interface way, char op, int rows, int columns, bool ignored) {
    return make_operand((operand){op == 'N' ? rows : columns, op == 'N' ? columns : rows,
                                  .row_major = way == ROW_MAJOR_INTERFACE, .ignored = ignored});
}

static operand square(interface way, structure form, char uplo, int order, bool ignored) {
    return make_operand(
        (operand){order, order, form, uplo, .row_major = way == ROW_MAJOR_INTERFACE, .ignored = ignored});
}

void gemm_case(int m, int n, int k) {
    const interface way = start_case();
    const char ta = one_of("NNTC"), tb = one_of("NNTC"), uplo = m == n ? one_of("LU-") : '-';
    const scalar alpha = random_factor(), beta = random_factor();
    trying("gemm %c%c%c %d %d %d, interface %d", uplo, ta, tb, m, n, k, way);
    const operand a = general(way, ta, m, k, alpha == 0), b = general(way, tb, k, n, alpha == 0);
    const operand c = uplo == '-' ? general(way, 'N', m, n, beta == 0) : square(way, SYMMETRIC, uplo, n, beta == 0);
    if (uplo == '-') call_dgemm(way, ta, tb, m, n, k, alpha, WITH_LEADING(a), WITH_LEADING(b), beta, WITH_LEADING(c));
    else
        (between(0, 1) ? call_dgemmt : call_dgemmtr)(way, uplo, ta, tb, n, k, alpha, WITH_LEADING(a), WITH_LEADING(b),
                                                     beta, WITH_LEADING(c));
    expect_products(&c, beta, 1, &(product_term){alpha, old(&a, ta), old(&b, tb), k});
}

void symm_case(int m, int n, int k) {
    const interface way = start_case();
    const char side = one_of("LR"), uplo = one_of("LU");
    const bool hermitian = PARTS == 2 && between(0, 1);
    const scalar alpha = random_factor(), beta = random_factor();
    k = side == 'L' ? m : n;
    trying("%smm %c%c %d %d, interface %d", hermitian ? "he" : "sy", side, uplo, m, n, way);
    const operand a = square(way, hermitian ? HERMITIAN : SYMMETRIC, uplo, k, alpha == 0);
    const operand b = general(way, 'N', m, n, alpha == 0), c = general(way, 'N', m, n, beta == 0);
    (hermitian ? BY_KIND(call_dsymm, call_zhemm) : call_dsymm)(way, side, uplo, m, n, alpha, WITH_LEADING(a),
                                                               WITH_LEADING(b), beta, WITH_LEADING(c));
    expect_products(&c, beta, 1,
                    &(product_term){alpha, old(side == 'L' ? &a : &b, 'N'), old(side == 'L' ? &b : &a, 'N'), k});
}

void syrk_case(int m, int n, int k) {
    const interface way = start_case();
    const bool hermitian = PARTS == 2 && between(0, 1), twice = between(0, 2) == 0;
    const char star = hermitian || (PARTS == 1 && between(0, 1)) ? 'C' : 'T', uplo = one_of("LU"),
               trans = between(0, 1) ? 'N' : star;
    const scalar alpha = hermitian && !twice ? real_part(random_factor()) : random_factor();
    const scalar beta = hermitian ? real_part(random_factor()) : random_factor();
    n = (int)max(m, n);
    trying("%sr%sk %c%c %d %d, interface %d", hermitian ? "he" : "sy", twice ? "2" : "", uplo, trans, n, k, way);
    const operand a = general(way, trans, n, k, alpha == 0), b = twice ? general(way, trans, n, k, alpha == 0) : a;
    const operand c = square(way, hermitian ? HERMITIAN : SYMMETRIC, uplo, n, beta == 0);
    if (!hermitian && !twice) call_dsyrk(way, uplo, trans, n, k, alpha, WITH_LEADING(a), beta, WITH_LEADING(c));
    if (!hermitian && twice)
        call_dsyr2k(way, uplo, trans, n, k, alpha, WITH_LEADING(a), WITH_LEADING(b), beta, WITH_LEADING(c));
#if PARTS == 2
    if (hermitian && !twice)
        call_zherk(way, uplo, trans, n, k, real_part(alpha), WITH_LEADING(a), real_part(beta), WITH_LEADING(c));
    if (hermitian && twice)
        call_zher2k(way, uplo, trans, n, k, alpha, WITH_LEADING(a), WITH_LEADING(b), real_part(beta), WITH_LEADING(c));
#endif
    if (beta == 1 && (alpha == 0 || k == 0)) return expect_unchanged(&c);
    if (hermitian) expect_real_diagonal(&c);
    const char other = trans == 'N' ? star : 'N';
    const product_term both[] = {{alpha, old(&a, trans), old(&b, other), k},
                                 {conjugate_if(hermitian, alpha), old(&b, trans), old(&a, other), k}};
    expect_products(&c, beta, twice ? 2 : 1, both);
}

static void triangle_case(bool solving, int m, int n) {
    const interface way = start_case();
    const char side = one_of("LR"), uplo = one_of("LU"), trans = one_of("NTC"), diag = one_of("NNU");
    const scalar alpha = random_factor();
    trying("tr%cm %c%c%c%c %d %d, interface %d", solving ? 's' : 'm', side, uplo, trans, diag, m, n, way);
    const operand a = square(way, diag == 'U' ? UNIT_TRIANGULAR : TRIANGULAR, uplo, side == 'L' ? m : n, alpha == 0);
    const operand b = general(way, 'N', m, n, alpha == 0);
    (solving ? call_dtrsm : call_dtrmm)(way, side, uplo, trans, diag, m, n, alpha, WITH_LEADING(a), WITH_LEADING(b));
    const term t = old(&a, trans), x = old(&b, 'N');
    if (solving) expect_solution(side, t, alpha, &b);
    else expect_products(&b, 0, 1, &(product_term){alpha, side == 'L' ? t : x, side == 'L' ? x : t, a.rows});
}

void trsm_case(int m, int n, int k) { (void)k, triangle_case(true, m, n); }
void trmm_case(int m, int n, int k) { (void)k, triangle_case(false, m, n); }
