/* What the timing harness knows about each routine. gen/harness.py writes it from the table of routines. */
#pragma once
#include "call.h"

constexpr int OUTPUT = 2;
constexpr int OPERANDS = 3;

typedef struct {
    int rows, columns;
    bool invertible, shuffled; /* shuffled rows make LU pivot */
    bool band;
    int diagonal_row; /* of a band */
} extent;

typedef struct {
    /* A letter for each argument: f a flag; m, n, k; x alpha; y beta; p pivots; t tau; w work and l its length; i info.
     * A, B and C are the operands with their leading dimensions, or in lower case with an increment of 1. C is the
     * output. nullptr for an unknown routine. */
    const char *arguments;
    const char *flag_names[4];
    double flops; /* in real arithmetic */
    extent operands[OPERANDS];
} signature;

signature describe_call(const call *shape);
