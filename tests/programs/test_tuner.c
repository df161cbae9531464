/* The tuner's and probe's reasoning, on made-up measurements. */
#include <math.h>
#include <stdlib.h>

#include "../../probe/memory.h"
#include "../../tune/classes.h"
#include "../../tune/fit.h"
#include "../../tune/trial.h"
#include "../library/check.h"

static verdict judged(double gain, double scatter, int rounds) {
    double gains[100];
    for (int i = 0; i < rounds; i++) gains[i] = gain + scatter * uniform();
    trial result = {0};
    judge(&result, gains, rounds);
    return result.found;
}

TEST(a_clear_gain_or_loss_is_seen) { CHECK(judged(0.05, 0.01, 8) == FASTER && judged(-0.05, 0.01, 8) == SLOWER); }

TEST(too_few_rounds_decide_nothing) { CHECK(judged(0.5, 0, 3) == NO_DIFFERENT); }

TEST(noise_alone_seldom_wins) {
    int wins = 0;
    for (int turn = 0; turn < 2000; turn++) wins += judged(0, 0.3, between(6, 40)) == FASTER;
    CHECK(wins < 2000 / 50);
}

TEST(one_interrupted_round_does_not_win) {
    trial result = {0};
    judge(&result, (double[]){0.001, -0.002, 3, 0, 0.002, -0.001}, 6);
    CHECK(result.found == NO_DIFFERENT);
}

TEST(cache_levels_are_found_in_a_noisy_curve) {
    memory_curve curve = {0};
    for (size_t bytes = 4096; bytes <= 256 << 20; bytes += ((size_t)1 << ilogb((double)bytes)) / 4) {
        const double latency = bytes <= 32 << 10 ? 1 : bytes <= 1280 << 10 ? 4 : bytes <= 12 << 20 ? 15 : 90;
        const double spike = curve.count % 7 == 3 && bytes < 8 << 20 ? 3 : 1;
        curve.points[curve.count++] =
            (memory_point){.bytes = bytes, .latency_ns = latency * spike * (1 + uniform() / 20)};
    }
    memory_level levels[MOST_LEVELS];
    CHECK(find_levels(&curve, levels) == 4);
    CHECK(levels[0].bytes == 32 << 10 && levels[1].bytes == 1280 << 10 && levels[2].bytes == 12 << 20 &&
          levels[3].bytes == 0);
}

TEST(the_fit_finds_costs_from_noisy_timings_and_keeps_those_it_cannot_see) {
    constexpr int SHAPES = 400;
    constexpr int PLANS = 4;
    constexpr int SEEN = 6;
    static timing timings[SHAPES * PLANS];
    index_t costs[COSTS];
    for (int c = 0; c < COSTS; c++) costs[c] = c % 2 ? 4000 : 250;
    for (int i = 0; i < SHAPES * PLANS; i++) {
        timing *t = &timings[i];
        t->shape = i / PLANS;
        for (int c = 0; c < SEEN; c++)
            t->seconds += 1e-12 * 500 * (c + 1) * (t->work.of[c] = between(0, 1000) * (1 + t->shape));
        t->seconds *= between(0, 30) ? 1 + uniform() / 50 : 3;
    }
    CHECK(fit_costs(timings, SHAPES * PLANS, costs) < 0.05);
    for (int c = 0; c < COSTS; c++)
        CHECK(c < SEEN ? fabs((double)costs[c] / (500 * (c + 1)) - 1) < 0.1 : costs[c] == (c % 2 ? 4000 : 250));
}

TEST(a_class_draws_only_its_own_shapes) {
    for (int family = 0; family < class_family_count; family++) {
        call_class *classes;
        const int count = list_classes(family, 'd', &classes);
        CHECK(count > 0);
        for (uint64_t seed = 1, i = 0; i < (uint64_t)count; i++) {
            const call a = draw_from_class(classes[i], 'd', &seed), b = draw_from_class(classes[i], 'd', &seed);
            const bool band = a.routine[2] == 'b'; /* its order follows from its width */
            const measured_class x = box_around(family, (problem){.sizes = {band ? 1 : a.m, band ? a.k : a.n, a.k}}),
                                 y = box_around(family, (problem){.sizes = {band ? 1 : b.m, band ? b.k : b.n, b.k}});
            for (int d = 0; d < 3; d++) CHECK(x.least[d] == y.least[d] && x.most[d] == y.most[d]);
            CHECK((band ? a.k : a.n) >= x.least[1] && (band ? a.k : a.n) <= x.most[1] && call_flops(&a) > 0);
        }
        free(classes);
    }
}
