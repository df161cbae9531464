/* What only liblapack has. Each factorisation is multiplied out again, and its orthogonal factors are checked. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "attune.h"
#include "band/band.h"
#include "dense.h"
#include "householder/qr.h"
#include "householder/reductions.h"
#include "indefinite/indefinite.h"
#include "spectral/divide.h"
#include "spectral/schur.h"

/* Under the library's own plans and under wild ones, and then again with other threads, to the same bits. */
static void for_sizes(void run(int m, int n), int turns, int most_m, int most_n) {
    for (int turn = 0; turn < repeats(turns); turn++) {
        uint64_t bits[2];
        use_seed(turn), restore_settings();
        const int shrink = 1 << between(0, 3), m = between(1, most_m / shrink), n = between(1, most_n / shrink);
        if (turn % 2) force_random_settings();
        for (int again = 0; again < 2; again++) {
            force_threads(again ? 2 + turn % 6 : 1), deny_memory(false);
            use_seed(1000 + turn), shift_operands(again * turn % 7), forget_operands(), take_recorded_bits();
            run(m, n), bits[again] = take_recorded_bits();
        }
        CHECK(bits[0] == bits[1]);
    }
}

static void qr_case(int m, int n) {
    const orthogonal_form form = between(0, 1) ? QR : LQ;
    const bool pivoted = form == QR && between(0, 2) == 0;
    trying("form %d, %d x %d, pivoted %d", form, m, n, pivoted);
    const operand stored = hard_matrix(form == QR ? m : n, form == QR ? n : m);
    const view a = view_of(&stored), upright = form == QR ? a : transposed(a), given = dense_copy(upright);
    const int steps = (int)min(m, n), columns = between(steps, (int)min(m, 2 * steps));
    scalar tau[steps];
    int order[n];
    memset(order, 0, sizeof order);
    if (!pivoted || geqp3(a, INTEGERS(order), tau) == DECLINED) geqrf(form, a, tau);
    expect_padding_unchanged(&stored);

    const view r = dense_copy(upright), q = dense(m, columns), stored_q = form == QR ? q : dense(columns, m);
    const view permuted = dense_copy(given), own_q = form == QR ? q : transposed(stored_q);
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m; i++) {
            if (j < steps) *element(own_q, i, j) = *element(r, i, j);
            if (i > j) *element(r, i, j) = 0;
            if (order[0]) *element(permuted, i, j) = *element(given, i, order[j] - 1);
        }
        CHECK(j >= steps || imaginary_part(*element(r, j, j)) == 0);
        if (order[0] && j && j < steps)
            CHECK(size_of(*element(r, j, j)) <= size_of(*element(r, j - 1, j - 1)) * (real)1.01 + REAL_MIN);
    }
    form_q(form, stored_q, steps, tau);
    expect_orthonormal(own_q), expect_same(product_of(own_q, rows_from(r, 0, columns)), permuted);

    const view reflected = form == QR ? r : dense_copy(transposed(r));
    apply_q(form, form == QR, false, form == QR ? columns_from(a, 0, steps) : rows_from(a, 0, steps), tau, reflected);
    expect_same(form == QR ? reflected : transposed(reflected), permuted);
}

TEST(qr_and_lq) { for_sizes(qr_case, 60, 150, 150), for_sizes(qr_case, 8, 3000, 24); }

TEST(qr_near_overflow) {
    const real big = (real)0.125 / REAL_MIN * 4;
    scalar a[] = {4 * big, 3 * big, 0, big, 2 * big, big}, tau[2];
    geqrf(QR, column_major(a, 3, 2, 3), tau);
    const double wanted[] = {5, 0, 0, 2, sqrt(2)};
    for (int i = 0; i < 5; i++) CHECK(!wanted[i] || fabs(size_of(a[i] / big) / wanted[i] - 1) < 4 * EPSILON);
}

