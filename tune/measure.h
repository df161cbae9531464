/* Times the tuned library against size, for the report. */
#pragma once
#include "search.h"

enum { MOST_SAMPLES = 512 };

typedef struct {
    call shape;
    double tuned_seconds, default_seconds;
} sample;

typedef struct {
    double peak_gflops[PRECISIONS];
    int count;
    sample samples[MOST_SAMPLES];
} measurements;

void measure_library(measurements *found, const search *s, double seconds);
