/* Moves blocks between layouts. A source has one unit stride. Nothing here conjugates: the tiles do. */
#pragma once
#include "tile.h"
#include "view.h"

INTERNAL void copy_columns(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows,
                           index_t columns) TYPED(copy_columns);

/* `rows` and `columns` describe the source, which is column-major like the destination. */
INTERNAL void copy_transposing(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows,
                               index_t columns) TYPED(copy_transposing);

/* The same, where the destination's columns are whole vectors, and what follows their data does not matter. */
INTERNAL void transpose_to_padded(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows,
                                  index_t columns) TYPED(transpose_to_padded);

/* The same, for the part of the source on one side of the diagonal that ends in its last row and column.
 * An upper part goes to a padded copy, where whole vectors are written. */
INTERNAL void transpose_trapezoid(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows,
                                  index_t columns, part stored) TYPED(transpose_trapezoid);

/* Cuts the rows into panels of `height`, each column-major and dense, one after another. */
INTERNAL void pack_panels(const view *from, index_t height, scalar *to) TYPED(pack_panels);

/* Copies to a column-major block. */
INLINE void copy_in(view from, scalar *to, index_t leading) {
    if (from.down == 1) copy_columns(from.at, from.across, to, leading, from.rows, from.columns);
    else copy_transposing(from.at, from.down, to, leading, from.columns, from.rows);
}

INLINE void copy_to_padded(view from, scalar *to, index_t leading) {
    if (from.down == 1) copy_columns(from.at, from.across, to, leading, from.rows, from.columns);
    else transpose_to_padded(from.at, from.down, to, leading, from.columns, from.rows);
}

/* Copies from a column-major block. */
INLINE void copy_out(const scalar *from, index_t leading, view to) {
    if (to.down == 1) copy_columns(from, leading, to.at, to.across, to.rows, to.columns);
    else copy_transposing(from, leading, to.at, to.down, to.rows, to.columns);
}

/* A leading dimension for a copy: whole vectors, and an odd number of them so that columns spread over a cache. */
INLINE index_t padded(index_t rows) { return (vectors_for(rows) | 1) * WIDTH; }
