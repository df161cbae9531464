#include <fenv.h>
#include <math.h>
#include <string.h>

#include "attune.h"
#include "cases.h"

static void every_size(test_case *run) {
    for (int n = 0; n <= 2 * TALLEST * WIDTH + 1; n++)
        for (int turn = 0; turn < repeats(3) && !left_out(); turn++) {
            restore_settings(), deny_memory(false);
            run(turn ? between(0, n) : n, n, between(0, 9));
            force_random_settings();
            run(n, turn ? between(0, n) : n, between(0, 9));
        }
}

#define TESTS_FOR(routine)                                                                                             \
    TEST(routine##_every_size) { every_size(routine##_case); }                                                         \
    TEST(routine##_large) {                                                                                            \
        for (int turn = 0; turn < repeats(4); turn++) routine##_case(between(150, 280), between(257, 280), turn);      \
    }

TESTS_FOR(potrf)
TESTS_FOR(getrf)
TESTS_FOR(solve)
TESTS_FOR(inverse)

TEST(getrf_tall_and_wide) {
    for (int turn = 0; turn < repeats(12); turn++) {
        deny_memory(turn % 3 == 0);
        getrf_case(between(1000, 3000), between(1, 40), 0), getrf_case(between(1, 40), between(300, 3000), 0);
    }
}

constexpr int MOST = 150;
static scalar a[MOST * MOST];
static int pivots[MOST];

static void set_diagonal(int n, scalar elsewhere, scalar diagonal) {
    for (int i = 0; i < n * n; i++) a[i] = i % (n + 1) ? elsewhere : diagonal;
}

TEST(potrf_reports_the_first_bad_pivot_and_keeps_what_came_before) {
    for (int turn = 0; turn < repeats(300); turn++) {
        const int n = between(1, MOST), bad = between(0, n - 1);
        if (turn % 2) force_random_settings();
        set_diagonal(n, 0, 4);
        a[n * n - 1] = -1, a[bad * (n + 1)] = (real[]){0, -3, NAN}[turn % 3];
        trying("order %d, column %d", n, bad);
        CHECK(call_dpotrf(FORTRAN_INTERFACE, one_of("LU"), n, a, n) == bad + 1);
        for (int j = 0; j < bad; j++) CHECK(a[j * (n + 1)] == 2);
    }
}

TEST(getrf_notes_the_first_zero_pivot_and_carries_on) {
    for (int turn = 0; turn < repeats(200); turn++) {
        const int n = between(3, MOST), bad = between(0, n - 3);
        if (turn % 2) force_random_settings();
        set_diagonal(n, 0, 4);
        a[bad * (n + 1)] = a[n * n - 1] = 0, a[(n - 1) * n - 1] = 8;
        CHECK(call_dgetrf(FORTRAN_INTERFACE, n, n, a, n, pivots) == bad + 1);
        CHECK(pivots[bad] == bad + 1 && pivots[n - 2] == n && a[(n - 1) * n - 1] == 0.5);
    }
}

TEST(getrf_breaks_ties_at_the_first_row) {
    for (int turn = 0; turn < repeats(200); turn++) {
        const int m = between(3, MOST * MOST / 2), first = between(1, m - 2);
        for (int i = 0; i < m; i++) a[i] = i == first ? -5 : i > first && between(0, 1) ? 5 : 1, a[m + i] = 0;
        CHECK(call_dgetrf(FORTRAN_INTERFACE, m, 2, a, m, pivots) == 2 && pivots[0] == first + 1 && pivots[1] == 2);
    }
}

TEST(getrf_tells_apart_pivots_that_differ_in_the_last_bit) {
    for (int turn = 0; turn < repeats(400); turn++) {
        const int m = between(7, 5 * WIDTH + 7), winner = between(0, m - 1);
        for (int i = 0; i < m; i++) a[i] = i == winner ? REAL_FUNCTION(nextafter)(-1, -2) : between(0, 3) ? 0.5 : 1;
        CHECK(call_dgetrf(FORTRAN_INTERFACE, m, 1, a, m, pivots) == 0 && pivots[0] == winner + 1);
    }
}

TEST(getrf_breaks_a_later_tie_by_the_rows_as_swapped) {
    for (int m = 3; m < 5 * WIDTH; m++) {
        for (int i = 0; i < m; i++) a[i] = i == m - 1, a[m + i] = i < 2;
        CHECK(call_dgetrf(FORTRAN_INTERFACE, m, 2, a, m, pivots) == 0 && pivots[0] == m && pivots[1] == 2);
    }
}

TEST(a_failed_potrf_leaves_the_same_bits_for_any_threads) {
    static scalar given[MOST * MOST], alone[MOST * MOST];
    for (int turn = 0; turn < repeats(40); turn++) {
        const int n = between(2, MOST), bad = between(0, n - 1);
        const char uplo = one_of("LU");
        for (int i = 0; i < n * n; i++) given[i] = i == bad * (n + 1) ? -1 : i % (n + 1) ? random_scalar() : 2 * n;
        restore_settings(), force_random_settings();
        memcpy(a, given, sizeof a), memcpy(alone, given, sizeof a);
        CHECK(call_dpotrf(FORTRAN_INTERFACE, uplo, n, a, n) == bad + 1);
        attune_set_num_threads(1);
        CHECK(call_dpotrf(FORTRAN_INTERFACE, uplo, n, alone, n) == bad + 1);
        for (int i = 0; i < n * n; i++) CHECK(a[i] == alone[i]);
    }
}

TEST(getrf_divides_by_a_tiny_pivot) {
    const real tiny = REAL_MIN / 256;
    memcpy(a, (scalar[]){tiny, 2 * tiny, 1, 0}, 4 * sizeof *a);
    CHECK(call_dgetrf(FORTRAN_INTERFACE, 2, 2, a, 2, pivots) == 0 && pivots[0] == 2 && pivots[1] == 2);
    CHECK(a[0] == 2 * tiny && a[1] == 0.5 && a[2] == 0 && a[3] == 1);
}

TEST(nan_gives_pivots_in_range) {
    for (int n = 1; n < 70; n++) {
        set_diagonal(n, NAN, NAN);
        CHECK(call_dpotrf(FORTRAN_INTERFACE, one_of("LU"), n, a, n) == 1);
        for (int i = 0; n % 2 && i < n * n; i++)
            a[i] = between(0, 3) ? random_scalar() : between(0, 1) ? NAN : INFINITY;
        call_dgetrf(FORTRAN_INTERFACE, n, n, a, n, pivots);
        for (int i = 0; i < n; i++) CHECK(pivots[i] > i && pivots[i] <= n);
    }
}

TEST(factoring_identities_raises_no_exception) {
    for (int n = 1; n < 70; n++) {
        set_diagonal(n, 0, 1);
        feclearexcept(FE_ALL_EXCEPT);
        CHECK(!call_dpotrf(FORTRAN_INTERFACE, one_of("LU"), n, a, n) &&
              !call_dgetrf(FORTRAN_INTERFACE, n, n, a, n, pivots));
        CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) && a[n * n - 1] == 1);
    }
}

