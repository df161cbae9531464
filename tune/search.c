#include "search.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <string.h>

#include "classes.h"
#include "clock.h"
#include "fit.h"
#include "journal.h"
#include "progress.h"

/* Of the search's time; the stages of settings have the rest. */
constexpr double FIRST_FIT_SHARE = 0.03;
constexpr double SECOND_FIT_SHARE = 0.06;
constexpr double CLASS_SHARE = 0.52;
constexpr double REGRET_SHARE = 0.06;

void start_search(search *s) {
    for (int p = 0; p < PRECISIONS; p++) {
        s->winners[p] = default_variant(p), s->plans[p].fit_error = NAN;
        memcpy(s->plans[p].costs, default_tuning(p)->costs, sizeof s->plans[p].costs);
    }
}

static void use_plans(const search *s, int p) {
    use_model(p, s->plans[p].costs, s->plans[p].classes, s->plans[p].count);
}

void use_findings(const search *s, int precision) {
    use_plans(s, precision);
    const tuning loaded = load_variant(precision, &s->winners[precision]);
    apply_tuning(precision, &loaded);
}

/* ---- Settings */

static trial *ask(search *s, const question *asked, double seconds, double deadline) {
    if (now() >= deadline || s->trial_count == MOST_TRIALS) return s->untried++, nullptr;
    s->trials[s->trial_count] = run_trial(asked, seconds, deadline);
    return &s->trials[s->trial_count++];
}

static void try_candidate(search *s, question asked, double seconds, double deadline) {
    const trial *answer = ask(s, &asked, seconds, deadline);
    if (!answer || answer->found != FASTER) return;
    /* Losing a confirmation to the clock would waste the trial, so it may overrun the stage. */
    asked.shapes = FRESH_SHAPES;
    trial *fresh = ask(s, &asked, seconds, final_deadline());
    if (fresh && fresh->found <= NO_DIFFERENT && fresh->gain > answer->gain / 4)
        fresh->kept = true, s->winners[asked.precision] = asked.candidate;
}

static int candidates_for(const search *s, const knob *k, int precision, const model models[PRECISIONS],
                          variant *found) {
    return applies_to(k->timed_on, PRECISION_LETTERS[precision])
               ? turn_knob(k, &s->winners[precision], &models[precision], found)
               : 0;
}

static void run_stage(search *s, int number, double deadline, const model models[PRECISIONS]) {
    const stage *current = &stages[number];
    variant candidates[MOST_SHAPES];
    int planned = 0, tried = 0;
    for (int p = 0; p < PRECISIONS; p++) {
        use_plans(s, p);
        for (int k = 0; k < MOST_KNOBS; k++) planned += candidates_for(s, &current->knobs[k], p, models, candidates);
    }
    show_heading("%s: %d candidates", current->name, planned);
    /* The likeliest candidate of every precision comes before the next of any. */
    for (const knob *k = current->knobs; k < current->knobs + MOST_KNOBS; k++) {
        variant each[PRECISIONS][MOST_SHAPES];
        int counts[PRECISIONS];
        for (int p = 0; p < PRECISIONS; p++) counts[p] = candidates_for(s, k, p, models, each[p]);
        for (int turn = 0; turn < MOST_SHAPES * PRECISIONS; turn++) {
            const int p = turn % PRECISIONS, i = turn / PRECISIONS;
            if (i >= counts[p]) continue;
            show_step("  %d: %s, precision %c", tried + 1, setting_names[k->which], PRECISION_LETTERS[p]);
            const question asked = {number, p, k->timed_on, SEARCH_SHAPES, s->winners[p], each[p][i]};
            try_candidate(s, asked, (deadline - now()) / fmax(1, planned - tried++), deadline);
        }
    }
}

/* ---- Plans. Each of these steps runs in a child process, and keeps what it had found if that fails. */

typedef struct {
    search *s;
    int precision, family;
    double target, deadline;
    plan_findings plans;
    fresh_shapes fresh;
} plan_step;