static void tridiagonal_case(int n, int) {
    const part stored = between(0, 1) ? LOWER : UPPER;
    trying("tridiagonal %d, part %d", n, stored);
    const operand whole = hard_matrix(n, n);
    const view a = view_of(&whole), given = symmetric_copy(a, stored, true), t = dense(n, n);
    real d[n], e[n];
    scalar tau[n];
    CHECK(tridiagonalize(stored, a, d, e, tau) == 0);
    expect_padding_unchanged(&whole);
    for (int j = 0; j < n; j++) *element(t, j, j) = d[j];
    for (int j = 0; j + 1 < n; j++) *element(t, j + 1, j) = *element(t, j, j + 1) = e[j];
    const int shift = stored == LOWER;
    const view v = block(a, shift, !shift, n - 1, n - 1);
    apply_q(shift ? QR : QL, true, false, v, tau, rows_from(t, shift, n - 1));
    apply_q(shift ? QR : QL, false, true, v, tau, columns_from(t, shift, n - 1));
    expect_same(t, given);
}

static void bidiagonal_case(int m, int n) {
    trying("bidiagonal %d x %d", m, n);
    const operand whole = hard_matrix(m, n);
    const view a = view_of(&whole), given = dense_copy(a), b = dense(m, n);
    const int steps = (int)min(m, n), wide = m < n;
    real d[steps], e[steps];
    scalar left[steps], right[steps];
    CHECK(bidiagonalize(a, d, e, left, right) == 0);
    expect_padding_unchanged(&whole);
    for (int j = 0; j < steps; j++) *element(b, j, j) = d[j];
    for (int j = 0; j + 1 < steps; j++) *element(b, j + wide, j + !wide) = e[j];
    apply_q(QR, true, false, block(a, wide, 0, m - wide, steps - wide), left, rows_from(b, wide, m));
    apply_q(LQ, false, false, block(a, 0, !wide, steps - !wide, n - !wide), right, columns_from(b, !wide, n));
    expect_same(b, given);
}

static void hessenberg_case(int n, int) {
    trying("Hessenberg %d", ++n);
    const operand whole = hard_matrix(n, n);
    const view a = view_of(&whole), given = dense_copy(a), v = block(a, 1, 0, n - 1, n - 1);
    scalar tau[n];
    CHECK(reduce_to_hessenberg(a, (span){0, n}, tau) == 0);
    expect_padding_unchanged(&whole);
    const view h = dense_copy(a);
    for (int j = 0; j < n; j++)
        for (int i = j + 2; i < n; i++) *element(h, i, j) = 0;
    apply_q(QR, true, false, v, tau, rows_from(h, 1, n)), apply_q(QR, false, true, v, tau, columns_from(h, 1, n));
    expect_same(h, given);
}

TEST(two_sided_reductions) {
    for_sizes(tridiagonal_case, 30, 110, 8), for_sizes(bidiagonal_case, 30, 110, 110),
        for_sizes(hessenberg_case, 12, 100, 8);
}

/* Plain; graded; Wilkinson's, glued; nearly constant; and with zeros. Then scaled towards an end of the range. */
static void draw_diagonals(int n, real *d, real *e) {
    const int kind = between(0, 4), period = between(3, 21);
    const real scale = (real[]){1, 1, REAL_MIN / EPSILON * 4096, EPSILON / REAL_MIN}[between(0, 3)];
    const real glue = (real)pow(EPSILON, between(0, 8) / 6.0);
    for (int i = 0; i < n; i++) {
        const real grade = kind == 1 ? (real)pow(EPSILON, 1.5 * i / n) : 1;
        d[i] = kind == 2   ? (real)abs(i % period - period / 2)
               : kind == 3 ? 1 + glue * (real)uniform()
                           : (real)uniform();
        e[i] = kind == 2 ? ((i + 1) % period ? 1 : glue) : (kind == 3 ? glue : 1) * (real)uniform();
        d[i] *= scale * grade * (real)(kind != 4 || between(0, 4)),
            e[i] *= scale * grade * (real)(kind != 4 || between(0, 6));
    }
}

