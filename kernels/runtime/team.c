#include "team.h"

#include <math.h>

#include "adaptive.h"
#include "clock.h"
#include "machine.h"
#include "thread_limit.h"
#include "workers.h"

constexpr int MOST_ADAPTIVE_GRAINS = 32;
constexpr int GRAINS_IN_MANY_TIME_SLICES = 16384; /* such a call loses little if a worker is put off */
constexpr int REMEMBERED_CALLS = 31;

/* A call is known by its work, and by the routine that asks. */
static call_history *history_of(const void *site, double grains) {
    static thread_local struct {
        const void *site;
        double grains;
        call_history learnt;
    } calls[REMEMBERED_CALLS];
    auto call = &calls[((uintptr_t)site + (uintptr_t)(grains * 0x1p20)) % REMEMBERED_CALLS];
    if (call->site != site || call->grains != grains)
        call->site = site, call->grains = grains, call->learnt = attune_new_history(grains >= 2);
    return &call->learnt;
}

/* One of a series may wake or start workers for the sake of the rest. */
static bool is_lone_call(double time) {
    static thread_local double last_wanted;
    const double before = last_wanted;
    last_wanted = time;
    return time - before > AWAKE_SECONDS && !attune_workers_are_awake();
}

/* On p threads a call takes its work over p, and a cost for each; that is least where p is the root of their ratio. */
static double threads_that_pay(double grains, bool lone) {
    const machine *m = &attune_machine;
    const double seconds = grains * m->grain_seconds;
    if (!lone) return fmax(2, fmin(grains, sqrt(seconds / m->share_seconds)));
    if (seconds < 2 * m->arrival_seconds) return 1;
    const double existing = fmin(attune_workers_started() + 1, sqrt(seconds / m->wake_seconds));
    return fmax(existing, sqrt(seconds / m->start_seconds));
}

team attune_team_for(double grains) {
    const int allowed = attune_workers_are_held() ? 1 : attune_threads_for_a_call();
    if (allowed == 1) return (team){.threads = 1, .grains = grains};
    const double time = now(), resting_at = grains < GRAINS_IN_MANY_TIME_SLICES ? time : INFINITY;
    const int at_hand = attune_threads_at_hand(allowed, resting_at);
    const int most = at_hand == 1 ? 1 : (int)fmin(at_hand, 0.5 + threads_that_pay(grains, is_lone_call(time)));
    if (most <= 1 || grains >= MOST_ADAPTIVE_GRAINS)
        return (team){.threads = (int)max(1, most), .grains = grains, .time = resting_at};
    const advice a = attune_advise(history_of(__builtin_return_address(0), grains));
    const int threads = a.more ? most : most / 2;
    const bool alone = threads == 1 && a.best_seconds;
    return (team){alone ? 2 : threads, alone, grains, time, a.best_seconds, nullptr};
}
