/* What the search tries, in what order, and with what share of the time. */
#pragma once
#include "trial.h"

typedef enum {
    NO_KNOB,
    TILE_SHAPES,  /* each shape that the generator offers */
    MODEL_BLOCKS, /* the model's blocks for the measured caches */
    VALUES,       /* each of the steps */
    MULTIPLES     /* the present value times each of the steps */
} knob_kind;

constexpr int MOST_STEPS = 4;
constexpr int MOST_KNOBS = 8;

typedef struct {
    knob_kind kind;
    setting which;
    family timed_on;
    double steps[MOST_STEPS]; /* ends at a 0 that is not first */
} knob;

typedef struct {
    const char *name;
    double share; /* of the budget */
    knob knobs[MOST_KNOBS];
} stage;

extern const stage stages[];
extern const int stage_count;

/* Fills `candidates` with the variants near `base` that the knob reaches, and returns how many. */
int turn_knob(const knob *turned, const variant *base, const model *proposed, variant candidates[MOST_SHAPES]);
