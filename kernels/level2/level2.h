/* The level 2 routines as the entry points call them. */
#pragma once
#include "columns.h"

/* y = alpha A x + beta y. For symv, A is one triangle of a symmetric or Hermitian matrix. */
INTERNAL void gemv(scalar alpha, const operand *a, const strided *x, scalar beta, const strided *y) TYPED(gemv);
INTERNAL void symv(scalar alpha, const operand *a, const strided *x, scalar beta, const strided *y) TYPED(symv);

constexpr int SMALL_GEMV = 512;
constexpr int SMALL_SYMMETRIC_VECTORS = 64;
INTERNAL void small_symv(scalar alpha, const operand *a, const scalar *x, scalar beta, scalar *y) TYPED(small_symv);

INTERNAL void trmv(const operand *a, bool unit_diagonal, const strided *x) TYPED(trmv);
INTERNAL void trsv(const operand *a, bool unit_diagonal, const strided *x) TYPED(trsv);

typedef enum { PLAIN_OUTER, CONJUGATE_OUTER, HERMITIAN_ONCE, HERMITIAN_TWICE } outer_kind;

/* A += alpha x y^T, with y conjugated unless plain; if twice, A += conj(alpha) y x^H too. */
INTERNAL void add_outer_products(outer_kind kind, scalar alpha, const strided *x, const strided *y, const operand *a)
    TYPED(add_outer_products);
