/* k-means against Lloyd's algorithm done the plain way. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../library/check.h"
#include "attune.h"
#include "runtime/machine.h"
#include "tuning.h"

constexpr int MOST_ROWS = 3000;
constexpr int MOST_D = 70;
constexpr int MOST_K = 90;
static double values[MOST_ROWS * MOST_D], centres[MOST_K * MOST_D];
static float singles[MOST_ROWS * MOST_D];
static int32_t labels[MOST_ROWS];
static attune_kmeans_result result;

typedef enum { BLOBS, LATTICE, FAR_FROM_ORIGIN, FAR_APART, OUTLIERS, SKEWED, TINY, KINDS } kind;

static attune_points make_points(kind shape, int n, int d) {
    const bool single = between(0, 1) && shape != TINY && shape != FAR_FROM_ORIGIN;
    for (int i = 0; i < n * d; i++) {
        const double blob = sin(i / d % 7 * (i % d + 1.0)), noise = uniform();
        const double made[KINDS] = {blob + noise / 3,
                                    between(0, 40 / d + 3),
                                    1.7e9 + (blob + noise) / 100,
                                    1e4 * blob + noise,
                                    i / d % 301 == 5 ? 1e25 * noise : blob + noise,
                                    exp(9 * noise),
                                    1e-140 * (blob + noise)};
        singles[i] = (float)made[shape], values[i] = single ? singles[i] : made[shape];
    }
    return (attune_points){single ? (void *)singles : values, single ? ATTUNE_FLOAT : ATTUNE_DOUBLE, n, d};
}

static long double distance(int d, int row, const double *centre) {
    long double sum = 0;
    for (int j = 0; j < d; j++)
        sum += (values[row * d + j] - centre[j]) * (long double)(values[row * d + j] - centre[j]);
    return sum;
}

/* With `exact` arithmetic, ties are real and must go to the lowest index. */
static void expect_nearest(int n, int d, int k, const double *to, bool exact) {
    long double inertia = 0;
    for (int i = 0; i < n; i++) {
        CHECK(labels[i] >= 0 && labels[i] < k);
        const long double own = distance(d, i, to + labels[i] * d);
        for (int c = 0; c < k; c++)
            CHECK(exact && c < labels[i] ? own < distance(d, i, to + c * d)
                                         : own <= distance(d, i, to + c * d) * (1 + 1e-14L));
        inertia += own;
    }
    CHECK(fabsl(result.inertia - inertia) <= 1e-12 * inertia);
}

static void expect_means(int n, int d, int k) {
    for (int at = 0; at < k * d; at++) {
        long double sum = 0, size = 0, count = 0;
        for (int i = 0; i < n; i++)
            if (labels[i] == at / d) sum += values[i * d + at % d], size += fabs(values[i * d + at % d]), count++;
        CHECK(count > 0 && fabsl(centres[at] * count - sum) <= 4e-16 * size);
    }
}

static void vary_the_screen(void) {
    attune_s_tuned.distance_vectors = between(1, 3),
    attune_s_tuned.bounded_work = (index_t[]){-100000, 8 * MOST_D, 100000}[between(0, 2)];
    attune_s_tuned.thread_work = 1, attune_machine.grain_seconds = 1, attune_set_num_threads(between(1, 5));
}

TEST(kmeans_is_exact_and_repeats_on_every_kind_of_data) {
    static double first_centres[MOST_K * MOST_D];
    static int32_t first_labels[MOST_ROWS];
    for (int turn = 0; turn < repeats(120); turn++) {
        const int n = between(400, MOST_ROWS), d = between(1, turn % 3 == 1 ? 9 : MOST_D),
                  k = between(1, turn % 4 > 1 ? 12
                                 : d == 1     ? 30
                                              : MOST_K);
        const attune_points points = make_points(turn % KINDS, n, d);
        const attune_kmeans_options options = {k,      turn % 2 ? 1000 : between(1, 6), between(1, 3), 0, turn, nullptr,
                                               nullptr};
        trying("kind %d, %d by %d, k %d", turn % KINDS, n, d, k);
        vary_the_screen();
        CHECK(attune_kmeans(&points, &options, centres, labels, &result) == ATTUNE_OK);
        expect_nearest(n, d, k, centres, false);
        CHECK(result.converged || options.max_iter < 1000);
        if (result.converged) expect_means(n, d, k);

        const double inertia = result.inertia;
        vary_the_screen();
        CHECK(attune_kmeans(&points, &options, first_centres, first_labels, &result) == ATTUNE_OK &&
              result.inertia == inertia);
        CHECK(!memcmp((void *)centres, (void *)first_centres, sizeof *centres * k * d) &&
              !memcmp(labels, first_labels, sizeof *labels * n));
    }
}

