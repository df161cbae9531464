/* Seeded sets of calls on which settings are compared. */
#pragma once
#include "call.h"

typedef enum {
    LARGE,
    SKINNY,
    STREAMED,
    CLUSTERS,
    THREADED_PRODUCTS,
    THREADED_VECTORS,
    THREADED_FACTORS,
    FAMILIES
} family;

/* k-means reads single precision's settings, whatever its data. */
static inline bool applies_to(family kind, char precision) { return kind != CLUSTERS || precision == 's'; }
static inline bool is_threaded(family kind) { return kind >= THREADED_PRODUCTS; }

/* The search and its confirmation draw different shapes. */
typedef enum { SEARCH_SHAPES, FRESH_SHAPES } shape_seed;

constexpr int MOST_CALLS = 32;

typedef struct {
    int count;
    call calls[MOST_CALLS];
} workload;

const char *family_name(family kind);
workload draw_workload(family kind, char precision, shape_seed seed);
