/* Decodes and checks arguments for the entry points that gen/fronts.py writes. */
#pragma once
#include "cblas.h"
#include "errors.h"
#include "level3.h"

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

INLINE bool known_layout(CBLAS_LAYOUT layout) { return layout == CblasRowMajor || layout == CblasColMajor; }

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

INLINE triangle triangle_of(view operated, part stored, transposition op, diagonal diag) {
    return (triangle){operated, op == PLAIN ? stored : flipped(stored), diag == UNIT};
}
