/* The pool of scratch blocks. It takes no lock, so a fork or a signal at any moment leaves it usable. */
#include "scratch.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "wait.h"

constexpr int HUGE_PAGE = 2 << 20;
constexpr int MOST_IDLE = 2048;

constexpr int SLOTS_IN_A_LINE = CACHE_LINE / sizeof(void *);

alignas(CACHE_LINE) static _Atomic(void *) idle[MOST_IDLE];

/* Each processor has its own line of slots. */
static _Atomic(void *) *nth_slot(unsigned cpu, int n) { return &idle[(cpu * SLOTS_IN_A_LINE + n) % MOST_IDLE]; }

/* Only the pages that a call touches take memory. Huge pages keep a packed block from colliding with itself in L2. */
static void *map_block(void) {
    char *start =
        mmap(nullptr, POOL_BLOCK_BYTES + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    const size_t before = -(uintptr_t)start % HUGE_PAGE;
    char *block = start + before;
    if (before) munmap(start, before);
    munmap(block + POOL_BLOCK_BYTES, HUGE_PAGE - before);
    madvise(block, POOL_BLOCK_BYTES, MADV_HUGEPAGE);
    return block;
}

/* A processor takes only its own blocks, whose pages it touched first, and which so lie in its own memory node. */
void *attune_borrow_block(void) {
    const unsigned cpu = sched_getcpu();
    for (int n = 0; n < SLOTS_IN_A_LINE; n++) {
        if (!atomic_load_explicit(nth_slot(cpu, n), memory_order_relaxed)) continue;
        void *block = atomic_exchange(nth_slot(cpu, n), nullptr);
        if (block) return block;
    }
    return map_block();
}

void attune_return_block(void *block) {
    const unsigned cpu = sched_getcpu();
    for (int n = 0; n < SLOTS_IN_A_LINE; n++)
        if (atomic_compare_exchange_strong(nth_slot(cpu, n), &(void *){}, block)) return;
    munmap(block, POOL_BLOCK_BYTES);
}

static _Atomic(void *) reserve_holder;

static void free_reserve(void) { reserve_holder = nullptr; }
[[gnu::constructor]] static void prepare_for_fork(void) { pthread_atfork(nullptr, nullptr, free_reserve); }

static void leave_if_held(void *guard) { atomic_compare_exchange_strong(&reserve_holder, &guard, nullptr); }

void *attune_take_reserve(unwind_guard *guard) {
    alignas(CACHE_LINE) static char reserve[RESERVE_BYTES];
    push_guard(guard, leave_if_held, guard);
    for (waiting wait = {}; !atomic_compare_exchange_strong(&reserve_holder, &(void *){}, guard);)
        attune_back_off(&wait);
    return reserve;
}

void attune_leave_reserve(unwind_guard *guard) { leave_if_held(guard), pop_guard(guard, false); }
