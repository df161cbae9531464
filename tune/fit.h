/* Fits the model's costs to timings of plans. */
#pragma once
#include "plan/plan.h"

typedef struct {
    int shape; /* timings of one shape follow each other */
    tally work;
    double seconds;
} timing;

/* Starts from the costs that it is given, and stays near them where the timings say nothing. Returns the typical
 * relative error. */
double fit_costs(const timing *timings, int count, index_t costs[COSTS]);

/* Times plans on drawn shapes until the deadline, and fits to those. Only a child process may call it. */
double measure_costs(int precision, uint64_t seed, double deadline, index_t costs[COSTS]);
