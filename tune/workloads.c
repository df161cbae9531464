#include "workloads.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "random.h"

typedef struct {
    int least, most;
} range;

/* A family takes its routines in turn. Each call deals the three ranges out to its sizes. */
static const struct {
    const char *name, *routines[4];
    int calls;
    range sizes[3];
} families[FAMILIES] = {
    [LARGE] = {"large", {"gemm"}, 2, {{600, 800}, {900, 1100}, {500, 700}}},
    [SKINNY] = {"skinny", {"gemm", "gemm", "gemm", "syrk"}, 32, {{2, 32}, {2, 600}, {256, 1500}}},
    [STREAMED] = {"streamed", {"gemm"}, 4, {{4, 32}, {900, 1500}, {900, 1500}}},
    [CLUSTERS] = {"k-means", {"kmeans"}, 6, {{2, 100}, {4000, 12000}, {8, 200}}},
    [THREADED_PRODUCTS] = {"threaded products", {"gemm", "syrk", "trsm"}, 30, {{24, 200}, {24, 200}, {24, 200}}},
    [THREADED_VECTORS] = {"threaded vectors", {"gemv", "axpy"}, 20, {{64, 700}, {64, 700}, {64, 700}}},
    [THREADED_FACTORS] = {"threaded factors", {"getrf", "potrf"}, 10, {{130, 700}, {130, 700}, {130, 700}}},
};

const char *family_name(family kind) { return families[kind].name; }

static char either(const char *letters, uint64_t *seed) { return letters[next_random(seed) % 2]; }

static call draw_call(family kind, char precision, const char *stem, uint64_t *seed) {
    call drawn = {.pad = next_random(seed) % 3 ? 0 : 3};
    snprintf(drawn.routine, sizeof drawn.routine, "%c%s", precision, stem);
    int size[3];
    for (int i = 0; i < 3; i++)
        size[i] = draw_size(families[kind].sizes[i].least, families[kind].sizes[i].most,
                            strchr("cz", precision) ? 0.65 : 1, seed);
    const char *name = drawn.routine + 1;
    if (strcmp(name, "trsm") == 0) {
        const char side = either("LR", seed), uplo = either("LU", seed);
        snprintf(drawn.flags, sizeof drawn.flags, "%c%c%cN", side, uplo, either("NT", seed));
        drawn.m = size[side == 'L'], drawn.n = size[side == 'R'];
        return drawn;
    }
    drawn.flags[0] = either(strncmp(name, "ge", 2) == 0 ? "NT" : "LU", seed);
    drawn.flags[1] = either("NT", seed);
    const int turn = kind == CLUSTERS ? 0 : (int)(next_random(seed) % (kind == STREAMED ? 2 : 3));
    drawn.m = size[turn], drawn.n = size[turn ? 0 : 1], drawn.k = size[turn == 2 ? 1 : 2];
    if (strcmp(name, "getrf") == 0) drawn.m = drawn.n;
    if (strcmp(name, "axpy") == 0) drawn.n *= drawn.m;
    return drawn;
}

workload draw_workload(family kind, char precision, shape_seed seed) {
    uint64_t state = 1000 * (uint64_t)kind + seed;
    workload drawn = {.count = families[kind].calls};
    for (int i = 0, turn = 0; i < drawn.count; i++, turn++) {
        if (turn == 4 || !families[kind].routines[turn]) turn = 0;
        drawn.calls[i] = draw_call(kind, precision, families[kind].routines[turn], &state);
    }
    return drawn;
}
