#include "classes.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "signatures.h"

/* A step runs from just above one edge to the next. Each edge is also one of the planner's. */
static const int coarse[] = {1, 4, 8, 16, 32, 128, 512, 4096, 0},
                 middling[] = {1, 4, 8, 16, 32, 64, 128, 256, 512, 2048, 0},
                 fine[] = {1, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 0},
                 bands[] = {1, 4, 6, 8, 12, 16, 24, 32, 64, 128, 0},
                 long_vectors[] = {16384, 65536, 1 << 18, 1 << 20, 0};

/* Flags are alternatives. A ? is either triangle, which the planner does not tell apart. */
static const struct {
    const char *name, *real_stem, *complex_stem, *sizes;
    const int *edges;
    double share;
    const char *flags[4];
} families[] = {
    {"level 1", "axpy", "axpy", "n", long_vectors, 0.01, {""}},
    {"dot", "dot", "dotu", "n", long_vectors, 0.01, {""}},
    {"gemv", "gemv", "gemv", "mn", middling, 0.07, {"N", "T"}},
    {"symv", "symv", "hemv", "n", fine, 0.02, {"?"}},
    {"trsv", "trsv", "trsv", "n", middling, 0.01, {"?NN", "?TN"}},
    {"gemm", "gemm", "gemm", "mnk", coarse, 0.35, {"NN", "NT", "TN", "TT"}},
    {"ger", "ger", "geru", "mn", middling, 0.03, {""}},
    {"syrk", "syrk", "syrk", "nk", middling, 0.1, {"?N", "?T"}},
    {"trsm", "trsm", "trsm", "mn", middling, 0.11, {"R?NN", "R?TN", "L?NN", "L?TN"}},
    {"trmm", "trmm", "trmm", "mn", coarse, 0.03, {"R?NN", "R?TN", "L?NN", "L?TN"}},
    {"symm", "symm", "symm", "mn", coarse, 0.03, {"L?", "R?"}},
    {"syr2k", "syr2k", "syr2k", "nk", middling, 0.03, {"?N", "?T"}},
    {"potrf", "potrf", "potrf", "n", fine, 0.06, {"L", "U"}},
    {"getrf", "getrf", "getrf", "n", fine, 0.06, {""}},
    {"oblong getrf", "getrf", "getrf", "mn", coarse, 0.03, {""}},
    {"geqrf", "geqrf", "geqrf", "mn", coarse, 0.04, {""}},
    {"pbtrf", "pbtrf", "pbtrf", "k", bands, 0.005, {"L", "U"}},
    {"gbtrf", "gbtrf", "gbtrf", "k", bands, 0.005, {""}},
};
const int class_family_count = sizeof families / sizeof *families;

const char *class_family_name(int family) { return families[family].name; }
double class_family_share(int family) { return families[family].share; }

/* Above these a call is drawn smaller, and a class whose smallest call exceeds the second pair is left to the model. */
constexpr double USUAL_FLOPS = 8e6;
constexpr double USUAL_ELEMENTS = 3e5;
constexpr double MOST_FLOPS = 3e8;
constexpr double MOST_FLOPS_OF_A_FACTORISATION = 1.3e9;
constexpr double MOST_ELEMENTS = 2.5e6;

/* A factorisation's best plan changes with its order, however large. */
static int last_step_reach(int family) {
    return families[family].edges == fine || families[family].edges == bands ? 2 : 16;
}

/* `places` has each size's place in its step, from 0 to 1. */
static call call_at(call_class c, char precision, const double places[3], char uplo) {
    call shape = {.m = 1, .n = 1, .k = 1};
    auto f = &families[c.family];
    snprintf(shape.routine, sizeof shape.routine, "%c%s", precision,
             strchr("sd", precision) ? f->real_stem : f->complex_stem);
    for (int i = 0; f->flags[c.flags][i]; i++)
        shape.flags[i] = f->flags[c.flags][i] == '?' ? uplo : f->flags[c.flags][i];
    for (int d = 0; f->sizes[d]; d++) {
        const int *edge = f->edges + c.steps[d];
        const double least = edge[0] + 0.5, most = (edge[1] ? edge[1] : last_step_reach(c.family) * edge[0]) + 0.49;
        *(f->sizes[d] == 'm'   ? &shape.m
          : f->sizes[d] == 'n' ? &shape.n
                               : &shape.k) = (int)lround(least * pow(most / least, places[d]));
    }
    if (f->edges == bands) shape.n = 200 + 2 * shape.k;
    if (!strchr(f->sizes, 'm')) shape.m = shape.n;
    return shape;
}

