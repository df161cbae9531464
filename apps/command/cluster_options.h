#pragma once
#include "table.h"
#include "world.h"

typedef struct {
    const char *input, *init, *centers, *labels, *plot;
    attune_kmeans_options kmeans;
    table_options reading;
    schedule order;
    bool json;
} cluster_options;

/* For `predict`, the saved centres come back as `init`, with no iterations. */
cluster_options parse_cluster_options(int argc, char **argv, bool predicting);
