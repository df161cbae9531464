#include "mirror.h"

constexpr int HALF = (WIDTH + 1) / 2;

typedef struct {
    view a; /* the triangle */
    scalar *square;
    index_t leading;
    scalar beta;
    vector mirror;
} reflection;

/* `stored` is WHOLE off the diagonal. It and `most`, a bound on both sizes, are constants. */
typedef void square_work(const reflection *r, index_t i, index_t j, index_t rows, index_t columns, part stored,
                         int most);

INLINE void each_square(square_work *work, reflection r, part stored) {
    const index_t n = r.a.rows;
    for (index_t j = 0; j < n; j += WIDTH) {
        const index_t size = min(WIDTH, n - j);
        if (stored == LOWER && size <= HALF) work(&r, j, j, size, size, LOWER, HALF);
        else if (stored == LOWER) work(&r, j, j, size, size, LOWER, WIDTH);
        else if (size <= HALF) work(&r, j, j, size, size, UPPER, HALF);
        else work(&r, j, j, size, size, UPPER, WIDTH);
        for (index_t i = stored == LOWER ? j + WIDTH : 0; i < (stored == LOWER ? n : j); i += WIDTH)
            work(&r, i, j, min(WIDTH, n - i), size, WHOLE, WIDTH);
    }
}

INLINE void fill_square(const reflection *r, index_t i, index_t j, index_t rows, index_t columns, part stored,
                        int most) {
    vector given[WIDTH], by_rows[WIDTH];
    UNROLLED for (int c = 0; c < WIDTH; c++) by_rows[c] = given[c] =
        c < most && c < columns ? load_part(element(r->a, i, j + c), first_scalars(rows) & side_of_diagonal(stored, c))
                                : splat(0);
    transpose_square(by_rows);
    UNROLLED for (int c = 0; c < most; c++) {
        const vector reflected = mirrored(by_rows[c], r->mirror);
        if (stored == WHOLE) store(r->square + j + (i + c) * r->leading, reflected);
        store(r->square + i + (j + c) * r->leading,
              stored == WHOLE ? given[c] : choose(side_of_diagonal(stored, c), given[c], reflected));
    }
}

void fill_out(const view *a, part stored, bool hermitian, scalar *full, index_t leading) {
    each_square(
        fill_square,
        (reflection){column_major(a->at, a->rows, a->rows, a->across), full, leading, 0, conjugating(hermitian)},
        stored);
    for (index_t j = 0; PARTS == 2 && hermitian && j < a->rows; j++)
        full[j * (leading + 1)] = real_part(full[j * (leading + 1)]);
}

INLINE void add_square(const reflection *r, index_t i, index_t j, index_t rows, index_t columns, part stored,
                       int most) {
    vector sums[WIDTH];
    UNROLLED for (int c = 0; c < WIDTH; c++) sums[c] =
        c < most && c < rows ? load_part(r->square + j + (i + c) * r->leading, first_scalars(columns)) : splat(0);
    transpose_square(sums);
    /* As in the tiles, every load comes before any store. */
    UNROLLED for (int c = 0; c < most; c++) {
        if (c == columns) break;
        const lane_mask keep = first_scalars(rows) & side_of_diagonal(stored, c);
        sums[c] = mirrored(sums[c], r->mirror) + load_part(r->square + i + (j + c) * r->leading, keep);
        if (r->beta != 0) sums[c] = add_scaled(sums[c], load_part(element(r->a, i, j + c), keep), r->beta);
    }
    UNROLLED for (int c = 0; c < most; c++) {
        if (c == columns) break;
        store_part(element(r->a, i, j + c), first_scalars(rows) & side_of_diagonal(stored, c), sums[c]);
    }
}

void add_with_reflection(const view *c, part stored, bool hermitian, scalar beta, const scalar *t, index_t leading) {
    each_square(add_square,
                (reflection){column_major(c->at, c->rows, c->rows, c->across), (scalar *)t, leading, beta,
                             conjugating(hermitian)},
                stored);
}
