/* A trial checks a candidate's answers, then times it in turn with the incumbent. */
#pragma once
#include "variant.h"
#include "workloads.h"

typedef enum { FASTER, NO_DIFFERENT, SLOWER, NOT_COMPILED, CRASHED, HUNG, WRONG, VERDICTS } verdict;

typedef struct {
    int stage, precision;
    family kind;
    shape_seed shapes;
    variant incumbent, candidate;
} question;

typedef struct {
    question asked;
    verdict found;
    bool kept; /* it confirmed the candidate, on fresh shapes */
    int rounds;
    double gain, noise;                          /* both as the logarithm of a ratio of times */
    double incumbent_seconds, candidate_seconds; /* for one call: the geometric mean over the workload */
    double cpu_share;                            /* of the wall-clock time, how much the trial was running */
} trial;

extern const char *const verdict_names[VERDICTS];

/* Takes about `seconds`, or a few rounds if those take longer, but stops at `deadline` whatever it has. */
trial run_trial(const question *asked, double seconds, double deadline);

/* Sets gain, noise and the verdict from each round's log(incumbent's time / candidate's time). */
void judge(trial *result, const double *gains, int rounds);
