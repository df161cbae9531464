/* Products the plain way, in higher precision. */
#pragma once
#include "calling.h"

typedef struct {
    const operand *matrix;
    char op; /* N, T or C */
    wide (*value)(const operand *, char, int, int);
} term;

static inline term old(const operand *matrix, char op) { return (term){matrix, op, old_value}; }

/* Copies of A's rows and B's columns, for an m by n product. */
typedef struct {
    scalar *rows, *columns;
    int k;
} factors;

factors gather_factors(term a, term b, int m, int n, int k);
void free_factors(const factors *f);
#define FACTORS [[gnu::cleanup(free_factors)]] const factors

wide entry_of(const factors *f, int i, int j, int terms); /* the first so many terms of that element */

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
