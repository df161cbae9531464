/* Test matrices. Each ends or starts at an unreadable page, and holds NaN wherever a routine must not look. */
#pragma once
#include <complex.h>

#include "cblas.h"
#include "check.h"
#include "tile.h"

#if defined PRECISION_s || defined PRECISION_c
typedef double wide_real;
#define EPSILON FLT_EPSILON
#elif defined EMULATED /* long double would be software inside an emulator, and the tolerance allows for this */
typedef double wide_real;
#define EPSILON DBL_EPSILON
#else
typedef long double wide_real;
#define EPSILON DBL_EPSILON
#endif

/* The oracle's number: a higher precision, and the sum of the sizes of the terms that made it. */
typedef struct {
    wide_real re, im, size;
} wide;

static inline wide_real wide_absolute(wide_real x) { return x < 0 ? -x : x; }

static inline wide widened(scalar x) {
    const wide_real re = creal(x), im = cimag(x);
    return (wide){re, im, wide_absolute(re) + wide_absolute(im)};
}

static inline scalar narrowed(wide x) { return (scalar)__builtin_complex((real)x.re, (real)x.im); }

static inline wide wide_sum(wide x, wide y) { return (wide){x.re + y.re, x.im + y.im, x.size + y.size}; }

static inline wide wide_product(wide x, wide y) {
    if (PARTS == 1) return (wide){x.re * y.re, 0, x.size * y.size};
    return (wide){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re, x.size * y.size};
}

static inline wide wide_conjugate(wide x) { return (wide){x.re, -x.im, x.size}; }

typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR, UNIT_TRIANGULAR } structure;
typedef enum { FULL, BANDED, PACKED, STRIDED } storage;

typedef struct {
    int rows, columns;
    structure form;
    char uplo; /* unless general */
    storage kept;
    int below, above; /* if banded */
    bool row_major;
    int leading;  /* or the increment if strided; chosen at random if left 0 */
    bool ignored; /* all NaN: the routine must not read it */
    scalar *data, *before;
    size_t count;
} operand;

/* Operands last until the next call of this. */
void forget_operands(void);
operand make_operand(operand wanted);
static inline operand make_vector(int count, bool ignored) {
    return make_operand((operand){count, .kept = STRIDED, .ignored = ignored});
}

/* Moves later operands this many reals away from their unreadable page. */
void shift_operands(int reals);

/* A hash of every output that has been checked since it was last taken. */
void record_bits(const void *data, size_t bytes);
uint64_t take_recorded_bits(void);

scalar *slot(const operand *a, int i, int j); /* nullptr for an element that is not stored */

/* Element (i, j) of op(A), before the routine ran and after. */
wide old_value(const operand *a, char op, int i, int j);
wide new_value(const operand *a, char op, int i, int j);

void expect_near(wide got, wide wanted, int terms);
void expect_unchanged(const operand *a);
void expect_padding_unchanged(const operand *a);

scalar random_scalar(void);
scalar random_factor(void); /* often 0, 1 or -1 */
