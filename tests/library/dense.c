#include "dense.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

view dense(index_t rows, index_t columns) {
    static scalar *made[128];
    static unsigned count;
    scalar **own = &made[count++ % 128];
    free(*own), CHECK(*own = calloc(rows * columns + 1, sizeof **own));
    return column_major(*own, rows, columns, rows);
}

static scalar value_of(view a, index_t i, index_t j) { return conjugate_if(a.conjugated, *element(a, i, j)); }

view dense_copy(view a) {
    const view copy = dense(a.rows, a.columns);
    for (index_t j = 0; j < a.columns; j++)
        for (index_t i = 0; i < a.rows; i++) *element(copy, i, j) = value_of(a, i, j);
    return copy;
}

view symmetric_copy(view a, part stored, bool hermitian) {
    const view copy = dense_copy(a), lower = stored == LOWER ? copy : transposed(copy);
    for (index_t j = 0; j < a.columns; j++) {
        if (hermitian) *element(lower, j, j) = real_part(*element(lower, j, j));
        for (index_t i = j + 1; i < a.rows; i++) *element(lower, j, i) = conjugate_if(hermitian, *element(lower, i, j));
    }
    return copy;
}

view product_of(view a, view b) {
    const view c = dense(a.rows, b.columns), rows = dense_copy(transposed(a)), columns = dense_copy(b);
    for (index_t j = 0; j < c.columns; j++)
        for (index_t i = 0; i < c.rows; i++) {
            wide total = widened(0);
            for (index_t l = 0; l < a.columns; l++)
                total = wide_sum(total, wide_product(widened(*element(rows, l, i)), widened(*element(columns, l, j))));
            *element(c, i, j) = narrowed(total);
        }
    return c;
}

operand hard_matrix(int rows, int columns) {
    const operand a = make_operand((operand){rows, columns, .form = GENERAL});
    const int kind = between(0, 7), rank = between(1, 4);
    for (int j = columns - 1; j >= 0; j--)
        for (int i = 0; i < rows; i++) {
            scalar *at = slot(&a, i, j);
            if (kind == 0) *at *= (real)pow(EPSILON, 1.0 * i / rows + 1.0 * j / columns);
            if (kind == 1) *at = *slot(&a, i, j % rank);
            if (kind == 2 && (i > j + 1 || between(0, 3))) *at = 0;
            if (kind == 3) *at *= REAL_MIN / EPSILON;
            if (kind == 4) *at *= EPSILON / REAL_MIN;
        }
    memcpy(a.before, a.data, a.count * sizeof(scalar));
    return a;
}

void expect_same(view got, view wanted) {
    double largest = REAL_MIN, error = 0, size = 0;
    for (int pass = 0; pass < 2; pass++)
        for (index_t j = 0; j < got.columns; j++)
            for (index_t i = 0; i < got.rows; i++) {
                const scalar x = value_of(wanted, i, j);
                if (pass == 0) largest = fmax(largest, size_of(x));
                else error += pow(size_of(value_of(got, i, j) - x) / largest, 2), size += pow(size_of(x) / largest, 2);
            }
    const double roundings = sqrt(error / fmax(size, 1)) / EPSILON;
    if (!(roundings <= 8 + 2 * sqrt((double)(got.rows + got.columns))))
        fail_test("an error of %.3g roundings", roundings);
}

void expect_orthonormal(view columns) {
    const view identity = dense(columns.columns, columns.columns);
    for (index_t j = 0; j < identity.rows; j++) *element(identity, j, j) = 1;
    expect_same(product_of(adjoint(columns), columns), identity);
}
