/* The pool of scratch blocks. It takes no lock, so a fork or a signal at any moment leaves it usable. */
#include "scratch.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr int HUGE_PAGE = 2 << 20;
constexpr int MOST_IDLE = 512;

static alignas(CACHE_LINE) _Atomic(void *) idle[MOST_IDLE];

/* Each thread looks first in its own line of slots, for a block that is still in its core's cache. */
static _Atomic(void *) *nth_slot(int n) {
    static atomic_uint threads_seen;
    static thread_local unsigned own_line;
    if (!own_line) own_line = ++threads_seen;
    return &idle[((own_line - 1) * (CACHE_LINE / sizeof(void *)) + n) % MOST_IDLE];
}

/* Only the pages that a call touches take memory. Huge pages keep a packed block from colliding with itself in L2. */
static void *map_block(void) {
    char *start = mmap(nullptr, POOL_BLOCK_BYTES + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    const size_t before = -(uintptr_t)start % HUGE_PAGE;
    char *block = start + before;
    if (before) munmap(start, before);
    munmap(block + POOL_BLOCK_BYTES, HUGE_PAGE - before);
    madvise(block, POOL_BLOCK_BYTES, MADV_HUGEPAGE);
    return block;
}

void *attune_borrow_block(void) {
    for (int slot = 0; slot < MOST_IDLE; slot++) {
        if (!atomic_load_explicit(nth_slot(slot), memory_order_relaxed)) continue;
        void *block = atomic_exchange(nth_slot(slot), nullptr);
        if (block) return block;
    }
    return map_block();
}

void attune_return_block(void *block) {
    for (int slot = 0; slot < MOST_IDLE; slot++) {
        void *empty = nullptr;
        if (atomic_compare_exchange_strong(nth_slot(slot), &empty, block)) return;
    }
    munmap(block, POOL_BLOCK_BYTES);
}

static _Atomic pid_t reserve_holder; /* a process, so that a forked child need not wait for its parent's threads */

void *attune_take_reserve(void) {
    static alignas(CACHE_LINE) char reserve[RESERVE_BYTES];
    const pid_t own = getpid();
    while (atomic_exchange(&reserve_holder, own) == own) sched_yield();
    return reserve;
}

void attune_leave_reserve(void) { reserve_holder = 0; }
