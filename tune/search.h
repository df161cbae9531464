/* The search: costs, then settings, then the plans of each class. Each winner is confirmed alone, on fresh shapes. */
#pragma once
#include "class_search.h"
#include "regret.h"
#include "stages.h"
#include "thread_costs.h"

constexpr int MOST_TRIALS = 2000;

/* It holds no pointer, so the journal can keep it as it is. */
typedef struct {
    int steps_done, trial_count, untried;
    thread_costs threads;
    variant winners[PRECISIONS];
    plan_findings plans[PRECISIONS];
    fresh_shapes fresh[PRECISIONS];
    trial trials[MOST_TRIALS];
} search;

void start_search(search *s);

/* Goes on from the steps that are done. */
void run_search(search *s, double seconds);

/* Makes the library in this process the best so far. Only a child process may call it. */
void use_findings(const search *s, int precision);
