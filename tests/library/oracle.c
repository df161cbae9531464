#include "oracle.h"

static wide entry_of(product_term p, int i, int j) {
    wide total = widened(0);
    for (int l = 0; l < p.k && p.alpha != 0; l++)
        total = wide_sum(total, wide_product(p.a.value(p.a.matrix, p.a.op, i, l), p.b.value(p.b.matrix, p.b.op, l, j)));
    return wide_product(widened(p.alpha), total);
}

static wide scaled_entry(scalar beta, const operand *c, int i, int j) {
    return beta == 0 ? widened(0) : wide_product(widened(beta), old_value(c, 'N', i, j));
}

void expect_products(const operand *c, scalar beta, int count, const product_term *products) {
    for (int j = 0; j < c->columns; j++)
        for (int i = 0; i < c->rows; i++) {
            if (!slot(c, i, j)) continue;
            wide wanted = scaled_entry(beta, c, i, j);
            for (int p = 0; p < count; p++) wanted = wide_sum(wanted, entry_of(products[p], i, j));
            expect_near(new_value(c, 'N', i, j), wanted, products[0].k);
        }
    for (int p = 0; p < count; p++) {
        if (products[p].a.matrix != c) expect_unchanged(products[p].a.matrix);
        if (products[p].b.matrix != c) expect_unchanged(products[p].b.matrix);
    }
    expect_padding_unchanged(c);
}

void expect_solution(char side, term t, scalar alpha, const operand *b) {
    const term x = {b, 'N', new_value};
    const product_term applied = {1, side == 'L' ? t : x, side == 'L' ? x : t, t.matrix->rows};
    for (int j = 0; j < b->columns; j++)
        for (int i = 0; i < b->rows; i++) {
            if (alpha == 0) CHECK(*slot(b, i, j) == 0);
            else expect_near(entry_of(applied, i, j), scaled_entry(alpha, b, i, j), applied.k);
        }
    expect_unchanged(t.matrix), expect_padding_unchanged(b);
}

void expect_real_diagonal(const operand *c) {
    for (int j = 0; j < c->rows; j++) CHECK(imaginary_part(*slot(c, j, j)) == 0);
}
