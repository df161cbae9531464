/* Cuts a matrix, or one triangle of it, into blocks of equal work. */
#pragma once
#include "base.h"

/* Which elements of a matrix exist. */
typedef enum { WHOLE, LOWER, UPPER } part;

INLINE part flipped(part stored) { return stored == WHOLE ? WHOLE : stored == LOWER ? UPPER : LOWER; }

typedef struct {
    index_t rows, columns;
    part stored;                   /* a triangle's diagonal starts in the first row and column */
    index_t row_unit, column_unit; /* cuts fall on multiples of these */
    index_t row_cuts, column_cuts; /* how many blocks each way */
} grid;

typedef struct {
    span rows, columns;
} grid_block;

/* Sets the cuts, for at most `tasks` blocks. Beside its elements, a block pays for each of its rows and columns as
 * for so many elements, because it fetches or packs a row of A or a column of B. */
INTERNAL void attune_cut_grid(grid *g, index_t tasks, index_t row_cost, index_t column_cost);
INTERNAL grid_block attune_grid_block(const grid *g, index_t task);
