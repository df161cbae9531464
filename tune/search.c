#include "search.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "clock.h"
#include "journal.h"
#include "progress.h"

#define CONFIRMATION_SHARE 0.11
#define SECONDS_FOR_A_PASS 300 /* a longer budget goes round the stages again, from the winners so far */
#define TOLERATED_LOSS 0.02

search start_search(void) {
    search s = {0};
    for (int p = 0; p < PRECISIONS; p++) s.winners[p] = default_variant(p);
    return s;
}

/* nullptr when time has run out. */
static const trial *ask(search *s, const question *asked, double seconds, double deadline) {
    const trial *earlier = recall_trial(asked);
    if (!earlier && now() >= deadline) {
        s->untried++;
        return nullptr;
    }
    if (!(s->trials = reallocarray(s->trials, s->trial_count + 1, sizeof *s->trials))) err(1, "out of memory");
    trial *answer = &s->trials[s->trial_count++];
    *answer = earlier ? *earlier : run_trial(asked, seconds, deadline);
    if (!earlier) journal_trial(answer);
    return answer;
}

static int candidates_for(const search *s, const knob *k, int precision, const model models[PRECISIONS],
                          variant *found) {
    return applies_to(k->timed_on, PRECISION_LETTERS[precision])
               ? turn_knob(k, &s->winners[precision], &models[precision], found)
               : 0;
}

static int count_candidates(const search *s, const stage *current, const model models[PRECISIONS]) {
    variant unused[MOST_SHAPES];
    int count = 0;
    for (int k = 0; k < MOST_KNOBS; k++)
        for (int p = 0; p < PRECISIONS; p++) count += candidates_for(s, &current->knobs[k], p, models, unused);
    return count;
}

static void run_stage(search *s, int number, int pass, double seconds, const model models[PRECISIONS]) {
    const stage *current = &stages[number];
    const double deadline = fmin(now() + seconds, final_deadline());
    const int planned = count_candidates(s, current, models);
    int tried = 0;
    show_heading("%s: %d candidates", current->name, planned);
    for (const knob *k = current->knobs; k < current->knobs + MOST_KNOBS; k++)
        for (int p = 0; p < PRECISIONS; p++) {
            variant candidates[MOST_SHAPES];
            const int count = candidates_for(s, k, p, models, candidates);
            for (int i = 0; i < count; i++, tried++) {
                show_step("  %d: %s, precision %c", tried + 1, setting_names[k->which], PRECISION_LETTERS[p]);
                const question asked = {number, pass, p, k->timed_on, SEARCH_SHAPES, s->winners[p], candidates[i]};
                const double slice = fmin(seconds / planned * 1.5, (deadline - now()) / fmax(1, planned - tried));
                const trial *answer = ask(s, &asked, slice, deadline);
                if (answer && answer->found == FASTER) s->winners[p] = candidates[i];
            }
        }
}

void run_search(search *s, double seconds) {
    model models[PRECISIONS];
    for (int p = 0; p < PRECISIONS; p++)
        if (!read_model(p, &models[p])) errx(1, "the generator failed; see build/tune/log");
    const int passes = (int)fmax(1, floor(sqrt(2 * seconds / SECONDS_FOR_A_PASS + 0.5)));
    for (int pass = 0; pass < passes; pass++)
        for (int number = 0; number < stage_count; number++)
            run_stage(s, number, pass, stages[number].share * seconds / passes, models);
}

/* The winners stay if they are right everywhere, clearly faster somewhere, and give up next to nothing elsewhere. */
static bool confirmed(search *s, int precision, double deadline) {
    bool gained = false;
    double total = 0;
    for (family kind = 0; kind < FAMILIES; kind++) {
        if (!applies_to(kind, PRECISION_LETTERS[precision])) continue;
        show_step("  %s, precision %c", family_name(kind), PRECISION_LETTERS[precision]);
        const question asked = {stage_count,          0, precision, kind, FRESH_SHAPES, default_variant(precision),
                                s->winners[precision]};
        const trial *answer = ask(s, &asked, (deadline - now()) / (FAMILIES - kind + 2), deadline);
        if (!answer || answer->found > SLOWER || (answer->found == SLOWER && answer->gain < -TOLERATED_LOSS))
            return false;
        gained |= answer->found == FASTER;
        total += answer->gain;
    }
    return gained && total > 0;
}

void confirm_winners(search *s, double seconds) {
    show_heading("confirming the winners on fresh shapes");
    const double deadline = fmin(now() + CONFIRMATION_SHARE * seconds, final_deadline());
    for (int p = 0; p < PRECISIONS; p++) {
        const variant standard = default_variant(p);
        if (same_variant(&s->winners[p], &standard)) continue;
        /* Losing a confirmation to the clock would waste the search, so each may overrun its part of the share. */
        const double own = fmin(now() + 1.5 * (deadline - now()) / (PRECISIONS - p), final_deadline());
        s->reverted[p] = !confirmed(s, p, own);
        if (s->reverted[p]) s->winners[p] = standard;
    }
}
