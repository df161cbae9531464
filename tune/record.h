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

/* Parts of that, for a profile's findings. The first two end the process if they fail. */
json open_json(const char *path);
void close_json(json *out, const char *path);
void write_class(json *out, const char *key, const measured_class *c, double gain);
