/* The pool of scratch blocks. It takes no lock, so a fork or a signal at any moment leaves it usable. */
#include "scratch.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, MOST_IDLE = 512 };

static _Atomic(void *) idle[MOST_IDLE];

/* Only the pages that a call touches take memory. Huge pages keep a packed block from colliding with itself in L2. */
static void *map_block(void) {
    char *start = mmap(NULL, POOL_BLOCK_BYTES + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    const size_t before = -(uintptr_t)start % HUGE_PAGE;
    char *block = start + before;
    if (before) munmap(start, before);
    munmap(block + POOL_BLOCK_BYTES, HUGE_PAGE - before);
    madvise(block, POOL_BLOCK_BYTES, MADV_HUGEPAGE);
    return block;
}

void *attune_borrow_block(void) {
    for (int slot = 0; slot < MOST_IDLE; slot++) {
        if (!atomic_load_explicit(&idle[slot], memory_order_relaxed)) continue;
        void *block = atomic_exchange(&idle[slot], NULL);
        if (block) return block;
    }
    return map_block();
}

void attune_return_block(void *block) {
    for (int slot = 0; slot < MOST_IDLE; slot++) {
        void *empty = NULL;
        if (atomic_compare_exchange_strong(&idle[slot], &empty, block)) return;
    }
    munmap(block, POOL_BLOCK_BYTES);
}
