/* What the timing harness knows about each routine. gen/harness.py writes it from the tables of routines. */
#pragma once
#include "call.h"

constexpr int MOST_ARGUMENTS = 24;

typedef enum : char {
    FLAG,
    INTEGER, /* its value is in `rows` */
    ONE,
    SMALL,  /* a number near 0 */
    LENGTH, /* of the array before it, or that array's leading dimension */
    INPUT,
    OUTPUT, /* which is read too, so every call gets a fresh copy */
    ZEROS,  /* the same, of integers */
    PIVOTS, /* integers that count from 1, unless the routine writes them */
    WORK
} argument_kind;

typedef struct {
    argument_kind kind;
    int rows, columns;
    bool real, small, invertible, shuffled; /* shuffled rows make LU pivot */
    /* Entry j of the diagonal is in row diagonal_row + drift j + curve j (j + 1) / 2 of column j, or of the only one.
     */
    int diagonal_row, drift, curve;
} argument;

typedef struct {
    int count;              /* 0 for an unknown routine */
    double flops;           /* in real arithmetic; 0 where nothing needs them */
    const char *size_names; /* each between spaces */
    struct {
        const char *name, *letters; /* the first is the default */
    } flags[4];
    argument arguments[MOST_ARGUMENTS];
} signature;

signature describe_call(const call *shape);
