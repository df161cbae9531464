#include "routines.h"

#include "level3/matcopy.h"
#include "reference.h"

/* Real vectors are found in the first half of each complex column, and then spread out. */
index_t tridiagonal_eigenvectors(real *d, real *e, view z) {
    const index_t info = tridiagonal_spectrum(z.rows, d, e, (real_vectors){(real *)z.at, PARTS * z.across});
    for (index_t j = 0; PARTS == 2 && info == 0 && j < z.columns; j++) {
        real *column = (real *)element(z, 0, j);
        for (index_t i = z.rows - 1; i >= 0; i--) column[2 * i] = column[i], column[2 * i + 1] = 0;
    }
    return info;
}

static void note_support(const scalar *z, index_t n, integers supports) {
    index_t first = 0, last = n - 1;
    while (first < last && z[first] == 0) first++;
    while (first < last && z[last] == 0) last--;
    put_integer(supports, 0, first + 1), put_integer(supports, 1, last + 1);
}

/* The reference puts these two in the order of their sizes. */
static index_t select_from_two(selection wanted, const real *d, real e, integers found, real *values, view z,
                               integers supports) {
    real both[2] = {d[0], d[1]};
    scalar vectors[4];
    const index_t info = tridiagonal_eigenvectors(both, &e, column_major(vectors, 2, 2, 2));
    index_t count = 0;
    for (index_t j = 0; j < 2 && info == 0; j++) {
        if (wanted.range == 'V' && !(both[j] > wanted.low && both[j] <= wanted.high)) continue;
        if (wanted.range == 'I' && (j + 1 < wanted.first || j + 1 > wanted.last)) continue;
        if (z.rows)
            memcpy(element(z, 0, count), vectors + 2 * j, 2 * sizeof(scalar)),
                note_support(vectors + 2 * j, 2, integers_from(supports, 2 * count));
        values[count++] = both[j];
    }
    put_integer(found, 0, count);
    return info;
}

/* For all the vectors, divide and conquer is quicker, and they come out nearer orthogonal. The reference keeps the
 * matrices that define their small values to high relative accuracy, if that is asked for. */
index_t stemr(selection wanted, real *d, real *e, integers found, real *values, view z, index_t room_for,
              integers supports, int *relative) {
    const int n = (int)z.columns;
    const bool with_vectors = z.rows;
    if (spoil_unless_finite(n, d, e)) return put_integer(found, 0, 0), 1;
    const index_t most = wanted.range == 'I' ? wanted.last - wanted.first + 1 : n;
    if (room_for < 0 || (with_vectors && room_for < most)) return DECLINED;
    if (n == 2) return select_from_two(wanted, d, e[0], found, values, z, supports);
    if (n < 3 || !with_vectors || wanted.range != 'A') return DECLINED;
    int undefined = 1;
    if (*relative) larrr(&n, d, e, &undefined);
    const index_t info = undefined ? tridiagonal_eigenvectors(d, e, z) : DECLINED;
    if (info == DECLINED) return info;
    memcpy(values, d, n * sizeof *d), put_integer(found, 0, n), *relative = false;
    for (index_t j = 0; j < n; j++) note_support(element(z, 0, j), n, integers_from(supports, 2 * j));
    return info;
}

#if PARTS == 1
index_t bdsdc(part stored, char job, real *d, real *e, view u, view vt) {
    if (job == 'P') return refuse_unless_finite(u.columns, d, e);
    const real_vectors left = {job == 'I' ? u.at : nullptr, u.across},
                       right = {job == 'I' ? vt.at : nullptr, vt.across};
    const index_t info =
        bidiagonal_spectrum(u.columns, d, e, stored == UPPER ? left : right, stored == UPPER ? right : left);
    if (job == 'I' && info == 0) transpose_in_place(vt);
    return info;
}
#endif

static void substitute(part stored, const real *d, const real *e, view b) {
    for (index_t j = 0; j < b.columns; j++) {
        scalar *x = element(b, 0, j), known = 0;
        for (index_t turn = 0; turn < b.rows; turn++) {
            const index_t i = stored == LOWER ? turn : b.rows - 1 - turn;
            x[i] = known = (turn ? x[i] - known * e[stored == LOWER ? i - 1 : i] : x[i]) / d[i];
        }
    }
}

/* With full rank the answer needs no singular vectors: substitution is backward stable. */
index_t lalsd(part stored, real *d, const real *e, view b, real rcond, integers rank, real *work) {
    const int n = (int)b.rows;
    if (spoil_unless_finite(n, d, e)) return put_integer(rank, 0, 0), 1;
    real *values = work, *beside = work + n;
    memcpy(values, d, n * sizeof *d), memcpy(beside, e, (n - 1) * sizeof *e);
    const index_t outcome = bidiagonal_spectrum(n, values, beside, (real_vectors){}, (real_vectors){});
    int failed = outcome != 0;
    if (outcome == DECLINED) lasq1(&n, values, beside, work + 2 * n, &failed);
    const real least = values[0] * (rcond > 0 && rcond < 1 ? rcond : REAL_EPSILON / 2);
    if (failed || !(values[n - 1] > least + 4 * REAL_EPSILON * values[0])) return DECLINED;
    substitute(stored, d, e, b);
    memcpy(d, values, n * sizeof *d), put_integer(rank, 0, n);
    return 0;
}
