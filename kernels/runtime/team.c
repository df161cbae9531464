#include "team.h"

#include <math.h>

#include "adaptive.h"
#include "clock.h"
#include "thread_limit.h"
#include "workers.h"

constexpr int GRAINS_TO_WAKE = 32;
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

/* A lone short call is over before sleeping workers arrive. One of a series wakes them for the rest. */
static bool is_lone_call(double time) {
    static thread_local double last_wanted;
    const double before = last_wanted;
    last_wanted = time;
    return time - before > AWAKE_SECONDS && !attune_workers_are_awake();
}

team attune_team_for(double grains) {
    const int allowed = attune_threads_for_a_call();
    if (allowed == 1) return (team){.threads = 1, .grains = grains};
    const double time = grains < GRAINS_IN_MANY_TIME_SLICES ? now() : INFINITY;
    const int most = (int)min(attune_threads_at_hand(allowed, time), max(2, (index_t)grains));
    if (most == 1 || grains >= GRAINS_TO_WAKE) return (team){.threads = most, .grains = grains, .time = time};
    const advice a = attune_advise(history_of(__builtin_return_address(0), grains));
    const int threads = a.more ? most : most / 2;
    if (threads == 1 && a.best_seconds) return (team){2, true, grains, time, a.best_seconds};
    if (threads == 1 || is_lone_call(time)) return (team){.threads = 1, .grains = grains};
    return (team){threads, false, grains, time, a.best_seconds};
}
