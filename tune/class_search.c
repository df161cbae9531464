#include "class_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "classes.h"
#include "clock.h"
#include "subject.h"

constexpr int MOST_CANDIDATES = 8;
constexpr int MOST_SHAPES_OF_A_CLASS = 8;
constexpr double LEAST_GAIN = 0.015;

typedef struct {
    plan_findings *found;
    int precision;
    call_class sought;
    uint64_t seed;
    measured_class box;
    int count, shapes, rounds;
    plan candidates[MOST_CANDIDATES];
    double gains[MOST_CANDIDATES]; /* over the model's choice: the sum of the logarithms */
} contest;

static subject next_subject(contest *c) {
    const call drawn = draw_from_class(c->sought, PRECISION_LETTERS[c->precision], &c->seed);
    subject s = open_subject(c->precision, &drawn);
    s.on_all_cores = (s.asked.op == OP_CHOLESKY || s.asked.op == OP_LU) && call_flops(&drawn) > 1e7;
    return s;
}

/* Which of its plans the library would take for the subject, if the class had this winner. */
static int plan_under(contest *c, const subject *s, plan winner) {
    tuning *live = live_tuning(c->precision);
    c->box.winner = winner, c->found->classes[c->found->count] = c->box;
    live->measured_count++;
    const plan taken = planner_of(c->precision)->choose(s->asked);
    live->measured_count--;
    return plan_number(s, taken);
}

/* The plans that the model cannot tell from its best. It is less sure between methods than within one. With time for
 * only a few calls, it is trusted further. */
static void pick_candidates(contest *c, const subject *s, double seconds) {
    double times[MOST_PLANS], best = INFINITY;
    bool method_seen[METHODS] = {};
    for (int i = 0; i < s->count; i++) {
        times[i] = s->plans[i].way == ROWS_APART ? INFINITY : modelled_seconds(s, i);
        best = fmin(best, times[i]);
    }
    const double calls = seconds / (1.5 * best + 2e-5), doubt = fmin(0.3, 0.03 + calls / 150);
    const int most = (int)fmax(2, fmin(MOST_CANDIDATES, calls / 5));
    c->rounds = calls < 30 ? 1 : 2;
    for (int taken = 0; taken < s->count && c->count < most; taken++) {
        int next = 0;
        for (int i = 1; i < s->count; i++) next = times[i] < times[next] ? i : next;
        const method way = s->plans[next].way;
        if (method_seen[way] ? times[next] < (1 + doubt) * best && c->count < MOST_CANDIDATES - 2
                             : times[next] < (1 + 3 * doubt) * best)
            c->candidates[c->count++] = s->plans[next];
        method_seen[way] = true, times[next] = INFINITY;
    }
}

static void time_candidates(contest *c, subject *s, int rounds) {
    const int usual = plan_number(s, s->chosen);
    int numbers[MOST_CANDIDATES];
    bool timed[MOST_PLANS] = {}, differs = false;
    for (int i = 0; i < c->count; i++)
        timed[numbers[i] = plan_under(c, s, c->candidates[i])] = true, differs |= numbers[i] != usual;
    c->shapes++;
    if (!differs) return;
    timed[usual] = true;
    for (int round = 0; round < rounds; round++)
        for (int turn = 0; turn < s->count; turn++) {
            const int i = round % 2 ? s->count - 1 - turn : turn;
            if (timed[i] && !(round && s->seconds[i] > 1.5 * s->seconds[usual])) time_plan(s, i);
        }
    for (int i = 0; i < c->count; i++) c->gains[i] += log(s->seconds[usual] / s->seconds[numbers[i]]);
}

static void drop_candidates(contest *c, double behind) {
    double best = 0;
    int kept = 0;
    for (int i = 0; i < c->count; i++) best = fmax(best, c->gains[i]);
    for (int i = 0; i < c->count; i++)
        if (c->gains[i] >= best - behind) c->candidates[kept] = c->candidates[i], c->gains[kept++] = c->gains[i];
    c->count = kept;
}