#if PARTS == 1
static void spectrum_case(int n, int) {
    const bool singular = between(0, 1);
    trying("order %d, singular %d", n, singular);
    real d[n], e[n], values[n], beside[n];
    draw_diagonals(n, d, e);
    const view given = dense(n, n), scaled_u = dense(n, n);
    for (int j = 0; j < n; j++) *element(given, j, j) = d[j];
    for (int j = 0; j + 1 < n; j++) *element(given, j, j + 1) = e[j], *element(given, j + 1, j) = singular ? 0 : e[j];
    memcpy(values, d, sizeof d), memcpy(beside, e, sizeof e);
    const operand left = make_operand((operand){n, n, .ignored = true}),
                  right = make_operand((operand){n, n, .ignored = true});
    const view v = view_of(&right), u = singular ? view_of(&left) : v;
    const index_t info =
        singular ? bidiagonal_spectrum(n, d, e, (real_vectors){u.at, u.across}, (real_vectors){v.at, v.across})
                 : tridiagonal_spectrum(n, d, e, (real_vectors){v.at, v.across});
    if (info == DECLINED && n <= 25) return;
    CHECK(info == 0);
    expect_padding_unchanged(&left), expect_padding_unchanged(&right);
    for (int j = 0; j < n; j++) {
        CHECK(j == 0 || (singular ? d[j] <= d[j - 1] && d[j] >= 0 : d[j] >= d[j - 1]));
        for (int i = 0; i < n; i++) *element(scaled_u, i, j) = *element(u, i, j) * d[j];
    }
    expect_orthonormal(u), expect_orthonormal(v), expect_same(product_of(scaled_u, transposed(v)), given);
    const index_t alone = singular ? bidiagonal_spectrum(n, values, beside, (real_vectors){}, (real_vectors){})
                                   : tridiagonal_spectrum(n, values, beside, (real_vectors){});
    if (alone != DECLINED) CHECK(alone == 0), expect_same(column_major(values, n, 1, n), column_major(d, n, 1, n));
}

TEST(values_that_agree_to_rounding_converge) {
    for (int turn = 0; turn < repeats(60000); turn++) {
        const int n = between(2, 12), roundings = 1 << between(0, 4);
        const real size = (real)(2 + uniform());
        real d[12], e[12];
        for (int i = 0; i < n; i++)
            d[i] = size * (1 + (real)between(-2, 2) * EPSILON) * (between(0, 1) ? 1 : -1),
            e[i] = (real)(uniform() * roundings) * EPSILON;
        trying("turn %d", turn);
        CHECK((turn % 2 ? bidiagonal_spectrum(n, d, e, (real_vectors){}, (real_vectors){})
                        : tridiagonal_spectrum(n, d, e, (real_vectors){})) == 0);
        for (int i = 0; i < n; i++) CHECK(absolute(absolute(d[i]) - size) < 64 * EPSILON * size);
    }
}

TEST(divide_and_conquer) { for_sizes(spectrum_case, 240, 140, 8); }
#endif

TEST(rotations_in_either_direction_from_either_side) {
    for (int turn = 0; turn < repeats(60); turn++) {
        forget_operands(), force_threads(1 + turn % 3);
        const operand whole = make_operand((operand){between(1, 150), between(1, 150), .form = GENERAL});
        const view a = turn % 2 ? view_of(&whole) : transposed(view_of(&whole)), wanted = dense_copy(a);
        const bool backward = between(0, 1);
        real c[a.columns], s[a.columns];
        draw_diagonals((int)a.columns, c, s);
        for (index_t step = 0; step + 1 < a.columns; step++) {
            const index_t j = backward ? a.columns - 2 - step : step;
            const rotation g = rotation_for(c[j], s[j]);
            c[j] = g.c, s[j] = g.s;
            for (scalar *x = element(wanted, 0, j), *y = x + a.rows, *end = y; x < end; x++, y++) {
                const scalar held = *x;
                *x = g.c * held + g.s * *y, *y = g.c * *y - g.s * held;
            }
        }
        rotate_neighbours(a, c, s, backward);
        expect_padding_unchanged(&whole), expect_same(a, wanted);
    }
}

