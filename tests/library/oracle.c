#include "oracle.h"

#include <stdlib.h>

static scalar *gathered(term t, int lines, int k, bool by_columns) {
    scalar *to = malloc(((size_t)lines * k + 1) * sizeof *to);
    CHECK(to);
    for (int line = 0; line < lines; line++)
        for (int l = 0; l < k; l++) {
            const wide x = t.value(t.matrix, t.op, by_columns ? l : line, by_columns ? line : l);
            to[(size_t)line * k + l] = narrowed(x);
        }
    return to;
}

factors gather_factors(term a, term b, int m, int n, int k) {
    return (factors){gathered(a, m, k, false), gathered(b, n, k, true), k};
}

void free_factors(const factors *f) { free(f->rows), free(f->columns); }

wide entry_of(const factors *f, int i, int j, int terms) {
    const scalar *x = f->rows + (size_t)i * f->k, *y = f->columns + (size_t)j * f->k;
    wide total = widened(0);
    for (int l = 0; l < terms; l++) total = wide_sum(total, wide_product(widened(x[l]), widened(y[l])));
    return total;
}

static wide scaled_entry(scalar beta, const operand *c, int i, int j) {
    return beta == 0 ? widened(0) : wide_product(widened(beta), old_value(c, 'N', i, j));
}

void expect_products(const operand *c, scalar beta, int count, const product_term *products) {
    factors each[2] = {};
    for (int p = 0; p < count; p++)
        each[p] = gather_factors(products[p].a, products[p].b, c->rows, c->columns,
                                 products[p].alpha == 0 ? 0 : products[p].k);
    for (int j = 0; j < c->columns; j++)
        for (int i = 0; i < c->rows; i++) {
            if (!slot(c, i, j)) continue;
            wide wanted = scaled_entry(beta, c, i, j);
            for (int p = 0; p < count; p++)
                wanted =
                    wide_sum(wanted, wide_product(widened(products[p].alpha), entry_of(&each[p], i, j, each[p].k)));
            expect_near(new_value(c, 'N', i, j), wanted, products[0].k);
        }
    for (int p = 0; p < count; p++) {
        free_factors(&each[p]);
        if (products[p].a.matrix != c) expect_unchanged(products[p].a.matrix);
        if (products[p].b.matrix != c) expect_unchanged(products[p].b.matrix);
    }
    expect_padding_unchanged(c);
}

void expect_solution(char side, term t, scalar alpha, const operand *b) {
    const term x = {b, 'N', new_value};
    FACTORS applied = gather_factors(side == 'L' ? t : x, side == 'L' ? x : t, b->rows, b->columns, t.matrix->rows);
    for (int j = 0; j < b->columns; j++)
        for (int i = 0; i < b->rows; i++) {
            if (alpha == 0) CHECK(*slot(b, i, j) == 0);
            else expect_near(entry_of(&applied, i, j, applied.k), scaled_entry(alpha, b, i, j), applied.k);
        }
    expect_unchanged(t.matrix), expect_padding_unchanged(b);
}

void expect_real_diagonal(const operand *c) {
    for (int j = 0; j < c->rows; j++) CHECK(imaginary_part(*slot(c, j, j)) == 0);
}
