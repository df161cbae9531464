#include "regret.h"

#include <math.h>

#include "classes.h"
#include "clock.h"
#include "subject.h"

constexpr int ROUNDS = 5;

static int fastest_plan(subject *s) {
    int best = 0;
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < s->count; i++) {
            if (!round || s->seconds[i] < 1.3 * s->seconds[best]) time_plan(s, i);
            if (s->seconds[i] < s->seconds[best]) best = i;
        }
    return best;
}

static fresh_shape judge_shape(int precision, call shape, int family) {
    const tuning tuned = *live_tuning(precision);
    subject s = open_subject(precision, &shape);
    fresh_shape judged = {shape, family, s.count, 0, 1, 1};
    if (s.count) {
        apply_tuning(precision, default_tuning(precision));
        const plan untuned = planner_of(precision)->choose(s.asked);
        apply_tuning(precision, &tuned);
        const int best = fastest_plan(&s), before = plan_number(&s, untuned), after = plan_number(&s, s.chosen);
        /* The least of many timings is lucky, so the three are timed afresh. */
        s.seconds[best] = s.seconds[before] = s.seconds[after] = INFINITY;
        for (int round = 0; round < ROUNDS && (best != before || best != after); round++)
            for (int i = 0; i < s.count; i++)
                if (i == best || i == before || i == after) time_plan(&s, i);
        const double least = fmin(s.seconds[best], fmin(s.seconds[before], s.seconds[after]));
        if (isfinite(least))
            judged.regret_before = s.seconds[before] / least, judged.regret_after = s.seconds[after] / least;
    }
    double seconds[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 6; turn++) {
        apply_tuning(precision, turn % 2 ? &tuned : default_tuning(precision));
        const double with_planning = time_call(s.ready, 0);
        seconds[turn % 2] = fmin(seconds[turn % 2], with_planning > 2e-3 ? with_planning : time_call(s.ready, 2e-5));
    }
    judged.gain = seconds[0] / seconds[1] - 1;
    close_subject(&s);
    return judged;
}

void measure_regret(fresh_shapes *found, int precision, double deadline) {
    uint64_t seed = 0xf7e5 + precision;
    while (found->count < MOST_FRESH && now() < deadline) {
        int family;
        const call shape = draw_any_call(PRECISION_LETTERS[precision], &seed, &family);
        found->shapes[found->count] = judge_shape(precision, shape, family);
        found->count++;
    }
}
