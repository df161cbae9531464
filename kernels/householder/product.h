/* Products of reflectors, kept in the columns of a matrix as LAPACK keeps them. */
#pragma once
#include "level3/level3.h"

/* Q = H1 H2 ... Hk, each with its 1 on the diagonal and the rest below. Or, backward, Q = Hk ... H2 H1, each with its
 * 1 on the diagonal that ends in the last row, and the rest above. */
typedef struct {
    view v;
    const scalar *tau;
    bool backward, conjugate_tau;
} reflectors;

constexpr int WIDEST_REFLECTION = 64;  /* reflectors that are applied as one */
constexpr int LONGEST_IN_A_COPY = 256; /* rows, for those that are applied one by one in a working copy */

/* C = Q C, or Q^H C. */
INTERNAL void apply_reflectors(reflectors q, bool adjoint, view c) TYPED(apply_reflectors);

/* Overwrites `a` with Q's first columns, or if backward its last. It holds the reflectors in its own first or last. */
INTERNAL void form_reflectors(reflectors q, view a) TYPED(form_reflectors);

/* QR and QL keep their reflectors in columns. LQ and RQ keep those of Q^H in rows, conjugated. */
typedef enum { QR, QL, LQ, RQ } orthogonal_form;

INLINE void apply_q(orthogonal_form form, bool left, bool with_adjoint, view a, const scalar *tau, view c) {
    const bool in_rows = form >= LQ;
    const reflectors q = {in_rows ? adjoint(a) : a, tau, form == QL || form == RQ, false};
    apply_reflectors(q, (with_adjoint != in_rows) == left, left ? c : adjoint(c));
}

INLINE void form_q(orthogonal_form form, view stored, index_t count, const scalar *tau) {
    const bool in_rows = form >= LQ, backward = form == QL || form == RQ;
    const view a = in_rows ? transposed(stored) : stored;
    form_reflectors((reflectors){columns_from(a, backward ? a.columns - count : 0, count), tau, backward, in_rows}, a);
}
