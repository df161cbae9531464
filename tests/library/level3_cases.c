#include "level3_cases.h"

/* op(A) is `rows` by `columns`. */
static operand general(door way, char op, int rows, int columns, bool ignored) {
    return make_operand((operand){op == 'N' ? rows : columns, op == 'N' ? columns : rows,
                                  .row_major = way == ROW_MAJOR_DOOR, .ignored = ignored});
}

static operand square(door way, structure form, char uplo, int order, bool ignored) {
    return make_operand((operand){order, order, form, uplo, .row_major = way == ROW_MAJOR_DOOR, .ignored = ignored});
}

typedef struct {
    const operand *matrix;
    char op;
    wide (*value)(const operand *, char, int, int);
} term;

static term old(const operand *matrix, char op) { return (term){matrix, op, old_value}; }

static wide entry_of_product(scalar alpha, term a, term b, int i, int j, int k) {
    wide total = widened(0);
    for (int p = 0; p < k && alpha != 0; p++)
        total = wide_sum(total, wide_product(a.value(a.matrix, a.op, i, p), b.value(b.matrix, b.op, p, j)));
    return wide_product(widened(alpha), total);
}

static wide scaled_entry(scalar beta, const operand *c, int i, int j) {
    return beta == 0 ? widened(0) : wide_product(widened(beta), old_value(c, 'N', i, j));
}

static void expect_product(scalar alpha, term a, term b, int k, scalar beta, const operand *c) {
    for (int j = 0; j < c->columns; j++)
        for (int i = 0; i < c->rows; i++)
            if (slot(c, i, j))
                expect_near(new_value(c, 'N', i, j),
                            wide_sum(entry_of_product(alpha, a, b, i, j, k), scaled_entry(beta, c, i, j)), k);
    expect_unchanged(a.matrix), expect_unchanged(b.matrix), expect_padding_unchanged(c);
}

void gemm_case(int m, int n, int k) {
    const door way = any_door();
    const char ta = one_of("NNTC"), tb = one_of("NNTC");
    const scalar alpha = random_factor(), beta = random_factor();
    trying("gemm %c%c %d %d %d, door %d", ta, tb, m, n, k, way);
    forget_operands();
    const operand a = general(way, ta, m, k, alpha == 0), b = general(way, tb, k, n, alpha == 0),
                  c = general(way, 'N', m, n, beta == 0);
    if (way == FORTRAN_DOOR)
        FORTRAN(gemm)
        (EITHER_CASE(ta), EITHER_CASE(tb), &m, &n, &k, &alpha, a.data, &a.leading, b.data, &b.leading, &beta, c.data,
         &c.leading);
    else
        CBLAS(gemm)
        (layout_of(way), trans_of(ta), trans_of(tb), m, n, k, NUMBER(alpha), a.data, a.leading, b.data, b.leading,
         NUMBER(beta), c.data, c.leading);
    expect_product(alpha, old(&a, ta), old(&b, tb), k, beta, &c);
}

#if PARTS == 2
static void herk_case(int n, int k) {
    const door way = any_door();
    const char uplo = one_of("LU"), trans = one_of("NC");
    const real alpha = real_part(random_factor()), beta = real_part(random_factor());
    trying("herk %c%c %d %d, door %d", uplo, trans, n, k, way);
    forget_operands();
    const operand a = general(way, trans, n, k, alpha == 0), c = square(way, HERMITIAN, uplo, n, beta == 0);
    if (way == FORTRAN_DOOR)
        FORTRAN(herk)
        (EITHER_CASE(uplo), EITHER_CASE(trans), &n, &k, &alpha, a.data, &a.leading, &beta, c.data, &c.leading);
    else
        CBLAS(herk)
        (layout_of(way), uplo_of(uplo), trans_of(trans), n, k, alpha, a.data, a.leading, beta, c.data, c.leading);
    if (beta == 1 && (alpha == 0 || k == 0)) return expect_unchanged(&c);
    for (int j = 0; j < n; j++) CHECK(cimag(*slot(&c, j, j)) == 0);
    expect_product(alpha, old(&a, trans), old(&a, trans == 'N' ? 'C' : 'N'), k, beta, &c);
}
#endif

void syrk_case(int m, int n, int k) {
    n = (int)max(m, n);
#if PARTS == 2
    if (between(0, 1)) return herk_case(n, k);
#endif
    const door way = any_door();
    const char uplo = one_of("LU"), trans = one_of(PARTS == 2 ? "NT" : "NNTC");
    const scalar alpha = random_factor(), beta = random_factor();
    trying("syrk %c%c %d %d, door %d", uplo, trans, n, k, way);
    forget_operands();
    const operand a = general(way, trans, n, k, alpha == 0), c = square(way, SYMMETRIC, uplo, n, beta == 0);
    if (way == FORTRAN_DOOR)
        FORTRAN(syrk)
        (EITHER_CASE(uplo), EITHER_CASE(trans), &n, &k, &alpha, a.data, &a.leading, &beta, c.data, &c.leading);
    else
        CBLAS(syrk)
        (layout_of(way), uplo_of(uplo), trans_of(trans), n, k, NUMBER(alpha), a.data, a.leading, NUMBER(beta), c.data,
         c.leading);
    expect_product(alpha, old(&a, trans), old(&a, trans == 'N' ? 'T' : 'N'), k, beta, &c);
}

void trsm_case(int m, int n, int k) {
    (void)k;
    const door way = any_door();
    const char side = one_of("LR"), uplo = one_of("LU"), trans = one_of("NTC"), diag = one_of("NNU");
    const scalar alpha = random_factor();
    const int order = side == 'L' ? m : n;
    trying("trsm %c%c%c%c %d %d, door %d", side, uplo, trans, diag, m, n, way);
    forget_operands();
    const operand a = square(way, diag == 'U' ? UNIT_TRIANGULAR : TRIANGULAR, uplo, order, alpha == 0),
                  b = general(way, 'N', m, n, alpha == 0);
    if (way == FORTRAN_DOOR)
        FORTRAN(trsm)
        (EITHER_CASE(side), EITHER_CASE(uplo), EITHER_CASE(trans), EITHER_CASE(diag), &m, &n, &alpha, a.data,
         &a.leading, b.data, &b.leading);
    else
        CBLAS(trsm)
        (layout_of(way), side_of(side), uplo_of(uplo), trans_of(trans), diag_of(diag), m, n, NUMBER(alpha), a.data,
         a.leading, b.data, b.leading);
    const term t = old(&a, trans), x = {&b, 'N', new_value};
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            if (alpha == 0) CHECK(*slot(&b, i, j) == 0);
            else
                expect_near(entry_of_product(1, side == 'L' ? t : x, side == 'L' ? x : t, i, j, order),
                            scaled_entry(alpha, &b, i, j), order);
        }
    expect_unchanged(&a), expect_padding_unchanged(&b);
}
