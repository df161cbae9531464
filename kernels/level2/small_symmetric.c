/* symv and hemv for a small matrix in full storage, where finding the edges of a band would be most of the work. It
 * goes by squares of vectors, so the dots of a block of columns come out as one vector of y. */
#include "level2.h"
#include "sweep.h"

typedef struct {
    const scalar *a, *x;
    index_t order, step;
    signs for_adds, for_dots;
} job;

/* The square of rows from i and `count` columns from j. `stored` is a constant: WHOLE, unless it holds the diagonal. */
INLINE void take_square(const job *s, index_t i, index_t j, lane_mask rows, span columns, part stored, sum *dots,
                        vector *sums) {
    const factor x = lanewise(load_part(s->x + i, rows));
    const scalar *column = s->a + i + (j + columns.first) * s->step;
    sum added[2] = {NO_SUM, NO_SUM};
    UNROLLED for (int c = 0; c < WIDTH; c++) {
        if (c < columns.first) continue;
        if (c == columns.end) break;
        const lane_mask diagonal = first_scalars(1) << PARTS * c, keep = rows & side_of_diagonal(stored, c);
        const vector entries = load_part(column, stored == WHOLE ? rows : keep & ~(diagonal & IMAGINARY_LANES));
        const factor weight = spread(s->x + j + c);
        if (stored == WHOLE)
            added[c % 2] = add_product(added[c % 2], entries, weight), dots[c] = add_product(dots[c], entries, x);
        else
            added[c % 2] = add_product_where(side_of_diagonal(stored, c), added[c % 2], entries, weight),
                      dots[c] = add_product_where(side_of_diagonal(stored, c) & ~diagonal, dots[c], entries, x);
        column = hidden(column + s->step);
    }
    *sums += total(added[0], s->for_adds) + total(added[1], s->for_adds);
}

/* The part-filled block lies at the end where a block of columns is only its diagonal square. */
INLINE void multiply_squares(const job *s, part stored, scalar alpha, scalar beta, scalar *y) {
    vector sums[SMALL_SYMMETRIC_VECTORS];
    const index_t blocks = vectors_for(s->order), odd = s->order - (blocks - 1) * WIDTH,
                  edge = stored == LOWER ? blocks - 1 : 0;
    const span all = {0, WIDTH}, some = stored == LOWER ? (span){0, odd} : (span){WIDTH - odd, WIDTH};
    const index_t start = -some.first;
    const lane_mask at_edge = first_scalars(odd) << PARTS * some.first, whole = first_scalars(WIDTH);
    clear_sums((scalar *)sums, s->order);
    /* In this order, a block's sums are complete once its own columns are. */
    for (index_t done = 0; done < blocks; done++) {
        const index_t b = stored == LOWER ? done : blocks - 1 - done, j = start + b * WIDTH;
        const lane_mask rows = b == edge ? at_edge : whole;
        sum dots[WIDTH];
        vector own = sums[b], totals[WIDTH];
        UNROLLED for (int c = 0; c < WIDTH; c++) dots[c] = NO_SUM;
        if (b == edge) {
            take_square(s, j, j, at_edge, some, stored, dots, &own);
        } else {
            take_square(s, j, j, whole, all, stored, dots, &own);
            for (index_t other = stored == LOWER ? b + 1 : 0; other < (stored == LOWER ? blocks : b); other++)
                take_square(s, start + other * WIDTH, j, other == edge ? at_edge : whole, all, WHOLE, dots,
                            sums + other);
        }
        UNROLLED for (int c = 0; c < WIDTH; c++) totals[c] = total(dots[c], s->for_dots);
        fold_each(totals, WIDTH);
        store_part(y + j, rows,
                   add_scaled(beta == 0 ? splat(0) : scaled(load_part(y + j, rows), beta), own + totals[0], alpha));
    }
}

void small_symv(scalar alpha, const operand *a, const scalar *x, scalar beta, scalar *y) {
    const job s = {
        a->stored.at, x, a->stored.rows, a->stored.step, signs_for(a->by_rows, false), signs_for(!a->by_rows, false)};
    if (is_upper(&a->stored)) multiply_squares(&s, UPPER, alpha, beta, y);
    else multiply_squares(&s, LOWER, alpha, beta, y);
}
