/* A variant is one precision's settings. This reads, compiles and applies them. */
#pragma once
#include "json.h"
#include "process.h"
#include "tuning.h"

/* In order of how much people use them. Precisions are indexes into this. */
#define PRECISION_LETTERS "dszc"
constexpr int PRECISIONS = 4;
constexpr int MOST_SHAPES = 12;

typedef enum {
#define NUMBER_SETTING(name, ...) SET_##name,
    EACH_SETTING(NUMBER_SETTING) SETTINGS
} setting;

typedef struct {
    index_t values[SETTINGS];
} variant;

/* What the generator proposes for the measured caches. */
typedef struct {
    variant seed;
    int shape_count;
    index_t shapes[MOST_SHAPES][2];
} model;

extern const char *const setting_names[SETTINGS];

void *tunable_library(void);
variant default_variant(int precision);
bool read_model(int precision, model *found);

variant with_setting(variant base, setting which, index_t value); /* clamped to the setting's limits */
bool same_variant(const variant *a, const variant *b);

/* Compiles the variant's tile if need be. */
ending compile_variant(int precision, const variant *wanted, double limit_seconds);

/* Loads compiled code, so only a child process may call it. */
tuning load_variant(int precision, const variant *wanted);
void use_threads(int count); /* 0 for the default */
void apply_tuning(int precision, const tuning *loaded);

tuning *live_tuning(int precision);
const tuning *default_tuning(int precision);
const planner *planner_of(int precision);

/* Variants that are loaded from now on have these costs and measured classes. */
void use_model(int precision, const index_t costs[COSTS], const measured_class *classes, int count);

/* Writes the settings that differ from `base`, or all of them if it is nullptr. */
void write_settings(json *out, const variant *chosen, const variant *base);