static void use_step(plan_step *step) {
    use_threads(1), use_findings(step->s, step->precision);
    live_tuning(step->precision)->measured = step->plans.classes;
}

static void fit_step(void *state) {
    plan_step *step = state;
    use_step(step);
    const double error = measure_costs(step->precision, step->s->steps_done + 1, step->target, step->plans.costs);
    if (!isnan(error)) step->plans.fit_error = error;
}

static void class_step(void *state) {
    plan_step *step = state;
    use_step(step), search_classes(&step->plans, step->precision, step->family, step->target, step->deadline);
}

static void regret_step(void *state) {
    plan_step *step = state;
    use_step(step), measure_regret(&step->fresh, step->precision, step->target);
}

/* ---- The order of the steps. Time that one leaves over goes to those after it. */

typedef struct {
    search *s;
    int step;
    double share_left, end;
} schedule;

/* When the next step should end, or 0 if an earlier run has done it. */
static double begin_step(schedule *order, double share) {
    const double part = fmin(1, share / order->share_left);
    order->share_left -= share;
    return order->step++ < order->s->steps_done ? 0 : now() + fmax(0, order->end - now()) * part;
}

static void end_step(schedule *order) { order->s->steps_done = order->step, write_journal(order->s, sizeof *order->s); }

static void run_plan_step(schedule *order, void work(void *), int precision, int family, double share) {
    static plan_step step;
    search *s = order->s;
    const double target = begin_step(order, share);
    if (!target) return;
    /* A family may overrun, to visit every class. */
    const double deadline = fmin(target + (target - now()) / 2 + 0.5, order->end);
    step = (plan_step){s, precision, family, target, deadline, s->plans[precision], s->fresh[precision]};
    run_apart(work, &step, sizeof step);
    s->plans[precision] = step.plans, s->fresh[precision] = step.fresh;
    end_step(order);
}

static void fit_all(schedule *order, double share) {
    show_heading("timing plans, to fit the model's costs");
    for (int p = 0; p < PRECISIONS; p++) run_plan_step(order, fit_step, p, 0, share / PRECISIONS);
}

static void search_all_classes(schedule *order) {
    double weights[MOST_FAMILIES][PRECISIONS], total = 0;
    for (int family = 0; family < class_family_count; family++)
        for (int p = 0; p < PRECISIONS; p++) total += weights[family][p] = family_weight(p, family);
    for (int family = 0; family < class_family_count; family++) {
        show_heading("plans for %s", class_family_name(family));
        for (int p = 0; p < PRECISIONS; p++)
            run_plan_step(order, class_step, p, family, CLASS_SHARE * weights[family][p] / total);
    }
}

static void time_threads(void *found) {
    expect_progress_within(10);
    ((typeof(attune_time_threads) *)dlsym(tunable_library(), "attune_time_threads"))(found);
}

void run_search(search *s, double seconds) {
    model models[PRECISIONS];
    for (int p = 0; p < PRECISIONS; p++)
        if (!read_model(p, &models[p])) errx(1, "the generator failed; see build/tune/log");
    schedule order = {s, 0, FIRST_FIT_SHARE + SECOND_FIT_SHARE + CLASS_SHARE, now() + (1 - REGRET_SHARE) * seconds};
    for (int number = 0; number < stage_count; number++) order.share_left += stages[number].share;

    run_apart(time_threads, &s->threads, sizeof s->threads);
    fit_all(&order, FIRST_FIT_SHARE);
    for (int number = 0; number < stage_count; number++) {
        const double deadline = begin_step(&order, stages[number].share);
        if (deadline) run_stage(s, number, deadline, models), end_step(&order);
    }
    fit_all(&order, SECOND_FIT_SHARE);
    search_all_classes(&order);
    order.share_left = REGRET_SHARE, order.end = now() + REGRET_SHARE * seconds;
    show_heading("judging the result on fresh shapes");
    for (int p = 0; p < PRECISIONS; p++) run_plan_step(&order, regret_step, p, 0, REGRET_SHARE / PRECISIONS);
}
