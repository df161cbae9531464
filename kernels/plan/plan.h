/* A plan is data: how to run one class of calls. gen/plans.py has the vocabulary. */
#pragma once
#include "base.h"
#include "plans.h"

/* What a call looks like, once its arguments have become views. A size that the operation lacks is 1. */
typedef struct {
    operation op;
    unsigned layout; /* IS_ bits */
    index_t sizes[3];
} problem;

/* Only the method, and for some methods the block, height and STREAM, order the arithmetic. */
typedef struct {
    method way;
    uint8_t height; /* of the tiles, in vectors */
    uint8_t options;
    uint8_t block; /* a panel's width, in BLOCK_UNITs */
} plan;

constexpr int BLOCK_UNIT = 4;
constexpr int MOST_PLANS = 64; /* for a class */

INLINE bool same_plan(plan a, plan b) {
    return a.way == b.way && a.height == b.height && a.options == b.options && a.block == b.block;
}

/* A box of sizes in which the tuner found a plan that beats the model's. */
typedef struct {
    operation op;
    unsigned layout;
    plan winner;
    index_t least[3], most[3];
} measured_class;

/* How often a plan does each thing that has a cost. */
typedef struct {
    double of[COSTS];
} tally;

typedef struct {
    problem asked;
    plan chosen;
    bool measured;
    double seconds; /* by the model */
} explanation;

/* Called when a class is first planned, if it is set. It may leave by longjmp. */
typedef void plan_observer(const explanation *);
INTERNAL extern plan_observer *attune_plan_observer;

/* One precision's planner, for the tuner and the tests. */
typedef struct {
    int (*list)(problem, plan[MOST_PLANS]);
    void (*count)(problem, plan, tally *);
    plan (*choose)(problem);      /* without the memo */
    void (*force)(problem, plan); /* until it forgets */
    void (*forget)(void);
} planner;
