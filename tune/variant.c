#include "variant.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#define NAME_SETTING(name, ...) #name,
const char *const setting_names[SETTINGS] = {EACH_SETTING(NAME_SETTING)};

#define LIMIT_SETTING(name, least, most) {least, most},
static const index_t limits[SETTINGS][2] = {EACH_SETTING(LIMIT_SETTING)};

static void *open_library(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) errx(1, "%s", dlerror());
    return library;
}

static tuning *const *live;
static const planner *const *planners;
static tuning defaults[PRECISIONS], modelled[PRECISIONS];

void *tunable_library(void) {
    static void *library;
    if (library) return library;
    library = open_library("build/tune/libtunable.so");
    live = dlsym(library, "attune_tunings"), planners = dlsym(library, "attune_planners");
    for (int p = 0; p < PRECISIONS; p++) defaults[p] = modelled[p] = *live[p];
    return library;
}

variant default_variant(int precision) {
    tunable_library();
#define READ_SETTING(name, ...) defaults[precision].name,
    return (variant){{EACH_SETTING(READ_SETTING)}};
}

bool read_model(int precision, model *found) {
    char *path = formatted("build/tune/model-%c", PRECISION_LETTERS[precision]);
    char *text = run_shell(60, "$MAKE -s %s >>build/tune/log 2>&1", path) == FINISHED ? read_text(path) : nullptr;
    free(path);
    if (!text) return false;
    char *at = text;
    for (int s = 0; s < SETTINGS; s++) found->seed.values[s] = strtol(at, &at, 10);
    found->shape_count = (int)min(MOST_SHAPES, strtol(at, &at, 10));
    for (int i = 0; i < 2 * found->shape_count; i++) found->shapes[i / 2][i % 2] = strtol(at, &at, 10);
    free(text);
    return true;
}

variant with_setting(variant base, setting which, index_t value) {
    base.values[which] = max(limits[which][0], min(limits[which][1], value));
    return base;
}

bool same_variant(const variant *a, const variant *b) { return memcmp(a, b, sizeof *a) == 0; }

static char *tile_path(int precision, const variant *v) {
    return formatted("build/tune/tiles/%c/%d-%d-%d-%d.so", PRECISION_LETTERS[precision],
                     (int)v->values[SET_tile_vectors], (int)v->values[SET_tile_columns], (int)v->values[SET_unroll],
                     (int)v->values[SET_prefetch]);
}

/* nullptr where the library already has this tile. */
static char *own_tile_path(int precision, const variant *wanted) {
    const variant standard = default_variant(precision);
    char *path = tile_path(precision, wanted), *built_in = tile_path(precision, &standard);
    if (strcmp(path, built_in) == 0) free(path), path = nullptr;
    free(built_in);
    return path;
}

ending compile_variant(int precision, const variant *wanted, double limit_seconds) {
    char *path = own_tile_path(precision, wanted);
    const ending end =
        path ? run_shell(limit_seconds, "[ -f %s ] || $MAKE -s %s >>build/tune/log 2>&1", path, path) : FINISHED;
    free(path);
    return end;
}

tuning load_variant(int precision, const variant *wanted) {
    char *path = own_tile_path(precision, wanted);
    tuning loaded = modelled[precision];
#define WRITE_SETTING(name, ...) loaded.name = wanted->values[SET_##name];
    EACH_SETTING(WRITE_SETTING)
    if (path) loaded.packed_tile = *(tile **)dlsym(open_library(path), "candidate");
    free(path);
    return loaded;
}

void use_threads(int count) { ((void (*)(int))dlsym(tunable_library(), "attune_set_num_threads"))(count); }

void apply_tuning(int precision, const tuning *loaded) { *live[precision] = *loaded, planners[precision]->forget(); }

tuning *live_tuning(int precision) { return tunable_library(), live[precision]; }
const tuning *default_tuning(int precision) { return tunable_library(), &defaults[precision]; }
const planner *planner_of(int precision) { return tunable_library(), planners[precision]; }

void use_model(int precision, const index_t costs[COSTS], const measured_class *classes, int count) {
    tunable_library();
    memcpy(modelled[precision].costs, costs, sizeof modelled->costs);
    modelled[precision].measured = classes, modelled[precision].measured_count = count;
}

void write_settings(json *out, const variant *chosen, const variant *base) {
    for (int s = 0; s < SETTINGS; s++)
        if (!base || chosen->values[s] != base->values[s]) json_integer(out, setting_names[s], chosen->values[s]);
}