TEST(predict_gives_ties_to_the_lowest_and_copes_with_far_centres) {
    for (int turn = 0; turn < repeats(100); turn++) {
        const int n = between(1, 700), d = between(1, 12), k = between(1, MOST_K);
        const attune_points points = make_points(LATTICE, n, d);
        for (int i = 0; i < k * d; i++)
            centres[i] = between(0, 40 / d + 3) * (turn % 3 == 0 || (turn % 3 == 1 && i / d % 2) ? 1000 : 1);
        vary_the_screen();
        CHECK(attune_kmeans_predict(&points, k, centres, labels, &result) == ATTUNE_OK);
        expect_nearest(n, d, k, centres, true);
    }
}

static attune_status fit(const void *data, attune_type type, int64_t n, int d, int k, const double *init) {
    attune_kmeans_options options = attune_kmeans_defaults(k);
    options.init = init;
    return attune_kmeans(&(attune_points){data, type, n, d}, &options, centres, labels, &result);
}

TEST(tight_float_clusters_have_their_small_inertia) {
    CHECK(fit((float[]){-1.0001f, -0.9999f, 0.9999f, 1.0001f}, ATTUNE_FLOAT, 4, 1, 2, nullptr) == ATTUNE_OK);
    CHECK(fabs(fabs(centres[0]) - 1) < 1e-7 && centres[1] == -centres[0] && fabs(result.inertia - 4e-8) < 1e-10);
}

TEST(a_huge_float_cluster_has_the_right_mean) {
    const int n = (1 << 24) + (1 << 20);
    float *data = malloc(n * sizeof *data);
    int32_t *many = malloc(n * sizeof *many);
    CHECK(data && many);
    for (int i = 0; i < n; i++) data[i] = i % 2 ? 1 : 2;
    CHECK(attune_kmeans(&(attune_points){data, ATTUNE_FLOAT, n, 1},
                        &(attune_kmeans_options){1, 1, 1, 0, 0, (double[]){0}, nullptr}, centres, many,
                        &result) == ATTUNE_OK);
    CHECK(centres[0] == 1.5 && result.inertia == n / 4.0);
    free(data), free(many);
}

TEST(too_few_distinct_points_are_counted) {
    for (int i = 0; i < 17; i++) values[i] = i % 9 / 10.0;
    CHECK(fit(values, ATTUNE_DOUBLE, 17, 1, 10, nullptr) == ATTUNE_TOO_FEW_POINTS &&
          strstr(result.message, "only 9 distinct"));
    CHECK(fit(values, ATTUNE_DOUBLE, 17, 1, 10, (double[10]){0}) == ATTUNE_TOO_FEW_POINTS &&
          strstr(result.message, "only 9 distinct"));
    CHECK(fit(values, ATTUNE_DOUBLE, 17, 1, 9, (double[9]){0}) == ATTUNE_OK && result.inertia == 0);
}

TEST(an_empty_cluster_is_reseeded_at_a_far_point) {
    CHECK(fit((double[]){0, 1, 2, 10}, ATTUNE_DOUBLE, 4, 1, 2, (double[]){1, 1000}) == ATTUNE_OK);
    CHECK(centres[0] == 1 && centres[1] == 10 && labels[2] == 0 && labels[3] == 1);
}

TEST(bad_values_and_arguments_are_named) {
    const double bad[] = {NAN, -INFINITY, 1e200};
    for (int i = 0; i < 3; i++) {
        values[3 * 777 + 1] = values[3 * 900] = bad[i];
        CHECK(fit(values, ATTUNE_DOUBLE, 1000, 3, 2, nullptr) == ATTUNE_BAD_VALUE && result.bad_row == 777 &&
              result.bad_column == 1);
    }
    CHECK(fit(values, ATTUNE_DOUBLE, 5, 1, 0, nullptr) == ATTUNE_BAD_ARGUMENT &&
          fit(values, ATTUNE_DOUBLE, 5, 1, 1, bad) == ATTUNE_BAD_ARGUMENT);
    CHECK(fit(values, ATTUNE_DOUBLE, 5, 1, 6, nullptr) == ATTUNE_TOO_FEW_POINTS);
}

TEST(prefix_products_keep_their_order) {
    const double stack[] = {1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0}, wanted[] = {1, 1, 0, 1, 2, 1, 1, 1, 1, 2, 1, 1};
    CHECK(attune_prefix_products(ATTUNE_DOUBLE, 3, 2, stack, values) == ATTUNE_OK &&
          !memcmp((void *)values, (void *)wanted, sizeof wanted));
    CHECK(attune_prefix_products(ATTUNE_DOUBLE, 3, 2, values, values + 4) == ATTUNE_BAD_ARGUMENT);
}
