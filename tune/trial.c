#include "trial.h"

#include <math.h>

#include "clock.h"

constexpr int LEAST_ROUNDS = 6;
constexpr int MOST_ROUNDS = 1000;
#define SAMPLE_SECONDS 1e-4
#define SHORT_CALL_SECONDS 3e-3
#define BUSY_SHARE 0.85

typedef struct {
    trial result;
    double seconds, deadline;
    int count;
    prepared_call *calls[MOST_CALLS];
    double usual_seconds[MOST_CALLS];
    tuning sides[2]; /* the incumbent, then the candidate */
} match;

static double time_with(match *m, const tuning *side, int which, double seconds) {
    apply_tuning(m->result.asked.precision, side);
    expect_progress_within(m->usual_seconds[which] ? 2 + 20 * m->usual_seconds[which] : 0);
    return time_call(m->calls[which], seconds);
}

/* The default settings, which make check tests against an oracle, give the right answers. */
static bool answers_agree(match *m) {
    const question *asked = &m->result.asked;
    const variant standard = default_variant(asked->precision);
    const tuning trusted = load_variant(asked->precision, &standard);
    const workload work = draw_workload(asked->kind, PRECISION_LETTERS[asked->precision], asked->shapes);
    m->count = work.count;
    for (int i = 0; i < work.count; i++) {
        expect_progress_within(0);
        m->calls[i] = prepare_call(tunable_library(), &work.calls[i], "");
        m->usual_seconds[i] = time_with(m, &trusted, i, 0);
        remember_answer(m->calls[i]);
        time_with(m, &m->sides[1], i, 0);
        if (!same_answer(m->calls[i])) return false;
    }
    return true;
}

static void play(void *state) {
    match *m = state;
    trial *result = &m->result;
    const double start = now(), start_cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    expect_progress_within(5);
    use_threads(is_threaded(result->asked.kind) ? 0 : 1);
    m->sides[0] = load_variant(result->asked.precision, &result->asked.incumbent);
    m->sides[1] = load_variant(result->asked.precision, &result->asked.candidate);
    if (!answers_agree(m)) {
        result->found = WRONG;
        return;
    }
    double gains[MOST_ROUNDS], best[2] = {INFINITY, INFINITY};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double logs[2] = {0, 0};
        for (int i = 0; i < m->count; i++) {
            /* Whoever goes second finds warmer caches, so warm them for a short call, and take turns to go first. */
            if (m->usual_seconds[i] < SHORT_CALL_SECONDS) time_with(m, &m->sides[0], i, SAMPLE_SECONDS);
            for (int turn = 0; turn < 2; turn++) {
                const int side = (round + i + turn) % 2;
                logs[side] += log(time_with(m, &m->sides[side], i, SAMPLE_SECONDS)) / m->count;
            }
        }
        gains[round] = logs[0] - logs[1];
        best[0] = fmin(best[0], logs[0]), best[1] = fmin(best[1], logs[1]);
        judge(result, gains, round + 1);
        const bool hopeless = result->gain + result->noise / 2 < 0 && result->asked.shapes == SEARCH_SHAPES;
        const bool far_behind = round == 1 && fmax(gains[0], gains[1]) < -0.03;
        const bool enough = round + 1 >= LEAST_ROUNDS && round % 2 && (hopeless || now() > start + m->seconds);
        if (far_behind) result->found = SLOWER;
        if (enough || far_behind || now() > m->deadline) break;
    }
    result->incumbent_seconds = exp(best[0]), result->candidate_seconds = exp(best[1]);
    result->cpu_share = (seconds_on(CLOCK_THREAD_CPUTIME_ID) - start_cpu) / (now() - start);
    /* Interruptions can fall in step with the turns, but only ever add time: the best rounds must agree. */
    if (result->found == FASTER && result->cpu_share < BUSY_SHARE && best[0] - best[1] <= result->noise)
        result->found = NO_DIFFERENT;
}

trial run_trial(const question *asked, double seconds, double deadline) {
    const double start = now(), compile_limit = fmax(5, fmin(30, (deadline - start) / 2));
    match m = {.result = {.asked = *asked, .found = NOT_COMPILED}, .deadline = deadline};
    if (compile_variant(asked->precision, &asked->incumbent, compile_limit) != FINISHED ||
        compile_variant(asked->precision, &asked->candidate, compile_limit) != FINISHED)
        return m.result;
    m.seconds = seconds - (now() - start);
    const ending end = run_apart(play, &m, sizeof m);
    if (end != FINISHED) m.result = (trial){.asked = *asked, .found = end == TIMED_OUT ? HUNG : CRASHED};
    return m.result;
}
