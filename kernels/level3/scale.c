#include "scale.h"

void scale_and_add(const view *c, part stored, index_t diagonal_row, scalar beta, const scalar *addend,
                   index_t addend_next) {
    for (index_t j = 0; j < c->columns; j++) {
        const index_t end = stored == UPPER ? min(c->rows, diagonal_row + j + 1) : c->rows;
        for (index_t i = stored == LOWER ? max(0, diagonal_row + j) : 0; i < end; i += WIDTH) {
            const lane_mask keep = first_scalars(min(WIDTH, end - i));
            scalar *at = element(*c, i, j);
            const vector kept = beta == 0 ? splat(0) : scaled(load_part(at, keep), beta);
            store_first(at, keep, addend ? kept + load_part(addend + i + j * addend_next, keep) : kept);
        }
    }
}
