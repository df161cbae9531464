/* Times the tuned library, its rivals and the slow versions, for the report. */
#pragma once
#include "rivals.h"
#include "search.h"

constexpr int MOST_SAMPLES = 1500;

typedef struct {
    const char *study; /* size, threads, roofline, ladder, model or kmeans */
    char version[32];  /* a library, or a rung of the ladder */
    call shape;
    int threads, block;
    double seconds;
} sample;

typedef struct {
    double peak_gflops[PRECISIONS];
    int count, rival_count;
    sample samples[MOST_SAMPLES];
    rival rivals[MOST_RIVALS];
} measurements;

void measure_library(measurements *found, const search *s, double seconds);