static void band_case(int n, int width) {
    const bool definite = between(0, 1), upper = definite && between(0, 1);
    const int below = between(0, width), above = definite ? below : between(0, width);
    const int stored_above = definite ? upper * below : below + above, rows = stored_above + 1 + !upper * below;
    const real scale = definite || between(0, 3) ? 1 : REAL_MIN / 4;
    trying("band of order %d, %d below, %d above, definite %d, upper %d", n, below, above, definite, upper);
    const operand band = make_operand((operand){rows, n, .ignored = true});
    const view a = band_view(band.data, n, n, band.leading, stored_above), given = dense(n, n), factor = dense(n, n);
    const view lower = upper ? transposed(a) : a;
    for (int j = 0; j < n; j++)
        for (index_t i = definite ? j : max(0, j - above); i <= min(n - 1, j + below); i++) {
            const bool strong = i == j && (definite || scale != 1);
            *element(lower, i, j) = *element(given, i, j) = scale * (strong ? (real)(4 * width + 1) : random_scalar());
        }
    if (definite) {
        CHECK(factor_band_cholesky(lower, below) == 0);
        for (int j = 0; j < n; j++)
            for (int i = j; i <= min(n - 1, j + below); i++) *element(factor, i, j) = *element(lower, i, j);
        expect_same(product_of(factor, adjoint(factor)), symmetric_copy(given, LOWER, true));
    } else {
        int pivots[max(n, 1)];
        CHECK(factor_band_lu(a, below, above, INTEGERS(pivots)) == 0);
        for (int j = n - 1; j >= 0; j--)
            for (int c = j; c < n; c++) {
                if (c <= j + below + above) *element(factor, j, c) = *element(a, j, c);
                for (int i = j + 1; i <= min(n - 1, j + below); i++)
                    *element(factor, i, c) += scalar_product(*element(a, i, j), *element(factor, j, c));
                swap_scalars(element(factor, j, c), element(factor, pivots[j] - 1, c));
            }
        expect_same(factor, given);
        const view ones = dense(n, 1);
        fill(ones, WHOLE, 1, 1);
        const view b = product_of(given, ones);
        solve_band_lu(a, below, above, INTEGERS(pivots), b);
        if (scale != 1) expect_same(b, ones);
    }
    expect_padding_unchanged(&band);
}

TEST(band_factorisations) { for_sizes(band_case, 80, 200, 70); }

static void indefinite_case(int n, int) {
    const bool hermitian = between(0, 1), lower = between(0, 1);
    trying("indefinite %d, Hermitian %d, lower %d", n, hermitian, lower);
    const operand stored =
        make_operand((operand){n, n, hermitian && PARTS == 2 ? HERMITIAN : SYMMETRIC, .uplo = lower ? 'L' : 'U'});
    const view a = view_of(&stored), given = symmetric_copy(a, lower ? LOWER : UPPER, hermitian), x = dense(n, n);
    int pivots[n];
    CHECK(factor_indefinite(lower ? LOWER : UPPER, hermitian, a, INTEGERS(pivots)) == 0);
    expect_padding_unchanged(&stored);
    copy_part(given, WHOLE, x), solve_indefinite(lower ? LOWER : UPPER, hermitian, a, INTEGERS(pivots), x);
    expect_same(product_of(given, x), given);
}

TEST(indefinite_factorisation) { for_sizes(indefinite_case, 40, 120, 8); }

static void bulge_case(int n, int) {
    trying("a sweep of order %d", n += 2);
    const operand whole = make_operand((operand){n, n, .form = GENERAL}),
                  vectors = make_operand((operand){n, n, .ignored = true});
    const view h = view_of(&whole), z = view_of(&vectors);
    for (int j = 0; j + 2 < n; j++) fill(block(h, j + 2, j, n - j - 2, 1), WHOLE, 0, 0);
    const view given = dense_copy(h);
    fill(z, WHOLE, 0, 1);
    chase_bulge(&(schur_problem){h, z, {0, n}}, (span){0, n}, (scalar[]){random_scalar(), random_scalar(), 1});
    expect_padding_unchanged(&whole), expect_padding_unchanged(&vectors);
    for (int j = 0; j + 2 < n; j++) CHECK(largest_part(block(h, j + 2, j, n - j - 2, 1), WHOLE) == 0);
    expect_orthonormal(z), expect_same(product_of(product_of(z, h), adjoint(z)), given);
}

TEST(a_sweep_keeps_the_hessenberg_form_and_is_a_similarity) { for_sizes(bulge_case, 24, 110, 8); }