/* On at least two shapes, and on more while there is time. */
static class_outcome confirm(contest *c, double deadline) {
    *c->gains = c->shapes = 0, c->count = 1;
    for (bool checked = false;
         c->shapes < MOST_SHAPES_OF_A_CLASS && (c->shapes < 2 || now() < deadline) && *c->gains > -0.15;) {
        subject s = next_subject(c);
        const int number = s.count ? plan_under(c, &s, *c->candidates) : 0;
        const bool checks = !checked && s.count && !same_plan(s.plans[number], s.chosen);
        const bool right = !checks || gives_the_chosen_answer(&s, number);
        if (right && s.count) time_candidates(c, &s, c->rounds + 1 - checks);
        c->shapes += !s.count, checked |= checks;
        close_subject(&s);
        if (!right) return FAILED_CLASS;
    }
    if (*c->gains < LEAST_GAIN * c->shapes) return THROWN_AWAY;
    c->box.winner = *c->candidates;
    c->found->gains[c->found->count] = expm1(*c->gains / c->shapes);
    c->found->classes[c->found->count++] = c->box;
    live_tuning(c->precision)->measured_count++;
    return KEPT;
}

static class_outcome search_class(contest *c, double seconds) {
    const double start = now();
    do {
        subject s = next_subject(c);
        const bool first = c->shapes == 0;
        if (first && s.count) c->box = box_around(c->sought.family, s.asked), pick_candidates(c, &s, seconds);
        const bool sure = first && c->count < 2;
        if (!sure && s.count) time_candidates(c, &s, c->rounds);
        close_subject(&s);
        if (sure || !s.count) return MODEL_SURE;
        drop_candidates(c, 0.25);
    } while (c->count && c->shapes < MOST_SHAPES_OF_A_CLASS && now() < start + 0.6 * seconds);
    drop_candidates(c, 0);
    return c->count == 0 || *c->gains < LEAST_GAIN * (c->shapes + 1) ? MODEL_UPHELD : confirm(c, start + seconds);
}

/* A class's least time is that of a few calls; the rest of the time is shared more evenly. A factorisation has
 * few classes, and plans that differ more than the model can see. */
static double class_weight(call_class sought, int precision) {
    const call typical = draw_from_class(sought, PRECISION_LETTERS[precision], &(uint64_t){1});
    const double elements = (double)typical.m * typical.n + (double)typical.k * (typical.m + typical.n);
    const double work = (call_flops(&typical) + 40 * fmin(elements, call_flops(&typical))) / (precision % 2 ? 2 : 1);
    return (1e6 + 2e3 * sqrt(work) + work) * (strstr(typical.routine, "trf") ? 3 : 1);
}

double family_weight(int precision, int family) {
    call_class *classes;
    double weight = 0;
    for (int i = list_classes(family, PRECISION_LETTERS[precision], &classes) - 1; i >= 0; i--)
        weight += class_weight(classes[i], precision);
    free(classes);
    return weight;
}

void search_classes(plan_findings *found, int precision, int family, double target, double deadline) {
    call_class *classes;
    const int count = list_classes(family, PRECISION_LETTERS[precision], &classes);
    double weight_left = family_weight(precision, family);
    int *outcomes = found->outcomes[family];
    outcomes[NOT_VISITED] = count;
    for (int i = 0; i < count && now() < deadline && found->count + 1 < MOST_MEASURED; i++) {
        const double weight = class_weight(classes[i], precision);
        contest c = {.found = found, .precision = precision, .sought = classes[i], .seed = 1000003ULL * family + i};
        outcomes[NOT_VISITED]--, outcomes[FAILED_CLASS]++; /* as it will stay, if the library crashes or hangs */
        const class_outcome outcome = search_class(&c, (target - now()) * weight / weight_left);
        outcomes[FAILED_CLASS]--, outcomes[outcome]++, weight_left -= weight;
    }
    free(classes);
}
