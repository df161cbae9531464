/* C = beta C: all that is left of a level 3 routine when alpha or k is 0. */
#include "multiply.h"

void scale_part(const view *c, part stored, scalar beta) {
    if (beta == 1) return;
    const view x = c->down == 1 ? *c : transposed(*c);
    if (c->down != 1) stored = flipped(stored);
    for (index_t j = 0; j < x.columns; j++) {
        const index_t end = stored == UPPER ? j + 1 : x.rows;
        for (index_t i = stored == LOWER ? j : 0; i < end; i += WIDTH) {
            const lane_mask keep = first_scalars(min(WIDTH, end - i));
            scalar *at = element(x, i, j);
            store_part(at, keep, beta == 0 ? splat(0) : scaled(load_part(at, keep), beta));
        }
    }
}
