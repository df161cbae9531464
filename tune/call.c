#include "call.h"

#include <dlfcn.h>
#include <err.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "clock.h"
#include "random.h"
#include "signatures.h"

/* Every argument is an address, and a routine ignores those beyond its own. Most need only the first sixteen. */
#define EIGHT_ADDRESSES void *, void *, void *, void *, void *, void *, void *, void *
#define EIGHT_FROM(a) (a)[0], (a)[1], (a)[2], (a)[3], (a)[4], (a)[5], (a)[6], (a)[7]
typedef void usual_routine(EIGHT_ADDRESSES, EIGHT_ADDRESSES);
typedef void long_routine(EIGHT_ADDRESSES, EIGHT_ADDRESSES, EIGHT_ADDRESSES);

constexpr int BATCH_BYTES = 16 << 10;
constexpr int MOST_COPIES = 64;
constexpr size_t PERIOD = 4099;

struct prepared_call {
    call shape;
    signature wanted;
    void *routine;
    bool single;
    int parts, copies, integers[MOST_ARGUMENTS];
    double one[2], small[2];
    size_t answer_bytes, output_bytes; /* the numbers among the outputs come first */
    char *fresh, *outputs, *answer;    /* every timed call gets its own copy of the fresh outputs */
    void *owned[MOST_ARGUMENTS], *arguments[MOST_COPIES][MOST_ARGUMENTS];
};

static void *allocate(size_t bytes) {
    void *block = malloc(bytes + 1);
    if (!block) err(1, "cannot allocate %zu MB for a timing", bytes >> 20);
    return block;
}

static size_t real_bytes(const prepared_call *c) { return c->single ? sizeof(float) : sizeof(double); }

static double get(const prepared_call *c, const void *data, size_t i) {
    // NOLINTNEXTLINE(clang-analyzer-core.*): the operand was filled
    return c->single ? ((const float *)data)[i] : ((const double *)data)[i];
}

static void put(const prepared_call *c, void *data, size_t i, double value) {
    if (c->single) ((float *)data)[i] = (float)value;
    else ((double *)data)[i] = value;
}

static int leading_of(const prepared_call *c, const argument *a) { return (a->rows ? a->rows : 1) + c->shape.pad; }

static size_t bytes_of(const prepared_call *c, const argument *a) {
    const size_t element = real_bytes(c) * (a->real ? 1 : c->parts);
    const size_t bytes = a->kind >= ZEROS ? a->rows * (a->kind == WORK ? element : sizeof(int))
                                          : element * leading_of(c, a) * a->columns;
    return (bytes + 15) / 16 * 16;
}

static void shuffle_rows(const prepared_call *c, const argument *a, char *data, uint64_t seed) {
    const size_t element = real_bytes(c) * c->parts;
    for (size_t j = 0; j < (size_t)a->columns; j++) {
        char *column = data + j * leading_of(c, a) * element;
        uint64_t same = seed;
        for (int i = a->rows - 1; i > 0; i--) {
            char held[2 * sizeof(double)], *x = column + i * element,
                                           *y = column + (size_t)(random_fraction(&same) * (i + 1)) * element;
            memcpy(held, x, element), memmove(x, y, element), memcpy(y, held, element);
        }
    }
}

/* Small entries around a strong real diagonal give a well conditioned, positive definite matrix. */
static void fill_operand(const prepared_call *c, const argument *a, char *data, uint64_t seed) {
    const int order = a->curve ? c->shape.n : a->drift && a->rows < a->columns ? a->rows : a->columns;
    const double spread = a->invertible ? 0.5 / sqrt(a->curve ? order : a->columns) : a->small ? 1.0 / a->rows : 1;
    /* A long operand repeats itself, which is much quicker to make. */
    const size_t bytes = bytes_of(c, a), reals = bytes / real_bytes(c), drawn = reals < PERIOD ? reals : PERIOD;
    for (size_t i = 0; i < drawn; i++) put(c, data, i, spread * (2 * random_fraction(&seed) - 1));
    for (size_t done = drawn * real_bytes(c), period = done; done < bytes; done += period)
        memcpy(data + done, data, bytes - done < period ? bytes - done : period);
    for (int64_t j = 0; a->invertible && j < order; j++) {
        const int64_t place =
            a->diagonal_row + j * (a->drift + (a->curve ? 0 : leading_of(c, a))) + a->curve * j * (j + 1) / 2;
        for (int part = 0; part < c->parts; part++)
            put(c, data, place * c->parts + part, part ? 0 : 2 + random_fraction(&seed));
    }
    if (a->shuffled) shuffle_rows(c, a, data, seed);
}

/* All but the arrays. Fortran's hidden string lengths come last. */
static void list_plain_arguments(prepared_call *c) {
    char *flag = c->shape.flags;
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        const argument *a = &c->wanted.arguments[i];
        void **given = &c->arguments[0][i];
        if (i >= c->wanted.count) *given = (void *)1;
        else if (a->kind == FLAG) *given = flag++;
        else if (a->kind == ONE || a->kind == SMALL) *given = a->kind == ONE ? c->one : c->small;
        else if (a->kind == INTEGER) *given = &c->integers[i], c->integers[i] = a->rows;
        else if (a->kind == LENGTH)
            *given = &c->integers[i], c->integers[i] = a[-1].kind == WORK ? a[-1].rows : leading_of(c, a - 1);
    }
}

double call_flops(const call *shape) { return describe_call(shape).flops * (strchr("cz", shape->routine[0]) ? 4 : 1); }