TEST(laswp_follows_its_increment) {
    const int swaps[] = {9, 3, 9, 4, 9, 4};
    memcpy(a, (scalar[]){1, 2, 3, 4}, 4 * sizeof *a);
    call_dlaswp(FORTRAN_INTERFACE, 1, a, 4, 2, 3, (int *)swaps, 2);
    CHECK(a[0] == 1 && a[1] == 3 && a[2] == 4 && a[3] == 2);
    call_dlaswp(FORTRAN_INTERFACE, 1, a, 4, 2, 3, (int *)swaps, -2);
    CHECK(a[1] == 2 && a[2] == 3 && a[3] == 4);
}

TEST(inverses_report_a_zero_on_the_diagonal) {
    set_diagonal(20, 0, 1);
    a[12 * 21] = 0;
    CHECK(call_dtrtri(FORTRAN_INTERFACE, 'L', 'N', 20, a, 20) == 13 &&
          call_dpotri(FORTRAN_INTERFACE, 'U', 20, a, 20) == 13);
}

TEST(the_64_bit_twins_take_wide_pivots) {
    const int64_t two = 2, one = 1;
    int64_t wide_pivots[] = {-1, -1}, info = -1;
    scalar b[] = {3, 8};
    memcpy(a, (scalar[]){0, 4, 1, 0}, 4 * sizeof *a);
    FORTRAN(gesv_64)(&two, &one, a, &two, wide_pivots, b, &two, &info);
    CHECK(info == 0 && wide_pivots[0] == 2 && wide_pivots[1] == 2 && b[0] == 2 && b[1] == 3);
}
