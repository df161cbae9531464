#include "cases.h"

static void every_small_size(test_case *run) {
    for (int m = 0; m <= 3 * WIDTH + 1; m++)
        for (int n = 0; n <= 20; n++)
            for (int turn = 0; turn < repeats(6); turn++)
                run(turn % 2 ? n : m, turn % 2 ? m : n, between(0, 2 * WIDTH + 2));
}

/* Past the blocks in which vectors are copied and triangles are halved. */
static void long_sizes(test_case *run) {
    const int block = (16 << 10) / sizeof(scalar);
    for (int turn = 0; turn < repeats(12); turn++) {
        force_random_settings();
        run(between(50, 300), between(50, 300), between(0, 100));
        if (turn % 3 == 0) run(between(block, block + 99), between(1, 40), between(0, 1) ? 3 : block);
    }
}

#define TESTS_FOR(routine)                                                                                             \
    TEST(routine##_every_small_size) { every_small_size(routine##_case); }                                             \
    TEST(routine##_long_sizes) { long_sizes(routine##_case); }

TESTS_FOR(gemv)
TESTS_FOR(symv)
TESTS_FOR(trmv)
TESTS_FOR(trsv)
TESTS_FOR(ger)
TESTS_FOR(syr)

TEST(very_tall_and_wide_matrices) {
    for (int turn = 0; turn < repeats(24); turn++) {
        const int size[] = {between(8200, 17000), between(1, 11)};
        (turn % 3 ? gemv_case : ger_case)(size[turn % 2], size[1 - turn % 2], between(0, 1) ? 20 : 300);
    }
}

TEST(level1_every_size_and_some_long) {
    for (int turn = 0; turn < repeats(12); turn++) {
        for (int n = 0; n < 20 * WIDTH; n++) elementwise_case(0, n, 0), sum_case(0, n, 0);
        force_random_settings();
        elementwise_case(0, between(1000, 100000), 0), sum_case(0, between(1000, 150000), 0);
    }
}
