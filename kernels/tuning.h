/* What the tuner chooses, for each precision. gen/settings.py defines the settings and writes the values. */
#pragma once
#include "plan/plan.h"
#include "settings.h"

typedef struct tile_job tile_job;
typedef void tile(const tile_job *job, const void *a, const void *b, void *c, index_t rows);

typedef struct {
#define DECLARE_SETTING(name, ...) index_t name;
    EACH_SETTING(DECLARE_SETTING)
#undef DECLARE_SETTING
    tile *packed_tile;
    index_t costs[COSTS]; /* in picoseconds */
    const measured_class *measured;
    index_t measured_count;
} tuning;

/* The library only reads these. The tuner and the tests link its objects, and assign to them. */
INTERNAL extern tuning attune_s_tuned, attune_d_tuned, attune_c_tuned, attune_z_tuned;
INTERNAL extern const planner attune_s_planner, attune_d_planner, attune_c_planner, attune_z_planner;
