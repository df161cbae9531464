/* What the tiles fetch while they work. The first tile to meet a sliver of B would wait for all of it, and packing
 * would wait for each block of A. So the tiles that use one sliver fetch the next, and the last ones fetch the next
 * block. */
#pragma once
#include "cache.h"

constexpr int STREAM_LEAD = 4; /* tiles; short ones cannot wait for their own C */

/* For tiles that do not fetch their own C. */
INLINE void fetch_result(const scalar *c, index_t next, index_t rows, index_t columns) {
    for (index_t j = 0; j < columns; j++) {
        for (index_t byte = 0; byte < rows * (index_t)sizeof(scalar); byte += CACHE_LINE) fetch(c + j * next, byte);
        fetch(c + j * next, rows * (index_t)sizeof(scalar) - 1);
    }
}

/* Runs of memory, `stride` bytes apart, that are handed out a patch at a time. */
typedef struct {
    uintptr_t at;
    index_t runs, stride, length, done;
} region;

INLINE region region_of(view a) {
    if (a.rows == 0 || a.columns == 0) return (region){0};
    if (a.down != 1) a = transposed(a);
    const index_t size = sizeof(scalar);
    return (region){(uintptr_t)a.at, a.columns, a.across * size, a.rows * size + CACHE_LINE - 1, 0};
}

INLINE index_t runs_in_a_tile(index_t depth) { return max(1, depth / (2 * FETCH_RUN)); }

/* How many slivers' tiles it takes to fetch a region, with some to spare. The first two of each are busy with B. */
INLINE index_t slivers_to_fetch(const region *r, index_t depth, index_t tiles_in_a_sliver) {
    const index_t patches = pieces(r->runs, FETCH_RUN) * pieces(r->length, runs_in_a_tile(depth) * CACHE_LINE);
    return 4 + patches / max(1, tiles_in_a_sliver - 2);
}

/* Takes what one tile can fetch from the front of a region. */
INLINE prefetcher next_patch(region *r, index_t depth) {
    const uintptr_t at = r->at + r->done;
    if (r->length <= 2 * CACHE_LINE) { /* runs this short follow each other, so only the end of each is new */
        const index_t runs = runs_in_a_tile(depth) * FETCH_RUN;
        r->at += runs * r->stride, r->runs -= runs;
        return (prefetcher){at + r->length - CACHE_LINE, r->stride, r->stride, 0};
    }
    r->done += runs_in_a_tile(depth) * CACHE_LINE;
    if (r->done >= r->length - CACHE_LINE) r->at += FETCH_RUN * r->stride, r->runs -= FETCH_RUN, r->done = 0;
    return (prefetcher){at, r->stride, CACHE_LINE - (FETCH_RUN - 1) * r->stride, 0};
}

/* For tiles that cannot fetch as they go. */
INLINE void fetch_from(region *r, index_t bytes) {
    while (bytes > 0 && r->runs > 0) {
        const index_t end = min(r->length, r->done + bytes);
        for (bytes -= end - r->done; r->done < end; r->done += CACHE_LINE) fetch_to_second_level(r->at + r->done);
        if (r->done >= r->length) r->at += r->stride, r->runs--, r->done = 0;
    }
}

/* Tiles cross an operand in place too jerkily for the processor to fetch ahead. If it is in cache already, this costs
 * about one use of it. */
INLINE void fetch_if_much_used(view a, index_t uses) {
    region whole = region_of(a);
    if (uses >= 8 * MOST_COLUMNS) fetch_from(&whole, whole.runs * whole.length);
}

typedef struct {
    region sliver, block;
    index_t block_from_column; /* any sooner, and it would be pushed out again before it was packed */
} needs;

INLINE prefetcher next_prefetch(needs *n, const tile_job *job, index_t column) {
    if (n->sliver.runs > 0) return next_patch(&n->sliver, job->depth);
    if (n->block.runs > 0 && column >= n->block_from_column) return next_patch(&n->block, job->depth);
    return (prefetcher){(uintptr_t)job, 0, 0, 0};
}
