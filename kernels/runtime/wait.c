#include "wait.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"
#include "workers.h"

INLINE void relax(void) {
#if defined __x86_64__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("isb");
#endif
}

void attune_back_off(waiting *w) {
    constexpr double SPIN_SECONDS = 20e-6;
    constexpr int LOOKS_FOR_A_CLOCK = 64;
    if (w->seconds < SPIN_SECONDS && ++w->looks % LOOKS_FOR_A_CLOCK) return relax();
    /* A thread that only yields still counts as load, so the kernel would not move the awaited one to this core.
     * The bare system call is no cancellation point. */
    if (w->seconds >= AWAKE_SECONDS) syscall(SYS_nanosleep, &(struct timespec){0, NAP_SECONDS * 1e9}, nullptr);
    else if (w->seconds >= SPIN_SECONDS) sched_yield();
    const double time = now();
    if (w->since == 0) w->since = time;
    w->seconds = time - w->since;
}

index_t attune_wait_for(progress *p, index_t wanted) {
    for (waiting wait = {};; attune_back_off(&wait)) {
        const index_t reached = atomic_load_explicit(&p->reached, memory_order_acquire);
        if (reached >= wanted) return reached;
        attune_leave_if_abandoned();
    }
}
