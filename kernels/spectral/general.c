/* The general eigenproblem, with none of the reference's queries on the way. */
#include "householder/product.h"
#include "householder/reductions.h"
#include "householder/working_copy.h"
#include "level1/level1.h"
#include "reference.h"
#include "schur.h"

static void trevc3_by_reference(char side, view t, view vectors, scalar *work, index_t work_count,
                                [[maybe_unused]] real *real_work) {
    const int n = (int)t.rows, t_leading = (int)t.across, leading = (int)vectors.across, count = (int)work_count;
    int found, info;
    reference_trevc3(&side, "B", &found, &n, t.at, &t_leading, vectors.at, &leading, vectors.at, &leading, &n, &found,
                     work, &count, ONLY_COMPLEX(real_work, &n, ) & info, 1, 1);
}

/* The right vectors are the same whether or not the left ones are wanted. */
index_t trevc3(char side, view t, view left, view right, scalar *work, index_t work_count, real *real_work) {
    if (multiply_by_eigenvectors(t, right) == DECLINED) return DECLINED;
    if (side == 'B') trevc3_by_reference('L', t, left, work, work_count, real_work);
    return 0;
}

/* As in LAPACK, each vector gets a norm of 1, and its largest entry becomes real. */
static void normalise(view z, [[maybe_unused]] const scalar *imaginary) {
    for (index_t j = 0, width; j < z.columns; j += width) {
        width = PARTS == 1 && imaginary[j] != 0 ? 2 : 1;
        scalar *x = element(z, 0, j), *y = element(z, 0, j + width - 1);
        real squares = 0, most = 0;
        index_t row = 0;
        const real shrunk = 1 / largest_part(columns_from(z, j, width), WHOLE);
        for (index_t i = 0; i < z.rows; i++) {
            const real size = squared_modulus(x[i] * shrunk) + (width == 2 ? squared_modulus(y[i] * shrunk) : 0);
            squares += size;
            if (size > most) most = size, row = i;
        }
        const real scale = shrunk / square_root(squares), turn = shrunk / square_root(most);
        if (width == 2) {
            const real c = real_part(x[row]) * turn * scale, s = real_part(y[row]) * turn * scale;
            transform_plane(z.rows, x, 1, y, 1, c, -s, s, c), y[row] = 0;
        } else
            scal(z.rows, x, 1, PARTS == 1 ? scale : conjugate_if(true, x[row]) * turn * scale),
                x[row] = real_part(x[row]);
    }
}

index_t geev(view a, scalar *values, scalar *imaginary, view left, view right, scalar *work, real *real_work) {
    if (!fits_working_copy(a.rows, a.rows) || !needs_no_scaling(largest_part(a, WHOLE))) return DECLINED;
    const int n = (int)a.rows, leading = (int)a.across;
    const view z = right.rows ? right : left;
    real *scales = real_work;
    scalar *rest = work + (PARTS == 1 ? n : 0);
    int first, last, info;
    reference_gebal("B", &n, a.at, &leading, &first, &last, scales, &info, 1);
    const span active = {first - 1, last}, below = {first, last};
    reduce_to_hessenberg(a, active, rest);
    if (z.rows) {
        const view q = part_of(z, below, below);
        fill(z, WHOLE, 0, 1), copy_part(block(a, first, active.first, q.rows, q.rows), LOWER, q);
        form_q(QR, q, q.columns, rest + active.first);
    }
    for (index_t j = 0; j < n; j++) imaginary[j] = 0, values[j] = *element(a, j, j);
    const index_t failed = iterate_to_schur(z.rows, a, active, values, imaginary, z);
    if (failed) return failed;
    if (left.rows && right.rows) copy_part(right, WHOLE, left);
    for (const char *side = "RL"; *side; side++) {
        const view vectors = *side == 'R' ? right : left;
        if (!vectors.rows) continue;
        if (*side == 'L' || multiply_by_eigenvectors(a, vectors) == DECLINED)
            trevc3_by_reference(*side, a, vectors, rest, (PARTS == 1 ? 3 : 2) * (index_t)n, real_work + n);
        gebak("B", side, &n, &first, &last, scales, &n, vectors.at, &(int){(int)vectors.across}, &info, 1, 1);
        normalise(vectors, imaginary);
    }
    return 0;
}
