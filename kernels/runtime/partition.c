#include "partition.h"

void attune_cut_grid(grid *g, index_t tasks, index_t row_cost, index_t column_cost) {
    const index_t row_units = pieces(g->rows, g->row_unit), column_units = pieces(g->columns, g->column_unit);
    index_t least = INT64_MAX;
    for (index_t across = 1; across <= min(tasks, column_units); across++) {
        const index_t down = min(row_units, tasks / across);
        const index_t rows = min(g->rows, pieces(row_units, down) * g->row_unit);
        const index_t columns = min(g->columns, pieces(column_units, across) * g->column_unit);
        const index_t cost = rows * columns + rows * row_cost + columns * column_cost;
        if (cost < least) least = cost, g->row_cuts = down, g->column_cuts = across;
    }
}

/* How many elements exist in the first `rows` rows of the first `columns` columns. */
static index_t area(part stored, index_t rows, index_t columns) {
    const index_t along = stored == LOWER ? rows : columns, diagonal = min(rows, columns);
    return stored == WHOLE ? rows * columns : diagonal * along - diagonal * (diagonal - 1) / 2;
}

/* The area before a cut: across the rows of a strip of columns, or across the columns if there is no strip. */
static index_t area_before(const grid *g, const span *strip, index_t cut) {
    if (!strip) return area(g->stored, g->rows, min(cut, g->columns));
    return area(g->stored, min(cut, g->rows), strip->end) - area(g->stored, min(cut, g->rows), strip->first);
}

/* The cut that comes nearest to having `number` of `cuts` equal areas before it. */
static index_t find_cut(const grid *g, const span *strip, index_t number, index_t cuts) {
    const index_t length = strip ? g->rows : g->columns, unit = strip ? g->row_unit : g->column_unit;
    if (number == 0 || number == cuts) return number ? length : 0;
    const double wanted = (double)area_before(g, strip, length) * (double)number / (double)cuts;
    index_t low = 0, high = pieces(length, unit);
    while (high - low > 1) {
        const index_t middle = (low + high) / 2;
        *((double)area_before(g, strip, middle * unit) < wanted ? &low : &high) = middle;
    }
    const double between = ((double)area_before(g, strip, low * unit) + (double)area_before(g, strip, high * unit)) / 2;
    return min(length, (wanted < between ? low : high) * unit);
}

grid_block attune_grid_block(const grid *g, index_t task) {
    const index_t down = task % g->row_cuts, across = task / g->row_cuts;
    const span strip = {find_cut(g, nullptr, across, g->column_cuts), find_cut(g, nullptr, across + 1, g->column_cuts)};
    return (grid_block){{find_cut(g, &strip, down, g->row_cuts), find_cut(g, &strip, down + 1, g->row_cuts)}, strip};
}
