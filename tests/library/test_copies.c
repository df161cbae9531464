#include <string.h>

#include "dense.h"

TEST(omatcopy_and_imatcopy) {
    for (int turn = 0; turn < repeats(300); turn++) {
        const bool by_rows = between(0, 1), fortran = between(0, 1);
        const char trans = one_of("NTRC"), order = by_rows ? 'R' : 'C';
        const bool transposes = trans == 'T' || trans == 'C';
        const int m = between(1, turn % 8 ? 20 : 150), n = between(0, 2) ? between(1, turn % 8 ? 20 : 150) : m;
        const CBLAS_LAYOUT layout = by_rows ? CblasRowMajor : CblasColMajor;
        const CBLAS_TRANSPOSE op = trans == 'R' ? CblasConjNoTrans : trans_of(trans);
        const scalar alpha = random_factor();
        trying("%c%c %d x %d", order, trans, m, n), forget_operands(), deny_memory(between(0, 1));
        const operand a = make_operand((operand){m, n, .row_major = by_rows});
        const operand b =
            make_operand((operand){transposes ? n : m, transposes ? m : n, .row_major = by_rows, .ignored = true});
        operand moved = b;
        moved.data = dense((index_t)(a.count + b.count), 1).at, memcpy(moved.data, a.data, a.count * sizeof(scalar));
        if (fortran) {
            FORTRAN(omatcopy)(&order, &trans, &m, &n, &alpha, a.data, &a.leading, b.data, &b.leading);
            FORTRAN(imatcopy)(&order, &trans, &m, &n, &alpha, moved.data, &a.leading, &b.leading);
        } else {
            CBLAS(omatcopy)(layout, op, m, n, NUMBER(alpha), WITH_LEADING(a), WITH_LEADING(b));
            CBLAS(imatcopy)(layout, op, m, n, NUMBER(alpha), moved.data, a.leading, b.leading);
        }
        for (int j = 0; j < b.columns; j++)
            for (int i = 0; i < b.rows; i++) {
                const scalar given =
                    conjugate_if(trans == 'R' || trans == 'C', *(transposes ? slot(&a, j, i) : slot(&a, i, j)));
                expect_near(widened(*slot(&b, i, j)), wide_product(widened(alpha), widened(given)), 1);
                CHECK(*slot(&moved, i, j) == *slot(&b, i, j));
            }
        expect_unchanged(&a), expect_padding_unchanged(&b);
    }
}
