/* One thread's view of the screen, which screen.c and bounds.c share. */
#pragma once
#include "arithmetic.h"
#include "tiles.h"

/* Floats that hold bounds are pushed outwards by this, which is more than they round by. */
#define SLACK 0x1p-21f

/* A close call waits here while its row is fetched from memory. A point's candidates are next to each other. */
constexpr int MOST_WAITING = 256;
typedef struct {
    int count;
    pairing waiting[MOST_WAITING];
    int32_t row; /* the last that was measured, and its least distance so far */
    double least;
} close_calls;

typedef struct {
    clustering *c;
    part *p;
    distance_tile tile;
    words *packed, *scores;
    float margin; /* the most by which a distance on the grid can be wrong */
    ranking ranks[MOST_DISTANCE_VECTORS];
    close_calls close;
} screen;

INLINE vector squares(words scores, words norms) {
    return larger(__builtin_convertvector(scores + (norms & ~OFF_GRID), vector), splat(0));
}

INLINE vector distances(words scores, words norms) { return square_roots(squares(scores, norms)); }

INLINE lane_mask lanes_below(vector a, vector b) { return ~equal_lanes(larger(a, b), a) & first_scalars(LANES); }
INLINE lane_mask marked_lanes(words marks) {
    return ~equal_lanes((vector)(marks & OFF_GRID), splat(0)) & first_scalars(LANES);
}

INTERNAL void screen_listed(screen *s, const int32_t *rows);
/* For the open lanes of the tile's vector v, queues every centre that the screen cannot rule out. Spoils the scores. */
INTERNAL void call_close(screen *s, index_t v, words rows, words norms, lane_mask open);
INTERNAL void queue_close_call(screen *s, index_t row, index_t centre); /* a row's centres must come in order */
INTERNAL void label_unsettled(screen *s, span rows);
