/* The pool of scratch blocks. It takes no lock, so a fork or a signal at any moment leaves it usable. */
#include "scratch.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "wait.h"

constexpr int HUGE_PAGE = 2 << 20;
constexpr int MOST_IDLE = 512;

alignas(CACHE_LINE) static _Atomic(void *) idle[MOST_IDLE];

/* Each thread looks first in its own line of slots, for a block that is still in its core's cache. */
static _Atomic(void *) *nth_slot(int n) {
    static atomic_uint threads_seen;
    static thread_local unsigned own_line;
    if (!own_line) own_line = ++threads_seen;
    return &idle[((own_line - 1) * (CACHE_LINE / sizeof(void *)) + n) % MOST_IDLE];
}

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
