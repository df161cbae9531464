/* Non-negative least squares on relative errors. A model is for ranking, so an error that all of a shape's plans share
 * counts for less than one between them, and a plan that is far behind counts for little. */
#include "fit.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "classes.h"
#include "clock.h"
#include "random.h"
#include "subject.h"

constexpr double SHARED_WEIGHT = 0.15;
constexpr double PULL_TO_START = 0.02;
constexpr double USUAL_ERROR = 0.1; /* a larger one counts in proportion, not squared */

typedef struct {
    double matrix[COSTS][COSTS], right[COSTS], errors, weights;
} normal_equations;

static void add_row(normal_equations *e, const double row[COSTS], double wanted, double weight, const double x[COSTS],
                    bool robust) {
    double error = -wanted;
    for (int i = 0; i < COSTS; i++) error += row[i] * x[i];
    e->errors += weight * fabs(error), e->weights += weight;
    if (robust) weight *= fmin(1, USUAL_ERROR / fmax(fabs(error), 1e-9));
    for (int i = 0; i < COSTS; i++) {
        if (row[i] == 0) continue;
        e->right[i] += weight * row[i] * wanted;
        for (int j = 0; j < COSTS; j++) e->matrix[i][j] += weight * row[i] * row[j];
    }
}

static void add_shape(normal_equations *e, const timing *t, int count, const double x[COSTS], bool robust) {
    double best = INFINITY, mean[COSTS] = {}, weights[count], total = 0, row[COSTS];
    for (int p = 0; p < count; p++) best = fmin(best, t[p].seconds);
    for (int p = 0; p < count; p++) total += weights[p] = pow(best / t[p].seconds, 3);
    for (int p = 0; p < count; p++)
        for (int i = 0; i < COSTS; i++) mean[i] += weights[p] / total * t[p].work.of[i] * 1e-12 / t[p].seconds;
    add_row(e, mean, 1, SHARED_WEIGHT, x, robust);
    for (int p = 0; count > 1 && p < count; p++) {
        for (int i = 0; i < COSTS; i++) row[i] = t[p].work.of[i] * 1e-12 / t[p].seconds - mean[i];
        add_row(e, row, 0, weights[p] / sqrt(total), x, robust);
    }
}

/* By coordinate descent, which keeps to the bound by itself. */
static void solve(const normal_equations *e, double x[COSTS]) {
    for (int sweep = 0; sweep < 2000; sweep++)
        for (int i = 0; i < COSTS; i++) {
            double slope = -e->right[i];
            for (int j = 0; j < COSTS; j++) slope += e->matrix[i][j] * x[j];
            x[i] = fmax(0, x[i] - slope / e->matrix[i][i]);
        }
}

double fit_costs(const timing *timings, int count, index_t costs[COSTS]) {
    double x[COSTS], error = 0;
    for (int i = 0; i < COSTS; i++) x[i] = (double)costs[i];
    for (int pass = 0; pass < 5; pass++) {
        normal_equations e = {};
        for (int first = 0, end; first < count; first = end) {
            for (end = first; end < count && timings[end].shape == timings[first].shape;) end++;
            add_shape(&e, timings + first, end - first, x, pass > 0);
        }
        error = e.errors / fmax(e.weights, 1e-9);
        for (int i = 0; i < COSTS; i++) {
            const double scale = fmax(10, fmax((double)costs[i], x[i])), pull = PULL_TO_START / (scale * scale);
            e.matrix[i][i] += pull, e.right[i] += pull * (double)costs[i];
        }
        solve(&e, x);
    }
    for (int i = 0; i < COSTS; i++) costs[i] = lround(fmin(x[i], 1e9));
    return error;
}

double measure_costs(int precision, uint64_t seed, double deadline, index_t costs[COSTS]) {
    constexpr int MOST_TIMINGS = 60'000;
    constexpr int PLANS_OF_A_SHAPE = 7;
    constexpr int LEAST_SHAPES = 100;
    timing *timings = calloc(MOST_TIMINGS + MOST_PLANS, sizeof *timings);
    if (!timings) err(1, "out of memory");
    int count = 0, shapes = 0, family;
    for (; now() < deadline && count < MOST_TIMINGS; shapes++) {
        const call drawn = draw_any_call(PRECISION_LETTERS[precision], &seed, &family);
        subject s = open_subject(precision, &drawn);
        bool timed[MOST_PLANS] = {};
        for (int i = 0; i < s.count; i++)
            timed[i] = (int)(next_random(&seed) % s.count) < PLANS_OF_A_SHAPE || same_plan(s.plans[i], s.chosen);
        for (int round = 0; round < 2; round++)
            for (int i = 0; i < s.count; i++)
                if (timed[i]) time_plan(&s, i);
        for (int i = 0; i < s.count; i++) {
            if (!timed[i]) continue;
            timings[count] = (timing){.shape = shapes, .seconds = s.seconds[i]};
            planner_of(precision)->count(s.asked, s.plans[i], &timings[count++].work);
        }
        close_subject(&s);
    }
    expect_progress_within(30);
    const double error = shapes < LEAST_SHAPES ? NAN : fit_costs(timings, count, costs);
    free(timings);
    return error;
}
