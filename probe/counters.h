/* Hardware counters through PAPI, where it offers them. */
#pragma once
#include "json.h"

constexpr int COUNTERS = 5;

/* Negative for an event that was not counted. */
typedef struct {
    double each[COUNTERS];
} counts;

/* nullptr when at least one counter works, or else the reason why none does. */
const char *open_counters(void);
void start_counters(void);
counts stop_counters(double operations); /* events for each operation */
void write_counts(json *out, const char *key, counts seen);
