/* Every legal plan gives the right answer. */
#include <fenv.h>

#include "cases.h"
#include "plan/planner.h"

static explanation first;

static void note_first(const explanation *e) {
    if (first.chosen.way == NO_METHOD) first = *e;
}

/* Returns a bit for each method that ran. */
static uint32_t under_every_plan(test_case *run, int m, int n, int k, uint64_t seed) {
    first = (explanation){}, attune_plan_observer = note_first;
    own_planner.forget(), use_seed(seed), run(m, n, k);
    attune_plan_observer = nullptr;
    plan plans[MOST_PLANS];
    uint32_t methods = 0;
    const int count = first.chosen.way == NO_METHOD ? 0 : own_planner.list(first.asked, plans);
    CHECK(count < MOST_PLANS);
    for (int i = 0; i < count; i++)
        own_planner.force(first.asked, plans[i]), use_seed(seed), run(m, n, k), methods |= 1U << plans[i].way;
    return methods;
}

static int any_size(int most) { return between(1, (int[]){4, 16, (most + 1) / 2, most}[between(0, 3)]); }

static uint32_t methods_of(test_case *run, int turns, int most_m, int most_n, int most_k) {
    uint32_t methods = 0;
    tuned.block_rows = 24, tuned.block_depth = 32, tuned.stream_depth = 5; /* so that small operands count as far */
    for (int turn = 0; turn < repeats(turns); turn++) {
        use_seed(7919 * turn + 1);
        const int m = any_size(most_m), n = any_size(most_n), k = any_size(most_k);
        force_threads(1 + turn % 3);
        methods |= under_every_plan(run, m, n, k, turn + 1);
    }
    return methods;
}

/* A short run need not meet every method. */
static bool has(uint32_t methods, method from, method to) {
    const uint32_t wanted = (2U << to) - (1U << from);
    return repeats(100) < 100 || (methods & wanted) == wanted;
}

TEST(every_plan_of_a_product) {
    CHECK(has(methods_of(gemm_case, 300, 90, 70, 90) | methods_of(gemm_case, 120, 6, 4, 90), DIRECT, BY_VECTOR));
    methods_of(syrk_case, 80, 90, 90, 70);
}

TEST(every_plan_of_the_rest_of_level_3) {
    CHECK(has(methods_of(trsm_case, 80, 110, 110, 1) | methods_of(trmm_case, 40, 110, 110, 1), STRIPS, HALVES));
    CHECK(has(methods_of(symm_case, 40, 80, 80, 1) | methods_of(syrk_case, 80, 60, 60, 30), FILLED, TWICE));
}

TEST(every_plan_of_a_factorisation) {
    CHECK(has(methods_of(potrf_case, 24, 300, 300, 1) | methods_of(getrf_case, 40, 240, 240, 1), SCALAR_CODE,
              TASK_GRAPH));
}

TEST(every_plan_of_levels_1_and_2) {
    test_case *const cases[] = {gemv_case, symv_case, trsv_case, ger_case, syr_case};
    uint32_t methods = methods_of(sum_case, 8, 1, 9000 * WIDTH, 1) | methods_of(elementwise_case, 8, 1, 9000, 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) methods |= methods_of(cases[i], 60, 200, 200, 60);
    CHECK(has(methods, SWEEP, SQUARES));
}

static problem any_problem(void) {
    problem p = {(operation)between(0, OPERATIONS - 1), between(0, (1 << LAYOUT_BITS) - 1) & ~IS_ODD_ROWS, {}};
    for (int d = 0; d < 3; d++) p.sizes[d] = between(1, 1 << between(0, 22));
    if (p.op != OP_PRODUCT) p.sizes[2] = 1;
    if (p.op == OP_PRODUCT && p.layout & IS_ONE_RUN) p.layout &= ~IS_TRIANGLE;
    return p;
}

TEST(every_class_has_a_plan_whatever_the_record_says) {
    for (int turn = 0; turn < repeats(1500); turn++) {
        const problem p = any_problem();
        const plan wild = {(method)between(1, METHODS - 1), between(0, 4), between(0, 63), between(0, 128)};
        const measured_class everything = {
            p.op, p.layout & MEASURED_LAYOUTS, wild, {1, 1, 1}, {1 << 30, 1 << 30, 1 << 30}};
        tuned.measured = &everything, tuned.measured_count = 1;
        trying("operation %d, layout %x, %d x %d x %d", p.op, p.layout, (int)p.sizes[0], (int)p.sizes[1],
               (int)p.sizes[2]);
        plan plans[MOST_PLANS];
        const plan chosen = own_planner.choose(p);
        bool legal = false, winner_is_legal = false;
        for (int i = own_planner.list(p, plans) - 1; i >= 0; i--)
            legal |= same_plan(plans[i], chosen), winner_is_legal |= plans[i].way == wild.way;
        CHECK(legal && (!winner_is_legal || chosen.way == wild.way));
    }
    tuned.measured = nullptr;
}

TEST(planning_raises_no_flag_and_ignores_the_rounding_mode) {
    for (int turn = 0; turn < repeats(200); turn++) {
        const problem p = any_problem();
        own_planner.forget(), fesetround(FE_UPWARD), feclearexcept(FE_ALL_EXCEPT);
        const plan upward = plan_for(p.op, p.layout, p.sizes[0], p.sizes[1], p.sizes[2]);
        CHECK(!fetestexcept(FE_ALL_EXCEPT) && fegetround() == FE_UPWARD);
        own_planner.forget(), fesetround(FE_TONEAREST);
        CHECK(same_plan(upward, own_planner.choose(p)));
    }
}
