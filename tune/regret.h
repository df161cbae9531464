/* Judges the result on fresh shapes, by timing every legal plan. */
#pragma once
#include "call.h"
#include "variant.h"

constexpr int MOST_FRESH = 300; /* for a precision */

typedef struct {
    call shape;
    int family, plans;
    double gain;                        /* of the tuned library over the untuned one, as a ratio less 1 */
    double regret_before, regret_after; /* the chosen plan's time over the best plan's */
} fresh_shape;

typedef struct {
    int count;
    fresh_shape shapes[MOST_FRESH];
} fresh_shapes;

/* Only a child process may call it, with the tuned settings in use. */
void measure_regret(fresh_shapes *found, int precision, double deadline);
