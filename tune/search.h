/* The staged search, and the confirmation of its winners on shapes that it did not use. */
#pragma once
#include "stages.h"

typedef struct {
    variant winners[PRECISIONS];
    bool reverted[PRECISIONS]; /* the winners did not beat the defaults on fresh shapes */
    int trial_count, untried;
    trial *trials; /* those that confirm have the stage number stage_count */
} search;

search start_search(void);

/* `seconds` is the whole budget, of which each stage takes its share. */
void run_search(search *s, double seconds);
void confirm_winners(search *s, double seconds);
