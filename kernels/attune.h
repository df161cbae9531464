/* Attune's own interface. docs/api.md describes it. */
#ifndef ATTUNE_H
#define ATTUNE_H
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- In libblas: link with -lblas. */

/* The most threads that a call may use, for the whole process. A count of 0 or less restores the default. */
void attune_set_num_threads(int count);
int attune_get_num_threads(void);

/* A few lines on what this library was built and tuned for. */
const char *attune_describe(void);

/* ---- In libattune: link with -lattune. Arrays are dense, and stored row by row. */

typedef enum { ATTUNE_FLOAT, ATTUNE_DOUBLE, ATTUNE_UINT8 /* for k-means */ } attune_type;

enum { ATTUNE_MOST_CLUSTERS = 1000000 };

typedef enum {
    ATTUNE_OK,
    ATTUNE_BAD_ARGUMENT,
    ATTUNE_BAD_VALUE,      /* NaN, infinite or too large; see bad_row and bad_column */
    ATTUNE_TOO_FEW_POINTS, /* fewer distinct points than clusters */
    ATTUNE_NO_MEMORY
} attune_status;

typedef struct {
    const void *values;
    attune_type type;
    int64_t rows, columns;
} attune_points;

typedef struct {
    int k, max_iter, restarts;
    double tol;
    uint64_t seed;
    const double *init;                           /* k starting centres, or NULL for k-means++ */
    void (*progress)(int restart, int iteration); /* or NULL; on the caller's thread; 0 while seeding */
} attune_kmeans_options;

typedef struct {
    double inertia;
    int iterations, converged;
    int64_t bad_row, bad_column; /* from 0, with ATTUNE_BAD_VALUE */
    char message[200];           /* what went wrong, or empty */
} attune_kmeans_result;

/* 300 iterations, tol 1e-4, one run, seed 0. */
attune_kmeans_options attune_kmeans_defaults(int k);

/* Fills k centres and a label for each row, counted from 0. */
attune_status attune_kmeans(const attune_points *points, const attune_kmeans_options *options, double *centers,
                            int32_t *labels, attune_kmeans_result *result);

attune_status attune_kmeans_predict(const attune_points *points, int k, const double *centers, int32_t *labels,
                                    attune_kmeans_result *result);

/* products[i] = matrices[0] matrices[1] ... matrices[i]. The two stacks must not overlap. */
attune_status attune_prefix_products(attune_type type, int64_t count, int order, const void *matrices, void *products);

#ifdef __cplusplus
}
#endif
#endif
