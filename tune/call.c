#include "call.h"

#include <dlfcn.h>
#include <err.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "clock.h"
#include "random.h"
#include "signatures.h"

/* Every argument is an address, and a routine ignores those beyond its own. */
typedef void fortran_routine(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *,
                             void *, void *, void *, void *, void *);

constexpr int MOST_ARGUMENTS = 16;
constexpr int BATCH_BYTES = 16 << 10;
constexpr int MOST_COPIES = 64;
constexpr size_t PERIOD = 4099;

typedef struct {
    void *data;
    int leading;
    size_t reals;
} operand;

struct prepared_call {
    call shape;
    fortran_routine *routine;
    bool single;
    int parts, copies, output_argument, unit, info, *pivots, work_count;
    void *tau, *work;
    double alpha[2], beta[2];
    operand operands[OPERANDS];
    size_t output_bytes;
    char *outputs, *answer; /* every timed call gets a fresh copy of the output operand */
    void *arguments[MOST_ARGUMENTS];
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

static void shuffle_rows(const prepared_call *c, const operand *a, int rows, uint64_t seed) {
    const size_t element = real_bytes(c) * c->parts;
    for (char *column = a->data; column < (char *)a->data + a->reals * real_bytes(c); column += a->leading * element) {
        uint64_t same = seed;
        for (int i = rows - 1; i > 0; i--) {
            char held[2 * sizeof(double)], *x = column + i * element,
                                           *y = column + (size_t)(random_fraction(&same) * (i + 1)) * element;
            memcpy(held, x, element), memmove(x, y, element), memcpy(y, held, element);
        }
    }
}

static operand make_operand(const prepared_call *c, extent size, uint64_t seed) {
    operand made = {.leading = (size.rows ? size.rows : 1) + c->shape.pad};
    made.reals = (size_t)made.leading * size.columns * c->parts;
    made.data = allocate(made.reals * real_bytes(c));
    /* Small entries around a strong real diagonal give a well conditioned, positive definite matrix. */
    const double spread = size.invertible ? 0.5 / sqrt(size.columns) : 1;
    /* A long operand repeats itself, which is much quicker to make. */
    const size_t drawn = made.reals < PERIOD ? made.reals : PERIOD, bytes = made.reals * real_bytes(c);
    for (size_t i = 0; i < drawn; i++) put(c, made.data, i, spread * (2 * random_fraction(&seed) - 1));
    for (size_t done = drawn * real_bytes(c), period = done; done < bytes; done += period)
        memcpy((char *)made.data + done, made.data, bytes - done < period ? bytes - done : period);
    for (int j = 0; size.invertible && (size.band || j < size.rows) && j < size.columns; j++)
        for (int part = 0; part < c->parts; part++)
            put(c, made.data, ((size_t)j * made.leading + (size.band ? size.diagonal_row : j)) * c->parts + part,
                part ? 0 : 2 + random_fraction(&seed));
    if (size.shuffled) shuffle_rows(c, &made, size.rows, seed);
    return made;
}

static void list_arguments(prepared_call *c, const char *letters) {
    void **next = c->arguments;
    char *flag = c->shape.flags;
    for (; *letters; letters++) {
        const char *names = "ABCabc", *named = strchr(names, *letters);
        if (named) {
            operand *which = &c->operands[(named - names) % OPERANDS];
            if (which == &c->operands[OUTPUT]) c->output_argument = (int)(next - c->arguments);
            *next++ = which->data;
            *next++ = named - names < OPERANDS ? &which->leading : &c->unit;
            continue;
        }
        void *plain[] = {flag,      &c->shape.m, &c->shape.n, &c->shape.k, c->alpha,      c->beta,
                         c->pivots, &c->info,    c->tau,      c->work,     &c->work_count};
        const char *order = "fmnkxypitwl";
        *next++ = plain[strchr(order, *letters) - order];
        flag += *letters == 'f';
    }
    while (next < c->arguments + MOST_ARGUMENTS) *next++ = (void *)1; /* Fortran's hidden string lengths */
}

double call_flops(const call *shape) { return describe_call(shape).flops * (strchr("cz", shape->routine[0]) ? 4 : 1); }

static prepared_call *begin_call(void *library, const call *shape, const char *suffix) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s_%s", shape->routine, suffix);
    void *routine = dlsym(library, symbol);
    if (!routine || !describe_call(shape).arguments) return nullptr;

