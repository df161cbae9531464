#include "subject.h"

#include <dlfcn.h>
#include <math.h>

constexpr double SAMPLE_SECONDS = 1e-5;

static explanation first_seen;

static void note_first(const explanation *e) {
    if (first_seen.chosen.way == NO_METHOD) first_seen = *e;
}

subject open_subject(int precision, const call *shape) {
    auto observe = (void (*)(plan_observer *))dlsym(tunable_library(), "attune_observe_plans");
    subject s = {.precision = precision, .ready = prepare_call(tunable_library(), shape, "")};
    expect_progress_within(20);
    first_seen = (explanation){};
    planner_of(precision)->forget();
    observe(note_first), time_call(s.ready, 0), observe(nullptr);
    s.asked = first_seen.asked, s.chosen = first_seen.chosen;
    s.count = s.chosen.way == NO_METHOD ? 0 : planner_of(precision)->list(s.asked, s.plans);
    for (int i = 0; i < s.count; i++) s.seconds[i] = INFINITY;
    return s;
}

void close_subject(subject *s) { free_call(s->ready), planner_of(s->precision)->forget(); }

int plan_number(const subject *s, plan how) {
    int number = 0;
    while (number + 1 < s->count && !same_plan(s->plans[number], how)) number++;
    return number;
}

double modelled_seconds(const subject *s, int number) {
    tally work = {};
    planner_of(s->precision)->count(s->asked, s->plans[number], &work);
    double picoseconds = 0;
    for (int c = 0; c < COSTS; c++) picoseconds += work.of[c] * (double)live_tuning(s->precision)->costs[c];
    return 1e-12 * picoseconds;
}

double time_plan(subject *s, int number) {
    planner_of(s->precision)->force(s->asked, s->plans[number]);
    expect_progress_within(20);
    double seconds = time_call(s->ready, SAMPLE_SECONDS);
    if (s->on_all_cores) use_threads(0), seconds = sqrt(seconds * time_call(s->ready, SAMPLE_SECONDS)), use_threads(1);
    s->seconds[number] = fmin(s->seconds[number], seconds);
    return seconds;
}

bool gives_the_chosen_answer(subject *s, int number) {
    time_plan(s, plan_number(s, s->chosen)), remember_answer(s->ready);
    time_plan(s, number);
    return same_answer(s->ready);
}
