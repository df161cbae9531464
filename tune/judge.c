/* Tells a gain from noise. Medians keep one interrupted round from deciding anything. */
#include <math.h>
#include <string.h>

#include "order.h"
#include "trial.h"

#define LEAST_GAIN 0.004 /* where code and data happen to lie moves times by about this much */

const char *const verdict_names[VERDICTS] = {"faster",  "no different", "slower",      "did not compile",
                                             "crashed", "hung",         "wrong answer"};

static double median(double *values, int count) {
    sort_doubles(values, count);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

void judge(trial *result, const double *gains, int rounds) {
    double values[rounds];
    memcpy(values, gains, sizeof values);
    result->rounds = rounds;
    result->gain = median(values, rounds);
    for (int i = 0; i < rounds; i++) values[i] = fabs(values[i] - result->gain);
    /* The median's standard error is 1.86 deviations over root n. Take three, and more when rounds are few. */
    const double error = 1.86 * median(values, rounds) / sqrt(rounds);
    result->noise = rounds < 4 ? INFINITY : fmax(LEAST_GAIN, (3 + 8.0 / rounds) * error);
    result->found = result->gain > result->noise ? FASTER : result->gain < -result->noise ? SLOWER : NO_DIFFERENT;
}
