/* Products the plain way, in higher precision. */
#pragma once
#include "calling.h"

typedef struct {
    const operand *matrix;
    char op; /* N, T or C */
    wide (*value)(const operand *, char, int, int);
} term;

static inline term old(const operand *matrix, char op) { return (term){matrix, op, old_value}; }

/* alpha A B, for an inner size k. */
typedef struct {
    scalar alpha;
    term a, b;
    int k;
} product_term;

/* Checks every stored element of C against beta C plus the products, and that nothing else changed. */
void expect_products(const operand *c, scalar beta, int count, const product_term *products);

/* Checks that the new B solves op(T) X = alpha B, or X op(T) = alpha B. */
void expect_solution(char side, term t, scalar alpha, const operand *b);

void expect_real_diagonal(const operand *c);
