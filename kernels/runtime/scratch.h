/* Room for packed copies: on the stack when little is wanted, otherwise a block from a pool. */
#pragma once
#include <stdlib.h>

#include "base.h"
#include "unwind.h"

/* No chain of calls holds more than two of the larger stack rooms, so threads with 128 KiB stacks are safe. */
constexpr int STACK_SCRATCH_BYTES = 32 << 10;
constexpr int SMALL_STACK_SCRATCH_BYTES = 4 << 10;
constexpr int POOL_BLOCK_BYTES = 16 << 20;

typedef struct {
    void *at;
    index_t bytes; /* may be less than was wanted, but never less than the room on the stack */
    bool borrowed;
    unwind_guard *guard; /* in the room on the stack, when that is not otherwise used */
} scratch;

INTERNAL void *attune_borrow_block(void); /* nullptr when memory has run out */
INTERNAL void attune_return_block(void *block);

INLINE scratch open_scratch(void *local, index_t local_bytes, index_t wanted_bytes) {
    void *borrowed = wanted_bytes > local_bytes ? attune_borrow_block() : nullptr;
    if (!borrowed) return (scratch){local, local_bytes, false, nullptr};
    push_guard(local, attune_return_block, borrowed);
    return (scratch){borrowed, POOL_BLOCK_BYTES, true, local};
}

INLINE void close_scratch(const scratch *room) {
    if (room->borrowed) pop_guard(room->guard, true);
}

/* Declares scratch that lasts until the end of the block. */
#define SCRATCH(name, local_bytes, wanted_bytes)                                                                       \
    alignas(CACHE_LINE) char name##_on_stack[local_bytes];                                                             \
    [[gnu::cleanup(close_scratch)]] const scratch name = open_scratch(name##_on_stack, local_bytes, wanted_bytes)

INLINE scratch open_heap_scratch(void *local, index_t wanted_bytes) {
    if (wanted_bytes <= STACK_SCRATCH_BYTES) return (scratch){local, wanted_bytes, false, nullptr};
    const bool pooled = wanted_bytes <= POOL_BLOCK_BYTES;
    void *taken = pooled ? attune_borrow_block() : aligned_alloc(CACHE_LINE, round_up(wanted_bytes, CACHE_LINE));
    if (taken) push_guard(local, pooled ? attune_return_block : free, taken);
    return (scratch){taken, wanted_bytes, taken != nullptr, local};
}

/* Scratch of any size, which is null when memory has run out. */
#define HEAP_SCRATCH(name, wanted_bytes)                                                                               \
    alignas(CACHE_LINE) char name##_on_stack[STACK_SCRATCH_BYTES];                                                     \
    [[gnu::cleanup(close_scratch)]] const scratch name = open_heap_scratch(name##_on_stack, wanted_bytes)

/* For work that cannot be cut smaller, when memory has run out. Callers wait their turn for it. */
constexpr int RESERVE_BYTES = 288 << 10;
INTERNAL void *attune_take_reserve(unwind_guard *guard);
INTERNAL void attune_leave_reserve(unwind_guard *guard);

INLINE scratch open_sure_scratch(void *local, index_t wanted_bytes) {
    const scratch room = open_scratch(local, STACK_SCRATCH_BYTES, wanted_bytes);
    return room.bytes >= wanted_bytes ? room : (scratch){attune_take_reserve(local), RESERVE_BYTES, false, local};
}

INLINE void close_sure_scratch(const scratch *room) {
    if (room->bytes == RESERVE_BYTES) attune_leave_reserve(room->guard);
    close_scratch(room);
}

/* Scratch that is never less than was wanted, which may be up to RESERVE_BYTES. These must not nest. */
#define SURE_SCRATCH(name, wanted_bytes)                                                                               \
    alignas(CACHE_LINE) char name##_on_stack[STACK_SCRATCH_BYTES];                                                     \
    [[gnu::cleanup(close_sure_scratch)]] const scratch name = open_sure_scratch(name##_on_stack, wanted_bytes)
