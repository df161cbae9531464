#include <math.h>

#include "cases.h"

typedef enum { AXPY, AXPBY, SCAL, COPY, SWAP, ROT, SCAL_OR_ROTM } elementwise;

static wide combined(const scalar row[2], const operand *x, const operand *y, int i) {
    const wide from_x = row[0] == 0 ? widened(0) : wide_product(widened(row[0]), old_value(x, 'N', i, 0));
    return row[1] == 0 ? from_x : wide_sum(from_x, wide_product(widened(row[1]), old_value(y, 'N', i, 0)));
}

/* Every one of these routines maps (x, y) to h (x, y). */
void elementwise_case(int m, int n, int k) {
    (void)m, (void)k;
    const interface way = start_case();
    const elementwise which = between(AXPY, SCAL_OR_ROTM);
    const scalar alpha = random_factor(), beta = random_factor();
    const real c = (real)uniform(), s = (real)uniform();
    const operand x = make_vector(n, which <= AXPBY && alpha == 0),
                  y = make_vector(n, which == COPY || (which == AXPBY && beta == 0));
    trying("elementwise routine %d, %d, increments %d %d, interface %d", which, n, x.leading, y.leading, way);
    scalar h[2][2] = {{1, 0}, {0, 1}};
    switch (which) {
    case AXPY: call_daxpy(way, n, h[1][0] = alpha, WITH_LEADING(x), WITH_LEADING(y)); break;
    case AXPBY: call_daxpby(way, n, h[1][0] = alpha, WITH_LEADING(x), h[1][1] = beta, WITH_LEADING(y)); break;
    case SCAL: call_dscal(way, n, alpha, WITH_LEADING(y)), h[1][1] = y.leading > 0 ? alpha : 1; break;
    case COPY: call_dcopy(way, n, WITH_LEADING(x), WITH_LEADING(y)), h[1][0] = 1, h[1][1] = 0; break;
    case SWAP:
        call_dswap(way, n, WITH_LEADING(x), WITH_LEADING(y)), h[0][0] = h[1][1] = 0, h[0][1] = h[1][0] = 1;
        break;
    case ROT:
        call_drot(way, n, WITH_LEADING(x), WITH_LEADING(y), c, s), h[0][0] = h[1][1] = c, h[0][1] = s, h[1][0] = -s;
        break;
    case SCAL_OR_ROTM:
#if PARTS == 2
        call_zdscal(way, n, c, WITH_LEADING(y)), h[1][1] = y.leading > 0 ? c : 1;
#else
        call_drotm(way, n, WITH_LEADING(x), WITH_LEADING(y), (real[]){1, c, NAN, NAN, s});
        h[0][0] = c, h[0][1] = 1, h[1][0] = -1, h[1][1] = s;
#endif
    }
    for (int i = 0; i < n; i++) {
        if (which > COPY) expect_near(new_value(&x, 'N', i, 0), combined(h[0], &x, &y, i), 1);
        expect_near(new_value(&y, 'N', i, 0), combined(h[1], &x, &y, i), 1);
    }
    (which > COPY ? expect_padding_unchanged : expect_unchanged)(&x);
    expect_padding_unchanged(&y);
}

static void expect_sum(scalar got, wide wanted) {
    record_bits(&got, sizeof got);
    expect_near(widened(got), wanted, 400);
}

void sum_case(int m, int n, int k) {
    (void)m, (void)k;
    const interface way = start_case();
    const operand x = make_vector(n, false), y = make_vector(n, false);
    trying("sums of %d, increments %d %d, interface %d", n, x.leading, y.leading, way);
    wide plain = widened(0), conjugated = plain, squares = plain, sizes = plain;
    int largest = 0;
    for (int i = 0; i < n; i++) {
        const wide xi = old_value(&x, 'N', i, 0), yi = old_value(&y, 'N', i, 0);
        plain = wide_sum(plain, wide_product(xi, yi)),
        conjugated = wide_sum(conjugated, wide_product(wide_conjugate(xi), yi));
        squares = wide_sum(squares, wide_product(wide_conjugate(xi), xi)),
        sizes = wide_sum(sizes, (wide){xi.size, 0, xi.size});
        if (size_of(*slot(&x, i, 0)) > size_of(*slot(&x, largest, 0))) largest = i;
    }
    expect_sum(call_ddot(way, n, WITH_LEADING(x), WITH_LEADING(y)), plain);
    expect_sum(BY_KIND(call_ddot, call_zdotc)(way, n, WITH_LEADING(x), WITH_LEADING(y)), conjugated);
    expect_sum(call_dnrm2(way, n, WITH_LEADING(x)), widened((real)sqrt((double)squares.re)));
    expect_sum(call_dasum(way, n, WITH_LEADING(x)), x.leading > 0 ? sizes : widened(0));
    CHECK(n == 0 || x.leading < 0 || call_idamax(way, n, WITH_LEADING(x)) == largest + 1);
#ifdef PRECISION_s
    CHECK(fabs(call_dsdot(way, n, WITH_LEADING(x), WITH_LEADING(y)) - plain.re) <= 1e-13 * plain.size);
    expect_sum(call_sdsdot(way, n, 3, WITH_LEADING(x), WITH_LEADING(y)), wide_sum(plain, widened(3)));
#endif
    expect_unchanged(&x), expect_unchanged(&y);
}
