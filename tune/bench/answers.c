/* Each answer is checked by multiplying a random vector through both sides, which needs no second library. */
#include "answers.h"

#include <complex.h>
#include <dlfcn.h>
#include <err.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"

typedef double complex number;
constexpr int LARGEST = 700;

typedef struct {
    void *library;
    char precision;
    int n, pivots[LARGEST], integer_work[5 * LARGEST + 3];
    void *a, *b, *given, *work, *real_work;
    number x[LARGEST], one; /* `one` is in the precision's own form */
    uint64_t seed;
} problem;

static bool is_complex(const problem *p) { return strchr("cz", p->precision); }
static bool is_single(const problem *p) { return strchr("sc", p->precision); }
static size_t matrix_bytes(const problem *p) {
    return (size_t)p->n * p->n * (is_single(p) ? 4 : 8) * (1 + is_complex(p));
}

static double real_at(const problem *p, const void *at, int i) {
    return is_single(p) ? ((float *)at)[i] : ((double *)at)[i];
}

static number get(const problem *p, const void *at, int i) {
    return is_complex(p) ? real_at(p, at, 2 * i) + I * real_at(p, at, 2 * i + 1) : real_at(p, at, i);
}

static void put(const problem *p, void *at, int i, number x) {
    for (int part = 0, parts = 1 + is_complex(p); part < parts; part++)
        if (is_single(p)) ((float *)at)[parts * i + part] = (float)(part ? cimag(x) : creal(x));
        else ((double *)at)[parts * i + part] = part ? cimag(x) : creal(x);
}

static number draw(problem *p) {
    return random_fraction(&p->seed) - 0.5 + I * is_complex(p) * (random_fraction(&p->seed) - 0.5);
}

/* Hermitian and well conditioned. The original stays in `given`, and B starts as a copy. */
static void start(problem *p) {
    for (int j = 0; j < p->n; j++) {
        put(p, p->given, j + j * p->n, 3 + creal(p->x[j] = draw(p)));
        for (int i = 0; i < j; i++)
            put(p, p->given, i + j * p->n, draw(p) / sqrt(p->n)),
                put(p, p->given, j + i * p->n, conj(get(p, p->given, i + j * p->n)));
    }
    memcpy(p->a, p->given, matrix_bytes(p)), memcpy(p->b, p->given, matrix_bytes(p));
}

static number *times(const problem *p, const void *matrix, const number *x, number y[LARGEST]) {
    memset(y, 0, p->n * sizeof *y);
    for (int j = 0; j < p->n; j++)
        for (int i = 0; i < p->n; i++) y[i] += get(p, matrix, i + j * p->n) * x[j];
    return y;
}

#define TIMES(matrix, x) times(p, matrix, x, (number[LARGEST]){})

static bool agree(const problem *p, const number *x, const number *y) {
    double error = 0, size = 0;
    for (int i = 0; i < p->n; i++) error += cabs(x[i] - y[i]), size += cabs(y[i]);
    return error <= 100 * sqrt(p->n) * (is_single(p) ? FLT_EPSILON : DBL_EPSILON) * size && size > 0;
}

static bool run(const problem *p, const char *stem, void *const a[13]) {
    char symbol[16];
    snprintf(symbol, sizeof symbol, "%c%s_", p->precision, stem);
    void (*routine)(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *,
                    void *, size_t, size_t) = dlsym(p->library, symbol);
    if (routine) routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], 1, 1);
    return routine;
}

#define RUN(stem, ...) (start(p), run(p, stem, (void *[13]){__VA_ARGS__}) && ++*calls)

static const char *wrong_at_order(problem *p, int *calls) {
    int *n = &p->n, info = 0, count = 3 * LARGEST * LARGEST, integer_count = 5 * LARGEST + 3;
    if (RUN("gemm", "N", "C", n, n, n, &p->one, p->a, n, p->given, n, &(number){}, p->b, n) &&
        !agree(p, TIMES(p->b, p->x), TIMES(p->given, TIMES(p->given, p->x))))
        return "gemm";
    if (RUN("gesv", n, n, p->a, n, p->pivots, p->b, n, &info) && !agree(p, TIMES(p->b, p->x), p->x)) return "gesv";
    if (RUN("posv", "L", n, n, p->a, n, p->b, n, &info) && !agree(p, TIMES(p->b, p->x), p->x)) return "posv";
    if (RUN("gels", "N", n, n, n, p->a, n, p->b, n, p->work, &count, &info) && !agree(p, TIMES(p->b, p->x), p->x))
        return "gels";
    const bool ran = is_complex(p) ? RUN("heevd", "V", "U", n, p->a, n, p->b, p->work, &count, p->real_work, &count,
                                         p->integer_work, &integer_count, &info)
                                   : RUN("syevd", "V", "U", n, p->a, n, p->b, p->work, &count, p->integer_work,
                                         &integer_count, &info);
    number scaled[LARGEST];
    for (int i = 0; i < *n; i++) scaled[i] = p->x[i] * real_at(p, p->b, i);
    return ran && !agree(p, TIMES(p->given, TIMES(p->a, p->x)), TIMES(p->a, scaled)) ? "syevd" : nullptr;
}

const char *find_wrong_answer(void *library, char precision, int *calls) {
    constexpr int SQUARE = LARGEST * LARGEST;
    number *room = calloc(9, SQUARE * sizeof *room);
    if (!room) err(1, "out of memory");
    problem p = {library,
                 precision,
                 .a = room,
                 .b = room + SQUARE,
                 .given = room + 2 * SQUARE,
                 .work = room + 3 * SQUARE,
                 .real_work = room + 6 * SQUARE};
    put(&p, &p.one, 0, 1);
    const char *wrong = nullptr;
    for (p.n = 1; p.n <= LARGEST && !wrong; p.n += 1 + p.n * p.n / (16 + p.n)) wrong = wrong_at_order(&p, calls);
    free(room);
    return wrong;
}
