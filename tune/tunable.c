/* Linked with the library's objects, this gives the tuner a copy of the library whose settings it can change, and the
 * routines that only the report times. */
#include <math.h>
#include <stdlib.h>

#include "attune.h"
#include "cblas.h"
#include "ladder.h"
#include "tuning.h"

EXPORTED tuning *const attune_tunings[] = {&attune_d_tuned, &attune_s_tuned, &attune_z_tuned, &attune_c_tuned};
EXPORTED int attune_model_block;

EXPORTED const planner *const attune_planners[] = {&attune_d_planner, &attune_s_planner, &attune_z_planner,
                                                   &attune_c_planner};

/* The model's algorithm: square blocks of size b, each multiplied by the library. */
LADDER_GEMM(model) {
    const index_t size = attune_model_block;
    for (index_t i = 0; i < m; i += size)
        for (index_t j = 0; j < n; j += size)
            for (index_t k = 0; k < depth; k += size)
                cblas_dgemm_64(CblasColMajor, CblasNoTrans, CblasNoTrans, min(size, m - i), min(size, n - j),
                               min(size, depth - k), 1, a + i + k * lda, lda, b + k + j * ldb, ldb, 1, c + i + j * ldc,
                               ldc);
}

/* As in LINPACK, a column at a time through level 1. */
EXPORTED void dgetrf_unblocked(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info) {
    for (int j = *info = 0; j < min(*m, *n); j++) {
        double *column = a + j + (index_t)j * *lda;
        const int below = *m - j - 1, pivot = (int)cblas_idamax(below + 1, column, 1);
        pivots[j] = j + pivot + 1;
        cblas_dswap(*n - j, column, *lda, column + pivot, *lda);
        cblas_dscal(below, 1 / *column, column + 1, 1);
        for (index_t l = 1; l < *n - j; l++)
            cblas_daxpy(below, -column[l * *lda], column + 1, 1, column + 1 + l * *lda, 1);
    }
}

EXPORTED void dpotrf_unblocked(const char *uplo [[maybe_unused]], const int *n, double *a, const int *lda, int *info) {
    for (int j = *info = 0; j < *n; j++) {
        double *u = a + (index_t)j * *lda;
        for (int i = 0; i < j; i++)
            u[i] = (u[i] - cblas_ddot(i, a + (index_t)i * *lda, 1, u, 1)) / a[i + (index_t)i * *lda];
        u[j] = sqrt(u[j] - cblas_ddot(j, u, 1, u, 1));
    }
}

/* Ten iterations on n points of m coordinates, from the first k. Any padding counts as coordinates. */
EXPORTED void skmeans_(const int *m [[maybe_unused]], const int *n, const int *k, const float *points, const int *d,
                       float *centres, const int *ldc [[maybe_unused]]) {
    const index_t size = (index_t)*k * *d;
    double *found = calloc(size, sizeof *found);
    int32_t *labels = calloc(*n, sizeof *labels);
    if (!found || !labels) abort();
    for (index_t i = 0; i < size; i++) found[i] = points[i];
    attune_kmeans_result result;
    const attune_kmeans_options options = {.k = *k, .max_iter = 10, .restarts = 1, .init = found};
    if (attune_kmeans(&(attune_points){points, ATTUNE_FLOAT, *n, *d}, &options, found, labels, &result) != ATTUNE_OK)
        abort();
    for (index_t i = 0; i < size; i++) centres[i] = (float)found[i];
    free(found), free(labels);
}
