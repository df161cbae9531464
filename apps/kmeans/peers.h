/* How one k-means is spread over several processes. attune-mpi supplies this; it is not a public interface. */
#pragma once

#include "attune.h"

typedef struct peers peers;
struct peers {
    int rank, ranks;
    int64_t tasks; /* the rows are cut into this many parts, dealt round-robin at the start */
    /* Every rank calls these together, and each gets the result in place. */
    void (*add)(double *values, int64_t count);
    void (*take_largest)(double *values, int64_t count);
    /* For a schedule that deals the parts anew in each pass, else nullptr: true for the one rank that asks first. */
    bool (*claim)(peers *self, int64_t task, int64_t pass);
    /* Called before rows are first read, or nullptr. */
    void (*fetch_rows)(void *source, int64_t first, int64_t end);
    void *source;
};

/* Each rank gets the centres and result, and the labels of the rows that it holds at the end; it leaves the others. */
attune_status attune_kmeans_among(peers *group, const attune_points *points, const attune_kmeans_options *options,
                                  double *centers, int32_t *labels, attune_kmeans_result *result);
