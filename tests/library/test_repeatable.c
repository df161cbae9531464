/* The same call gives the same bits, whatever the threads, alignment, packing or memory. */
#include <fenv.h>
#include <string.h>

#include "attune.h"
#include "cases.h"
#include "plan/planner.h"
#include "runtime/machine.h"

static uint64_t bits_of(test_case *run, const int size[3], uint64_t seed, int shift) {
    use_seed(seed), shift_operands(shift), take_recorded_bits();
    run(size[0], size[1], size[2]);
    return take_recorded_bits();
}

static void repeats_exactly(test_case *run, int most_m, int most_n, int most_k) {
    for (int turn = 0; turn < repeats(24); turn++) {
        use_seed(turn);
        const int size[] = {between(1, most_m), between(1, most_n), between(1, most_k)};
        restore_settings();
        if (turn % 3) force_random_settings();
        attune_set_num_threads(1), deny_memory(false);
        const uint64_t alone = bits_of(run, size, 1000 + turn, 0);
        force_random_data_movement();
        CHECK(bits_of(run, size, 1000 + turn, between(0, 15)) == alone);
    }
}

TEST(level3_repeats_exactly) {
    test_case *const cases[] = {gemm_case, symm_case, syrk_case, trsm_case, trmm_case};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) repeats_exactly(cases[i], 130, 130, 60);
    repeats_exactly(gemm_case, 8, 500, 100), repeats_exactly(trsm_case, 6, 300, 1);
}

TEST(factorisations_repeat_exactly) {
    repeats_exactly(potrf_case, 200, 200, 1), repeats_exactly(getrf_case, 200, 200, 1);
    repeats_exactly(getrf_case, 1500, 40, 1), repeats_exactly(solve_case, 100, 100, 9);
}

/* Its matrices are the size of the caches that the settings describe. */
static void repeats_on_any_machine(test_case *run, problem p, plan how, const int size[3]) {
    tuned.block_rows = WIDTH, tuned.block_depth = 20, attune_machine.cores = 16;
    tuned.measured = &(measured_class){p.op, p.layout, how, {1, 1, 1}, {1000, 1000, 1000}}, tuned.measured_count = 1;
    for (int seed = 0; seed < repeats(3); seed++) {
        own_planner.forget(), force_threads(1), deny_memory(false);
        const uint64_t alone = bits_of(run, size, seed, 0);
        for (int turn = 0; turn < 5; turn++) {
            use_seed(10 * seed + turn), force_random_data_movement(), tuned.block_columns = 64;
            force_threads((int[]){2, 3, 7, 16, 64}[turn]);
            CHECK(bits_of(run, size, seed, 0) == alone);
        }
    }
    restore_settings();
}

TEST(task_graphs_repeat_exactly_on_any_machine) {
    repeats_on_any_machine(getrf_case, (problem){.op = OP_LU}, (plan){TASK_GRAPH, 0, WIDE, 6}, (int[]){430, 200, 1});
    repeats_on_any_machine(potrf_case, (problem){.op = OP_CHOLESKY}, (plan){TASK_GRAPH, 0, 0, 6}, (int[]){210, 210, 1});
    const plan packing = {BLOCKED, tuned.tile_vectors, PACK_A | PACK_B, 0};
    repeats_on_any_machine(gemm_case, (problem){.op = OP_PRODUCT}, packing, (int[]){270, 200, 45});
    repeats_on_any_machine(syrk_case, (problem){OP_PRODUCT, IS_TRIANGLE | IS_B_BY_ROWS, {}}, packing,
                           (int[]){270, 270, 45});
}

TEST(long_inverses_repeat_exactly_with_any_workspace) {
    constexpr int N = 300;
    static scalar factors[N * N], first[N * N], again[N * N], work[N * N];
    int pivots[N];
    for (int i = 0; i < N * N; i++) factors[i] = (real)uniform();
    CHECK(!call_dgetrf(FORTRAN_INTERFACE, N, N, factors, N, pivots));
    memcpy(first, factors, sizeof first);
    CHECK(!call_dgetri(FORTRAN_INTERFACE, N, first, N, pivots, work, N * N));
    for (int turn = 0; turn < 6; turn++) {
        memcpy(again, factors, sizeof again), deny_memory(turn % 2), attune_set_num_threads(1 + turn % 3);
        CHECK(!call_dgetri(FORTRAN_INTERFACE, N, again, N, pivots, work, (int[]){N, 7 * N, 258 * N}[turn / 2]));
        CHECK(memcmp((void *)first, (void *)again, sizeof first) == 0);
    }
}

TEST(long_depth_repeats_exactly) { repeats_exactly(gemm_case, 24, 24, 6000), repeats_exactly(syrk_case, 24, 24, 6000); }

TEST(level2_repeats_exactly) {
    test_case *const cases[] = {gemv_case, symv_case, trmv_case, trsv_case, ger_case, syr_case};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        repeats_exactly(cases[i], i == 1 ? 100 * WIDTH : 300, 300, 200);
    repeats_exactly(gemv_case, 30000, 12, 40);
}

TEST(level1_repeats_exactly) {
    repeats_exactly(elementwise_case, 1, 9000, 1);
    repeats_exactly(sum_case, 1, 900, 1), repeats_exactly(sum_case, 1, 10000 * WIDTH, 1);
}

TEST(trials_of_more_and_fewer_threads_keep_the_bits) {
    test_case *const cases[] = {gemm_case, trsm_case, gemv_case, ger_case};
    const int size[] = {70, 70, 20};
    attune_set_num_threads(4);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (index_t grains = 1; grains <= 5; grains += 4) {
            tuned.thread_traffic = size[0] * size[1] / WIDTH / grains, tuned.thread_work = 30 * tuned.thread_traffic;
            const uint64_t first = bits_of(cases[i], size, 5, 0);
            for (int call = 0; call < 32; call++) CHECK(bits_of(cases[i], size, 5, 0) == first);
        }
}

TEST(workers_round_as_the_caller_does_and_report_exceptions) {
    const int size[] = {90, 90, 40};
    force_threads(4);
    const uint64_t nearest = bits_of(syrk_case, size, 3, 0);
    fesetround(FE_UPWARD);
    const uint64_t upward = bits_of(syrk_case, size, 3, 0);
    attune_set_num_threads(1);
    CHECK(upward == bits_of(syrk_case, size, 3, 0) && upward != nearest);

    static scalar x[50000];
    x[49999] = 1 / REAL_MIN;
    force_threads(2), feclearexcept(FE_ALL_EXCEPT);
    call_dscal(FORTRAN_INTERFACE, 50000, 1000, x, 1);
    CHECK(fetestexcept(FE_OVERFLOW));
}
