/* The interface to the distance tiles that gen/distance.py writes. Needs single precision's vectors. */
#pragma once
#include "arithmetic.h"
#include "clustering.h"

typedef lane_numbers words;
typedef uint32_t unsigned_words __attribute__((vector_size(sizeof(vector))));

/* A score is the squared distance less the point's own squared norm. */
typedef struct {
    words best, second, name;
} ranking;

INLINE words every_lane(int32_t x) { return x + (words){0}; }
INLINE ranking no_ranking(void) { return (ranking){every_lane(NO_SCORE), every_lane(NO_SCORE), every_lane(0)}; }

/* `points` has `vectors` vectors for each pair of coordinates, and `scores` gets as many for each centre. */
typedef struct {
    void (*run)(const centre_table *table, const words *points, ranking *ranks, words *scores);
    index_t vectors, centres;
} distance_tile;

constexpr int MOST_DISTANCE_VECTORS = 3;

INTERNAL distance_tile choose_distance_tile(index_t vectors);

/* One dot product. The centre is padded with zeros to whole vectors, and the point may be read as far. */
INTERNAL int32_t add_up_pairs(const int32_t *point, const int32_t *centre, index_t depth);
