#include "cases.h"
#include "plan/planner.h"

constexpr int TWO_TILES_HIGH = 2 * TALLEST * WIDTH + 1;
constexpr int TWO_TILES_WIDE = 2 * MOST_COLUMNS + 1;

static void every_size_through_two_tiles(test_case *run) {
    for (int m = 0; m <= TWO_TILES_HIGH; m++)
        for (int n = 0; n <= TWO_TILES_WIDE; n++)
            for (int turn = 0; turn < repeats(2) && !left_out(); turn++) {
                restore_settings(), deny_memory(false);
                run(m, n, between(0, 9));
                force_random_settings();
                run(between(0, 1) ? m : n, between(0, 1) ? n : m / 2, between(0, 2 * WIDTH + 2));
            }
}

static void tiny_shapes_with_few_rows(test_case *run) {
    for (int turn = 0; turn < repeats(1000); turn++) {
        const int few = between(1, WIDTH), any = between(1, TINY);
        force_random_plans();
        run(turn % 2 ? few : any, turn % 2 ? any : few, between(1, TINY));
    }
}

static void forced_blocks(test_case *run) {
    for (int turn = 0; turn < repeats(400); turn++) {
        force_random_settings();
        const int n = between(1, 60);
        run(turn % 4 ? between(1, 100) : n, n, between(1, 50));
    }
}

static void thin_and_large_shapes(test_case *run) {
    for (int turn = 0; turn < repeats(12); turn++) {
        deny_memory(turn % 3 == 0);
        run(between(1, 20), between(1, 20), between(500, 5000));
        run(between(260, 600), between(1, 9), between(1, 12));
        run(between(1, 9), between(260, 400), between(1, 30));
        if (turn % 4 == 1) run(between(100, 280), between(100, 200), between(300, 560));
    }
}

#define TESTS_FOR(routine)                                                                                             \
    TEST(routine##_every_size_through_two_tiles) { every_size_through_two_tiles(routine##_case); }                     \
    TEST(routine##_tiny_shapes_with_few_rows) { tiny_shapes_with_few_rows(routine##_case); }                           \
    TEST(routine##_forced_blocks) { forced_blocks(routine##_case); }                                                   \
    TEST(routine##_thin_and_large_shapes) { thin_and_large_shapes(routine##_case); }

TESTS_FOR(gemm)
TESTS_FOR(syrk)
TESTS_FOR(trsm)
TESTS_FOR(trmm)
TESTS_FOR(symm)

/* tests/test_profiles.py runs this on fixed-shape kernels too. */
TEST(one_tiny_shape_under_every_flag) {
    test_case *const cases[] = {gemm_case, syrk_case, symm_case,  trsm_case, gemv_case,
                                ger_case,  trsv_case, potrf_case, solve_case};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (int turn = 0; turn < repeats(3000); turn++) cases[i](7, 7, 3);
}
