/* Tunes for one program's profile, on top of a general tune. Its hottest calls get the best plan for their exact
 * shapes, and the tiny ones a kernel of their own. It writes what `python3 -m gen specialise` adds to the record.
 * usage: specialist PROFILE [BUDGET_SECONDS FINDINGS]; with the profile alone, it only checks that. */
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/logged.h"
#include "clock.h"
#include "plan/steps.h"
#include "record.h"
#include "subject.h"

constexpr int MOST_HOT_CALLS = 64;
constexpr double LEAST_SHARE = 0.002; /* of the time in the library, for a call to be worth tuning */
constexpr double LEAST_GAIN = 0.02;
constexpr double MOST_LOSS = 0.02; /* for the other shapes of its class */

typedef struct {
    logged_call asked;
    double usual_seconds, seconds;
    bool has_plan, has_kernel;
    measured_class box;
} hot_call;

typedef struct {
    hot_call calls[MOST_HOT_CALLS];
    int count, current;
    double seconds; /* for the current call */
} findings;

static int precision_of(const hot_call *h) {
    return (int)(strchr(PRECISION_LETTERS, *h->asked.shape.routine) - PRECISION_LETTERS);
}

/* The plans kept so far come first, as they will in the library. */
static tuning tuning_with(const findings *f, int precision, const measured_class *candidate) {
    tuning t = *default_tuning(precision);
    measured_class *all = calloc(MOST_HOT_CALLS + t.measured_count + 1, sizeof *all), *next = all;
    if (!all) err(1, "out of memory");
    for (const hot_call *h = f->calls; h < f->calls + f->count; h++)
        if (h->has_plan && precision_of(h) == precision) *next++ = h->box;
    if (candidate) *next++ = *candidate;
    for (index_t i = 0; i < t.measured_count; i++) *next++ = t.measured[i];
    t.measured = all, t.measured_count = next - all;
    return t;
}

/* The first tuning's time over the second's. */
static double ratio_between(const tuning *both, int precision, const call *shape, double seconds) {
    prepared_call *ready = prepare_call(tunable_library(), shape, "");
    double best[2] = {INFINITY, INFINITY};
    const double end = now() + seconds;
    for (int turn = 0; turn < 4 || (turn < 40 && now() < end) || turn % 2; turn++)
        apply_tuning(precision, both + turn % 2), expect_progress_within(60),
            best[turn % 2] = fmin(best[turn % 2], time_call(ready, 2e-4));
    free_call(ready);
    return best[0] / best[1];
}

static call at_end_of_class(call shape, index_t end(unsigned)) {
    shape.m = (int)end(step_of(shape.m)), shape.n = (int)end(step_of(shape.n)), shape.k = (int)end(step_of(shape.k));
    return shape;
}

static void find_plan(void *state) {
    findings *f = state;
    hot_call *h = &f->calls[f->current];
    const int precision = precision_of(h);
    static tuning both[2]; /* in use until this process ends */
    both[0] = tuning_with(f, precision, nullptr);
    use_threads(1), apply_tuning(precision, both);
    subject s = open_subject(precision, &h->asked.shape);
    const double end = now() + f->seconds / 2;
    int best = plan_number(&s, s.chosen);
    for (int round = 0; round < 20 && (round == 0 || now() < end); round++)
        for (int i = 0; i < s.count; i++)
            if ((round < 2 || s.seconds[i] < 1.2 * s.seconds[best]) && time_plan(&s, i) < s.seconds[best]) best = i;
    const bool differs = s.count && !same_plan(s.plans[best], s.chosen) && gives_the_chosen_answer(&s, best);
    h->box = (measured_class){s.asked.op, s.asked.layout & MEASURED_LAYOUTS, s.plans[best], {}, {}};
    for (int d = 0; differs && d < 3; d++)
        h->box.least[d] = start_of_step(step_of(s.asked.sizes[d])),
        h->box.most[d] = end_of_step(step_of(s.asked.sizes[d]));
    close_subject(&s);
    if (!differs) return;
    both[1] = tuning_with(f, precision, &h->box);
    const double gain = ratio_between(both, precision, &h->asked.shape, f->seconds / 4);
    const call ends[] = {at_end_of_class(h->asked.shape, start_of_step), at_end_of_class(h->asked.shape, end_of_step)};
    h->has_plan = gain > 1 + LEAST_GAIN && ratio_between(both, precision, ends, f->seconds / 8) > 1 - MOST_LOSS &&
                  ratio_between(both, precision, ends + 1, f->seconds / 8) > 1 - MOST_LOSS;
    if (h->has_plan) h->seconds = h->usual_seconds / gain;
}

