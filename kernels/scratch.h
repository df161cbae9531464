/* Room for packed copies: on the stack when little is wanted, otherwise a block from a pool. It never fails. */
#pragma once
#include "base.h"

enum { STACK_SCRATCH_BYTES = 32 << 10, POOL_BLOCK_BYTES = 16 << 20 };

typedef struct {
    void *at;
    index_t bytes; /* may be less than was wanted, but is at least STACK_SCRATCH_BYTES */
    _Alignas(CACHE_LINE) char local[STACK_SCRATCH_BYTES];
} scratch;

INTERNAL void *attune_borrow_block(void); /* NULL when memory has run out */
INTERNAL void attune_return_block(void *block);

INLINE void open_scratch(scratch *room, index_t wanted_bytes) {
    void *borrowed = wanted_bytes > STACK_SCRATCH_BYTES ? attune_borrow_block() : NULL;
    room->at = borrowed ? borrowed : room->local;
    room->bytes = borrowed ? POOL_BLOCK_BYTES : STACK_SCRATCH_BYTES;
}

INLINE void close_scratch(scratch *room) {
    if (room->at != room->local) attune_return_block(room->at);
}
