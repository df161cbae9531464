/* Prefix products across ranks, by MPI's own scan with an operation that does not commute. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "../command/fail.h"
#include "../command/world.h"
#include "cblas.h"

static attune_type element;
static int n;
static size_t bytes;
static char *spare;

/* right = left right */
static void multiply_into(const void *left, void *right) {
    if (element == ATTUNE_FLOAT)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, left, n, right, n, 0, (float *)spare, n);
    else cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, left, n, right, n, 0, (double *)spare, n);
    memcpy(right, spare, bytes);
}

static void multiply_operation(void *earlier, void *later, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) multiply_into((char *)earlier + i * bytes, (char *)later + i * bytes);
}

void join_prefix_products(attune_type type, int order, int64_t count, int64_t first, int64_t end, void *products) {
    element = type, n = order, bytes = (size_t)n * n * (type == ATTUNE_FLOAT ? sizeof(float) : sizeof(double));
    const int ranks = rank_count();
    char *own = (char *)products + first * bytes, *before = zeroed(1, bytes);
    int *starts = zeroed(2LL * ranks, sizeof *starts), *counts = starts + ranks;
    spare = zeroed(1, bytes);
    agree_to_go_on();

    MPI_Datatype matrix;
    MPI_Op multiply;
    MPI_Comm holders; /* a rank with no matrices stays out, since even an identity would turn an infinity into NaN */
    MPI_Type_contiguous(n * n, type == ATTUNE_FLOAT ? MPI_FLOAT : MPI_DOUBLE, &matrix), MPI_Type_commit(&matrix);
    MPI_Op_create(multiply_operation, 0, &multiply);
    MPI_Comm_split(MPI_COMM_WORLD, end > first, own_rank(), &holders);
    if (end > first) MPI_Exscan(own + (end - first - 1) * bytes, before, 1, matrix, multiply, holders);
    for (int64_t i = 0; first > 0 && i < end - first; i++) multiply_into(before, own + i * bytes);

    for (int r = 0; r < ranks; r++)
        starts[r] = (int)(count * r / ranks), counts[r] = (int)(count * (r + 1) / ranks) - starts[r];
    MPI_Gatherv(own_rank() == 0 ? MPI_IN_PLACE : own, (int)(end - first), matrix, products, counts, starts, matrix, 0,
                MPI_COMM_WORLD);
    MPI_Comm_free(&holders), MPI_Op_free(&multiply), MPI_Type_free(&matrix);
    free(before), free(starts), free(spare);
}