static prepared_call *begin_call(void *library, const call *shape, const char *suffix) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s_%s", shape->routine, suffix);
    void *routine = dlsym(library, symbol);
    if (!routine || !describe_call(shape).count) return nullptr;

    prepared_call *c = allocate(sizeof *c);
    *c = (prepared_call){.shape = *shape, .wanted = describe_call(shape), .routine = routine};
    c->single = strchr("sc", shape->routine[0]);
    c->parts = strchr("cz", shape->routine[0]) ? 2 : 1;
    put(c, c->one, 0, 1), put(c, c->small, 0, 1e-12), list_plain_arguments(c);
    return c;
}

static inline void make_call(const prepared_call *c, void *const *a) {
    if (c->wanted.count <= 13) ((usual_routine *)c->routine)(EIGHT_FROM(a), EIGHT_FROM(a + 8));
    else ((long_routine *)c->routine)(EIGHT_FROM(a), EIGHT_FROM(a + 8), EIGHT_FROM(a + 16));
}

void call_on_zeros(void *library, const call *shape) {
    prepared_call *c = begin_call(library, shape, "");
    if (!c) errx(1, "the library has no %s", shape->routine);
    for (int i = 0; i < c->wanted.count; i++) {
        const argument *a = &c->wanted.arguments[i];
        if (a->kind < INPUT) continue;
        void *zeros = mmap(nullptr, bytes_of(c, a) + 1, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (zeros == MAP_FAILED) errx(1, "no operand can be as large as %d x %d", a->rows, a->columns);
        for (int row = 0; a->kind == PIVOTS && row < a->rows; row++) ((int *)zeros)[row] = row + 1;
        c->arguments[0][i] = zeros;
    }
    make_call(c, c->arguments[0]), free(c);
}

prepared_call *prepare_call(void *library, const call *shape, const char *suffix) {
    prepared_call *c = begin_call(library, shape, suffix);
    if (!c) return nullptr;
    const argument *all = c->wanted.arguments;
    size_t places[MOST_ARGUMENTS] = {};
    for (argument_kind kind = OUTPUT; kind <= ZEROS; kind++) {
        c->answer_bytes = c->output_bytes;
        for (int i = 0; i < c->wanted.count; i++)
            if (all[i].kind == kind) places[i] = c->output_bytes, c->output_bytes += bytes_of(c, all + i);
    }
    c->copies = (int)fmin(MOST_COPIES, 1 + BATCH_BYTES / (1.0 + (double)c->output_bytes));
    c->fresh = allocate(c->output_bytes), c->outputs = allocate(c->output_bytes * c->copies);
    memset(c->fresh + c->answer_bytes, 0, c->output_bytes - c->answer_bytes);
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        const argument_kind kind = i < c->wanted.count ? all[i].kind : FLAG;
        if (kind == INPUT || kind >= PIVOTS) c->arguments[0][i] = c->owned[i] = allocate(bytes_of(c, all + i));
        if (kind == INPUT || kind == OUTPUT)
            fill_operand(c, all + i, kind == INPUT ? c->owned[i] : c->fresh + places[i], i);
        for (int row = 0; kind == PIVOTS && row < all[i].rows; row++) ((int *)c->owned[i])[row] = row + 1;
        for (int copy = 0; copy < c->copies; copy++)
            c->arguments[copy][i] =
                kind == OUTPUT || kind == ZEROS ? c->outputs + copy * c->output_bytes + places[i] : c->arguments[0][i];
    }
    return c;
}

void free_call(prepared_call *ready) {
    for (int i = 0; i < MOST_ARGUMENTS; i++) free(ready->owned[i]);
    free(ready->fresh), free(ready->outputs), free(ready->answer), free(ready);
}

double time_call(prepared_call *ready, double seconds) {
    const double end = now() + seconds;
    for (double best = INFINITY;;) {
        for (int copy = 0; copy < ready->copies; copy++)
            memcpy(ready->outputs + copy * ready->output_bytes, ready->fresh, ready->output_bytes);
        const double start = now();
        for (int copy = 0; copy < ready->copies; copy++) make_call(ready, ready->arguments[copy]);
        const double finish = now();
        best = fmin(best, (finish - start) / ready->copies);
        if (finish - start > 1e-4) ready->copies = 1; /* long enough to time alone */
        if (finish >= end) return best;
    }
}

void remember_answer(prepared_call *ready) {
    if (!ready->answer) ready->answer = allocate(ready->output_bytes);
    memcpy(ready->answer, ready->outputs, ready->output_bytes);
}

static bool is_near(const prepared_call *ready, const char *answer) {
    const size_t reals = ready->answer_bytes / real_bytes(ready);
    const double terms = fmax(ready->shape.k, fmax(ready->shape.m, ready->shape.n));
    double largest = 1;
    for (size_t i = 0; i < reals; i++) largest = fmax(largest, fabs(get(ready, answer, i)));
    const double tolerance = (ready->single ? FLT_EPSILON : DBL_EPSILON) * (16 + 2 * sqrt(terms)) * largest;
    for (size_t i = 0; i < reals; i++)
        if (!(fabs(get(ready, ready->outputs, i) - get(ready, answer, i)) <= tolerance)) return false;
    return true;
}

bool same_answer(const prepared_call *ready) { return is_near(ready, ready->answer); }
bool same_outputs(const prepared_call *a, const prepared_call *b) { return is_near(a, b->outputs); }
