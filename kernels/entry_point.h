/* Decodes and checks arguments for the entry points that gen/entry_points.py writes. */
#pragma once
#include "cblas.h"
#include "lapack/lapack.h"
#include "level1/level1.h"
#include "level2/level2.h"
#include "level3/level3.h"
#include "level3/matcopy.h"
#include "runtime/errors.h"
#include "runtime/log.h"

typedef enum { PLAIN, TRANSPOSE, ADJOINT, UNKNOWN_TRANSPOSITION } transposition;
typedef enum { LEFT, RIGHT, UNKNOWN_SIDE } side;
typedef enum { NON_UNIT, UNIT, UNKNOWN_DIAGONAL } diagonal;
#define UNKNOWN_PART WHOLE

INLINE bool is_letter(const char *given, char capital) { return (*given & ~0x20) == capital; }

INLINE transposition transposition_from_letter(const char *c) {
    return is_letter(c, 'N')   ? PLAIN
           : is_letter(c, 'T') ? TRANSPOSE
           : is_letter(c, 'C') ? ADJOINT
                               : UNKNOWN_TRANSPOSITION;
}

INLINE part part_from_letter(const char *c) {
    return is_letter(c, 'L') ? LOWER : is_letter(c, 'U') ? UPPER : UNKNOWN_PART;
}

INLINE side side_from_letter(const char *c) {
    return is_letter(c, 'L') ? LEFT : is_letter(c, 'R') ? RIGHT : UNKNOWN_SIDE;
}

INLINE diagonal diagonal_from_letter(const char *c) {
    return is_letter(c, 'N') ? NON_UNIT : is_letter(c, 'U') ? UNIT : UNKNOWN_DIAGONAL;
}

INLINE char transposition_letter(transposition t) { return "NTC"[t]; }
INLINE char part_letter(part stored) { return stored == LOWER ? 'L' : 'U'; }
INLINE char side_letter(side s) { return s == LEFT ? 'L' : 'R'; }
INLINE char diagonal_letter(diagonal d) { return d == UNIT ? 'U' : 'N'; }

/* CBLAS has the layout first, so its positions are Fortran's plus 1. 0 means that all is well. */
INLINE int cblas_position(CBLAS_LAYOUT layout, int fortran_position) {
    return layout != CblasRowMajor && layout != CblasColMajor ? 1 : fortran_position ? fortran_position + 1 : 0;
}

INLINE transposition transposition_from_cblas(CBLAS_TRANSPOSE t) {
    return t == CblasNoTrans     ? PLAIN
           : t == CblasTrans     ? TRANSPOSE
           : t == CblasConjTrans ? ADJOINT
                                 : UNKNOWN_TRANSPOSITION;
}

INLINE part part_from_cblas(CBLAS_UPLO u) { return u == CblasLower ? LOWER : u == CblasUpper ? UPPER : UNKNOWN_PART; }

INLINE side side_from_cblas(CBLAS_SIDE s) { return s == CblasLeft ? LEFT : s == CblasRight ? RIGHT : UNKNOWN_SIDE; }

INLINE diagonal diagonal_from_cblas(CBLAS_DIAG d) {
    return d == CblasNonUnit ? NON_UNIT : d == CblasUnit ? UNIT : UNKNOWN_DIAGONAL;
}

/* In the next two, `rows` and `columns` are those of op(matrix). */
INLINE bool too_narrow(index_t rows, index_t columns, index_t leading, bool row_major, transposition op) {
    return leading < max(1, row_major == (op == PLAIN) ? columns : rows);
}

INLINE view matrix_view(const scalar *at, index_t rows, index_t columns, index_t leading, bool row_major,
                        transposition op) {
    const bool by_rows = row_major == (op == PLAIN);
    return (view){
        (scalar *)at, rows, columns, by_rows ? leading : 1, by_rows ? 1 : leading, PARTS == 2 && op == ADJOINT};
}

/* For ?omatcopy: a transposition, or conjugation alone. */
typedef enum { COPY, COPY_TRANSPOSE, COPY_ADJOINT, COPY_CONJUGATE, UNKNOWN_COPY_OPERATION } copy_operation;

INLINE copy_operation copy_operation_from_cblas(CBLAS_TRANSPOSE t) {
    return t >= CblasNoTrans && t <= CblasConjNoTrans ? (copy_operation)(t - CblasNoTrans) : UNKNOWN_COPY_OPERATION;
}

INLINE copy_operation copy_operation_from_letter(const char *c) {
    const transposition usual = transposition_from_letter(c);
    return is_letter(c, 'R')                ? COPY_CONJUGATE
           : usual == UNKNOWN_TRANSPOSITION ? UNKNOWN_COPY_OPERATION
                                            : (copy_operation)usual;
}

INLINE char copy_operation_letter(copy_operation op) { return "NTCR"[op]; }
INLINE CBLAS_LAYOUT layout_from_letter(const char *c) {
    return is_letter(c, 'R') ? CblasRowMajor : is_letter(c, 'C') ? CblasColMajor : 0;
}
INLINE transposition transposition_in(copy_operation op) {
    return op == COPY || op == COPY_CONJUGATE ? PLAIN : TRANSPOSE;
}

/* A row-major copy is that of the transposes. */
INLINE view source_of_copy(const scalar *at, index_t m, index_t n, index_t leading, bool row_major, copy_operation op) {
    view a = column_major(at, row_major ? n : m, row_major ? m : n, leading);
    a.conjugated = op >= COPY_ADJOINT;
    return transposition_in(op) == PLAIN ? a : transposed(a);
}

INLINE view target_of_copy(scalar *at, index_t m, index_t n, index_t leading, bool row_major, copy_operation op) {
    const view shape = source_of_copy(at, m, n, leading, row_major, op);
    return column_major(at, shape.rows, shape.columns, leading);
}

INLINE triangle triangle_of(view operated, part stored, transposition op, diagonal diag) {
    return (triangle){operated, op == PLAIN ? stored : flipped(stored), diag == UNIT};
}

/* A row-major matrix is the transpose of a column-major one, in every kind of storage. */
INLINE operand level2_operand(const scalar *at, index_t step, index_t curve, index_t rows, index_t columns,
                              index_t below, index_t above, bool row_major, transposition op) {
    const banded stored = row_major ? (banded){(scalar *)at, columns, rows, step, curve, above, below}
                                    : (banded){(scalar *)at, rows, columns, step, curve, below, above};
    return (operand){stored, row_major == (op == PLAIN), PARTS == 2 && op == ADJOINT};
}

INLINE operand full_operand(const scalar *at, index_t leading, index_t rows, index_t columns, part stored,
                            bool row_major, transposition op) {
    return level2_operand(at, leading, 0, rows, columns, stored == UPPER ? 0 : rows, stored == LOWER ? 0 : columns,
                          row_major, op);
}

/* A band is a full matrix whose columns are one element closer. */
INLINE operand band_operand(const scalar *at, index_t leading, index_t below, index_t above, index_t rows,
                            index_t columns, part stored, bool row_major, transposition op) {
    below = stored == UPPER ? 0 : below, above = stored == LOWER ? 0 : above;
    return level2_operand(at + (row_major ? below : above), leading - 1, 0, rows, columns, below, above, row_major, op);
}

INLINE operand packed_operand(const scalar *at, index_t order, part stored, bool row_major, transposition op) {
    const bool columns_grow = (stored == UPPER) != row_major;
    return level2_operand(at, columns_grow ? 0 : order, columns_grow ? 1 : -1, order, order,
                          stored == UPPER ? 0 : order, stored == LOWER ? 0 : order, row_major, op);
}
