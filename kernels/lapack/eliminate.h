/* LU a column at a time, for a matrix with no more columns than rows. Its first row is row `top` of the pivots'. */
#pragma once
#include "lapack.h"
#include "runtime/scheduler.h"
#include "runtime/small_team.h"

/* Threads share the rows of a panel only when it is very tall, or has a small team. All of its steps decide alike, so
 * rows keep their core. */
INLINE team team_for_tall(index_t rows) {
    small_team *led = rows > 16 * WIDTH ? attune_led_team() : nullptr;
    return led ? (team){.threads = led->size, .led = led} : team_for(2.0 * (double)rows / WIDTH, tuned.thread_traffic);
}

/* For a few columns. Returns the 1-based column of the first zero pivot, or 0. */
INTERNAL index_t eliminate(const view *a, integers pivots, index_t top) TYPED(eliminate);

/* For a few rows. Returns false, with the matrix unchanged, if a pivot has a close rival or an unusual size. */
constexpr int SHORT_VECTORS = 4;
constexpr int SHORT_ROWS = SHORT_VECTORS * WIDTH;
INLINE bool is_short(view a) { return a.rows <= SHORT_ROWS && a.columns <= a.rows; }
INTERNAL bool eliminate_short(const view *a, integers pivots, index_t top) TYPED(eliminate_short);
