/* What the library keeps of its record, for attune check. gen/record.py writes it. */
#pragma once
#include "base.h"

typedef struct {
    char routine[8], flags[5];
    int order; /* 0 ends the list */
    double seconds;
} recorded_speed;

EXPORTED extern const recorded_speed attune_recorded_speeds[];
