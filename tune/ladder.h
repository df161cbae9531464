/* The slow versions that the report compares with. They take dgemm's arguments, so that one harness times them all,
 * and compute C += A B whatever the flags and factors say. */
#pragma once
#include "base.h"

#define LADDER_GEMM(name)                                                                                              \
    INLINE void name##_loops(index_t m, index_t n, index_t depth, const double *restrict a, index_t lda,               \
                             const double *restrict b, index_t ldb, double *restrict c, index_t ldc);                  \
    EXPORTED void dgemm_##name(const char *transa [[maybe_unused]], const char *transb [[maybe_unused]], const int *m, \
                               const int *n, const int *k, const double *alpha [[maybe_unused]], const double *a,      \
                               const int *lda, const double *b, const int *ldb, const double *beta [[maybe_unused]],   \
                               double *c, const int *ldc) {                                                            \
        name##_loops(*m, *n, *k, a, *lda, b, *ldb, c, *ldc);                                                           \
    }                                                                                                                  \
    INLINE void name##_loops(index_t m, index_t n, index_t depth, const double *restrict a, index_t lda,               \
                             const double *restrict b, index_t ldb, double *restrict c, index_t ldc)