static double elements_of(const call *shape) {
    const signature s = describe_call(shape);
    double elements = 0;
    for (const argument *a = s.arguments; a < s.arguments + s.count; a++) elements += (double)a->rows * a->columns;
    return elements;
}

static double least_work(call_class c, char precision) {
    const call least = call_at(c, precision, (double[3]){}, 'L');
    const double most = families[c.family].edges == fine ? MOST_FLOPS_OF_A_FACTORISATION : MOST_FLOPS;
    const bool too_much = call_flops(&least) > most || elements_of(&least) > MOST_ELEMENTS / (precision == 'z' ? 2 : 1);
    return too_much ? INFINITY : call_flops(&least) + 20 * elements_of(&least);
}

static int cheapest_first(const void *a, const void *b, void *precision) {
    const double x = least_work(*(const call_class *)a, *(char *)precision),
                 y = least_work(*(const call_class *)b, *(char *)precision);
    return (x > y) - (x < y);
}

static int step_count(int family) {
    int steps = 1;
    while (families[family].edges[steps]) steps++;
    return steps;
}

static int class_count(int family) {
    int flags = 0;
    while (flags < 4 && families[family].flags[flags]) flags++;
    return flags * (int)pow(step_count(family), (double)strlen(families[family].sizes));
}

static call_class nth_class(int family, int number) {
    call_class c = {.family = family};
    for (int d = 0; families[family].sizes[d]; d++, number /= step_count(family))
        c.steps[d] = number % step_count(family);
    c.flags = number;
    return c;
}

int list_classes(int family, char precision, call_class **found) {
    int count = 0;
    if (!(*found = calloc(class_count(family), sizeof **found))) err(1, "out of memory");
    for (int number = 0; number < class_count(family); number++)
        if (isfinite(least_work(nth_class(family, number), precision))) (*found)[count++] = nth_class(family, number);
    qsort_r(*found, count, sizeof **found, cheapest_first, &precision);
    return count;
}

call draw_from_class(call_class from, char precision, uint64_t *seed) {
    double places[3];
    /* The top of a step is often a power of two, which programs like and caches do not. */
    for (int d = 0; d < 3; d++) places[d] = next_random(seed) % 6 ? random_fraction(seed) : 1;
    const char uplo = "LU"[next_random(seed) % 2];
    const call least = call_at(from, precision, (double[3]){}, uplo);
    const double flops = fmax(USUAL_FLOPS, 2 * call_flops(&least)),
                 elements = fmax(USUAL_ELEMENTS, 2 * elements_of(&least));
    for (;;) {
        call drawn = call_at(from, precision, places, uplo);
        drawn.pad = next_random(seed) % 3 ? 0 : 3;
        if (call_flops(&drawn) <= flops && elements_of(&drawn) <= elements &&
            (drawn.m != drawn.n || !strstr(families[from.family].name, "oblong")))
            return drawn;
        const int d = (int)(next_random(seed) % 3);
        places[d] = places[d] < 0.02 ? random_fraction(seed) : places[d] * 0.7;
    }
}

call draw_any_call(char precision, uint64_t *seed, int *family) {
    double place = random_fraction(seed);
    for (*family = 0; *family + 1 < class_family_count && (place -= families[*family].share) > 0;) ++*family;
    for (;;) {
        const call_class c = nth_class(*family, (int)(next_random(seed) % class_count(*family)));
        /* A long call takes the time of many short ones, so it comes up less often. */
        if (least_work(c, precision) * pow(random_fraction(seed), 2) < USUAL_FLOPS)
            return draw_from_class(c, precision, seed);
    }
}

measured_class box_around(int family, problem p) {
    measured_class box = {.op = p.op, .layout = p.layout & MEASURED_LAYOUTS};
    for (int d = 0; d < 3; d++) {
        const int *edge = families[family].edges;
        while (edge[1] && p.sizes[d] > edge[1]) edge++;
        box.least[d] = p.sizes[d] == 1 ? 1 : edge[0] + 1, box.most[d] = p.sizes[d] == 1 ? 1
                                                                        : edge[1] ? edge[1]
                                                                                  : last_step_reach(family) * edge[0];
    }
    return box;
}
