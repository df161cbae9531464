/* What attune kmeans and attune predict say when they have finished. */
#pragma once
#include "cluster_options.h"

void print_summary(const cluster_options *o, const table *data, const attune_kmeans_result *result,
                   const int32_t *labels, double seconds);
