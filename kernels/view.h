/* A view is a matrix with two signed strides. Transposes, row-major storage and reversal are all views. */
#pragma once
#include "scalar.h"

typedef struct {
    scalar *at;
    index_t rows, columns, down, across;
    bool conjugated;
} view;

INLINE scalar *element(view a, index_t row, index_t column) { return a.at + row * a.down + column * a.across; }

INLINE view column_major(const void *at, index_t rows, index_t columns, index_t leading) {
    return (view){(scalar *)at, rows, columns, 1, leading, false};
}

INLINE view transposed(view a) { return (view){a.at, a.columns, a.rows, a.across, a.down, a.conjugated}; }

INLINE view adjoint(view a) { return (view){a.at, a.columns, a.rows, a.across, a.down, !a.conjugated}; }

INLINE view reflection_of(view a, bool hermitian) { return hermitian ? adjoint(a) : transposed(a); }

INLINE view block(view a, index_t row, index_t column, index_t rows, index_t columns) {
    return (view){element(a, row, column), rows, columns, a.down, a.across, a.conjugated};
}

INLINE view part_of(view a, span rows, span columns) {
    return block(a, rows.first, columns.first, rows.end - rows.first, columns.end - columns.first);
}

/* Up to `count` rows or columns, fewer at the end. */
INLINE view rows_from(view a, index_t row, index_t count) {
    return block(a, row, 0, min(count, a.rows - row), a.columns);
}

INLINE view columns_from(view a, index_t column, index_t count) {
    return block(a, 0, column, a.rows, min(count, a.columns - column));
}

INLINE view columns_reversed(view a) {
    return (view){element(a, 0, a.columns - 1), a.rows, a.columns, a.down, -a.across, a.conjugated};
}

INLINE view rows_reversed(view a) { return transposed(columns_reversed(transposed(a))); }