    prepared_call *c = allocate(sizeof *c);
    *c = (prepared_call){
        .shape = *shape, .routine = (fortran_routine *)routine, .unit = 1, .output_argument = MOST_ARGUMENTS - 1};
    c->single = strchr("sc", shape->routine[0]);
    c->parts = strchr("cz", shape->routine[0]) ? 2 : 1;
    put(c, c->alpha, 0, 1), put(c, c->beta, 0, 1);
    c->pivots = allocate(sizeof(int) * shape->n);
    if (strchr(describe_call(shape).arguments, 'w')) {
        c->work_count = (int)fmin(INT_MAX, 128.0 * shape->n + 8192);
        c->tau = allocate(sizeof(double[2]) * shape->n), c->work = allocate(sizeof(double[2]) * c->work_count);
    }
    return c;
}

static inline void make_call(const prepared_call *c) {
    void *const *a = c->arguments;
    c->routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15]);
}

void call_on_zeros(void *library, const call *shape) {
    prepared_call *c = begin_call(library, shape, "");
    if (!c) errx(1, "the library has no %s", shape->routine);
    const signature wanted = describe_call(shape);
    for (int i = 0; i < OPERANDS; i++) {
        const extent size = wanted.operands[i];
        const size_t bytes = (size_t)size.rows * size.columns * c->parts * real_bytes(c) + 1;
        void *zeros = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (zeros == MAP_FAILED) errx(1, "no operand can be as large as %d x %d", size.rows, size.columns);
        c->operands[i] = (operand){zeros, size.rows ? size.rows : 1, 0};
    }
    list_arguments(c, wanted.arguments), make_call(c);
    free(c->pivots), free(c->tau), free(c->work), free(c);
}

prepared_call *prepare_call(void *library, const call *shape, const char *suffix) {
    prepared_call *c = begin_call(library, shape, suffix);
    if (!c) return nullptr;
    const signature wanted = describe_call(shape);
    for (int i = 0; i < OPERANDS; i++) c->operands[i] = make_operand(c, wanted.operands[i], i);
    c->output_bytes = c->operands[OUTPUT].reals * real_bytes(c);
    c->copies = (int)fmin(MOST_COPIES, 1 + BATCH_BYTES / (1.0 + (double)c->output_bytes));
    c->outputs = allocate(c->output_bytes * c->copies);
    list_arguments(c, wanted.arguments);
    return c;
}

void free_call(prepared_call *ready) {
    for (int i = 0; i < OPERANDS; i++) free(ready->operands[i].data);
    free(ready->outputs), free(ready->answer), free(ready->pivots), free(ready->tau), free(ready->work), free(ready);
}

double time_call(prepared_call *ready, double seconds) {
    void **a = ready->arguments;
    const double end = now() + seconds;
    for (double best = INFINITY;;) {
        for (int copy = 0; copy < ready->copies; copy++)
            memcpy(ready->outputs + copy * ready->output_bytes, ready->operands[OUTPUT].data, ready->output_bytes);
        const double start = now();
        int calls = 0;
        do {
            a[ready->output_argument] = ready->outputs + calls * ready->output_bytes;
            make_call(ready);
        } while (++calls < ready->copies);
        const double finish = now();
        best = fmin(best, (finish - start) / calls);
        if (finish - start > 1e-4) ready->copies = 1; /* long enough to time alone */
        if (finish >= end) return best;
    }
}

void remember_answer(prepared_call *ready) {
    if (!ready->answer) ready->answer = allocate(ready->output_bytes);
    memcpy(ready->answer, ready->outputs, ready->output_bytes);
}

bool same_answer(const prepared_call *ready) {
    const size_t reals = ready->operands[OUTPUT].reals;
    const double terms = fmax(ready->shape.k, fmax(ready->shape.m, ready->shape.n));
    double largest = 1;
    for (size_t i = 0; i < reals; i++) largest = fmax(largest, fabs(get(ready, ready->answer, i)));
    const double tolerance = (ready->single ? FLT_EPSILON : DBL_EPSILON) * (16 + 2 * sqrt(terms)) * largest;
    for (size_t i = 0; i < reals; i++)
        if (!(fabs(get(ready, ready->outputs, i) - get(ready, ready->answer, i)) <= tolerance)) return false;
    return true;
}
