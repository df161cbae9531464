/* Writes the record of a tune. gen/record.py reads it, and docs/record.md describes it. */
#pragma once
#include "measure.h"

typedef struct {
    double budget_seconds;
    bool searched;
    search outcome;
    measurements speeds;
} tune_run;

void write_record(const char *path, const tune_run *run);