static void time_usual(void *state) {
    findings *f = state;
    hot_call *h = &f->calls[f->current];
    use_threads(1), expect_progress_within(60);
    prepared_call *ready = prepare_call(tunable_library(), &h->asked.shape, "");
    if (ready) h->seconds = h->usual_seconds = time_call(ready, 0.01);
}

/* A call that has no kernel takes the usual path in both libraries, and so gains nothing. */
static void try_kernel(void *state) {
    findings *f = state;
    hot_call *h = &f->calls[f->current];
    void *with_kernels = dlopen("build/tune/libfixed.so", RTLD_NOW);
    prepared_call *both[] = {prepare_call(tunable_library(), &h->asked.shape, ""),
                             prepare_call(with_kernels, &h->asked.shape, "")};
    double best[2] = {INFINITY, INFINITY};
    expect_progress_within(10);
    for (int turn = 0; turn < 200; turn++) best[turn % 2] = fmin(best[turn % 2], time_call(both[turn % 2], 2e-4));
    const double seconds = h->usual_seconds * best[1] / best[0];
    if (seconds < h->seconds / (1 + 2 * LEAST_GAIN) && same_outputs(both[0], both[1]))
        h->has_kernel = true, h->seconds = seconds;
}

static bool build_kernels(const findings *f) {
    FILE *list = fopen("build/tune/fixed-calls", "we");
    if (!list) err(1, "cannot write build/tune/fixed-calls");
    for (const hot_call *h = f->calls; h < f->calls + f->count; h++) {
        char text[LONGEST_CALL_TEXT];
        spell_call(&h->asked.shape, text), fprintf(list, "%s\n", text);
    }
    if (fclose(list) != 0) err(1, "cannot write build/tune/fixed-calls");
    return run_shell(0, "$MAKE -s -j\"$(nproc)\" build/tune/libfixed.so") == FINISHED;
}

static void write_findings(const findings *f, const call_list *list, const char *path) {
    json out = open_json(path);
    json_object(&out, nullptr);
    json_number(&out, "run_seconds", list->run_seconds), json_number(&out, "library_seconds", list->library_seconds);
    json_list(&out, "calls");
    for (const hot_call *h = f->calls; h < f->calls + f->count; h++) {
        if (h->usual_seconds == 0) continue;
        json_row(&out, nullptr);
        json_text(&out, "call", h->asked.text), json_integer(&out, "count", h->asked.count);
        json_number(&out, "seconds", h->asked.logged_seconds),
            json_number(&out, "gain", h->usual_seconds / h->seconds - 1);
        json_boolean(&out, "kernel", h->has_kernel);
        if (h->has_plan) write_class(&out, "class", &h->box, h->usual_seconds / h->seconds - 1);
        json_end(&out);
    }
    json_end(&out), json_end(&out), close_json(&out, path);
}

int main(int argc, char **argv) {
    program_invocation_short_name = "attune";
    if (argc != 2 && argc != 4) errx(2, "run this through make tune PROFILE=FILE");
    const call_list list = read_calls(argv[1], true);
    if (list.count == 0) errx(1, "the profile %s has no calls to tune for", argv[1]);
    if (argc == 2) return 0;
    const double deadline = now() + strtod(argv[2], nullptr);
    static findings f;
    for (; f.count < min(list.count, MOST_HOT_CALLS) &&
           list.calls[f.count].logged_seconds >= LEAST_SHARE * list.library_seconds;
         f.count++)
        f.calls[f.count].asked = list.calls[f.count];
    printf("Timing plans and kernels for the %d hottest calls\n", f.count), fflush(stdout);
    const bool built = build_kernels(&f);
    for (f.current = 0; f.current < f.count && (f.current == 0 || now() < deadline); f.current++) {
        const hot_call *h = &f.calls[f.current];
        f.seconds = (deadline - now()) / (f.count - f.current);
        if (run_apart(time_usual, &f, sizeof f) != FINISHED || h->usual_seconds == 0) continue;
        run_apart(find_plan, &f, sizeof f);
        if (built && h->usual_seconds < 2e-5) run_apart(try_kernel, &f, sizeof f);
    }
    write_findings(&f, &list, argv[3]);
    return 0;
}
