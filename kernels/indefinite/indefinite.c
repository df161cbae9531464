/* A panel is left-looking, since a pivot may come from any later column. It keeps L and W = L D in scratch, where their
 * rows follow the swaps, and the rest of the matrix then loses L W^T. An upper triangle is factored from its last
 * column. */
#include "indefinite.h"

#include <math.h>

#include "auxiliary/auxiliary.h"
#include "householder/working_copy.h"
#include "level1/level1.h"
#include "level2/level2.h"

constexpr int WIDEST_PANEL = 48;

typedef struct {
    view a, l, w;
    part stored;
    bool hermitian;
    span left;    /* the rows and columns that are not yet factored */
    index_t done; /* columns of the panel */
} panel;

/* The rows of the stored triangle that lie beyond the diagonal in column j, and those that are left before it. */
INLINE span beyond(const panel *p, index_t j) {
    return p->stored == LOWER ? (span){j + 1, p->left.end} : (span){p->left.first, j};
}
INLINE span before(const panel *p, index_t j) {
    return p->stored == LOWER ? (span){p->left.first, j} : (span){j + 1, p->left.end};
}

/* Column j of what is left, with the panel so far taken from it. */
static void update_column(const panel *p, index_t j, scalar *to) {
    const span down = beyond(p, j), along = before(p, j);
    const index_t first = min(j, down.first), rows = length_of(p->left);
    memcpy(to + first, element(p->a, first, j), (length_of(down) + 1) * sizeof *to);
    copy_run(element(p->a, j, along.first), p->a.across, to + along.first, 1, length_of(along), p->hermitian);
    scalar weights[WIDEST_PANEL + 1];
    copy_run(element(p->w, j, 0), p->w.across, weights, 1, p->done, p->hermitian);
    if (p->hermitian) to[j] = real_part(to[j]);
    gemv(-1, &(operand){.stored = {element(p->l, p->left.first, 0), rows, p->done, p->l.across, 0, rows, p->done}},
         &(strided){weights, p->done, 1}, 1, &(strided){to + p->left.first, rows, 1});
    if (p->hermitian) to[j] = real_part(to[j]);
}

/* The size of the largest element, by |re| + |im|. */
static real largest_in(const scalar *x, span rows) {
    vector most = splat(0);
    index_t i = rows.first;
    for (; i + WIDTH <= rows.end; i += WIDTH) most = larger(sizes(load(x + i)), most);
    if (i < rows.end) most = larger(sizes(load_part(x + i, first_scalars(rows.end - i))), most);
    return largest_lane(most);
}

typedef struct {
    index_t size, row; /* the last row of the block of D changes places with this one */
    bool singular;
} pivot;

/* Leaves the block's columns in W. */
static pivot choose_pivot(const panel *p, index_t k) {
    scalar *x = element(p->w, 0, p->done), *y = x + p->w.across;
    update_column(p, k, x);
    const span rest = beyond(p, k);
    const real balance = (1 + square_root(17)) / 8, own = size_of(x[k]), in_column = largest_in(x, rest);
    if (isnan(own) || (own == 0 && in_column == 0)) return (pivot){1, k, true};
    if (!isless(own, balance * in_column)) return (pivot){1, k, false};
    const index_t row = rest.first + largest_entry(length_of(rest), x + rest.first, 1) - 1;
    update_column(p, row, y);
    const real in_row = larger_real(largest_in(y, before(p, row)), largest_in(y, beyond(p, row)));
    if (own >= balance * in_column * (in_column / in_row)) return (pivot){1, k, false};
    if (!(size_of(y[row]) >= balance * in_row)) return (pivot){2, row, false};
    memcpy(x + p->left.first, y + p->left.first, length_of(p->left) * sizeof *x);
    return (pivot){1, row, false};
}

/* Column q is in W already, so only column k need move, to take its place. */
static void exchange(const panel *p, index_t k, index_t q, index_t size) {
    const span far = beyond(p, q), between = {min(k, q) + 1, max(k, q)};
    *element(p->a, q, q) = *element(p->a, k, k);
    memcpy(element(p->a, far.first, q), element(p->a, far.first, k), length_of(far) * sizeof(scalar));
    copy_run(element(p->a, between.first, k), 1, element(p->a, q, between.first), p->a.across, length_of(between),
             p->hermitian);
    for (index_t j = 0; j < p->done; j++) swap_scalars(element(p->l, k, j), element(p->l, q, j));
    for (index_t j = 0; j < p->done + size; j++) swap_scalars(element(p->w, k, j), element(p->w, q, j));
}

/* to = (x times - y) / divisor, for the panel and for A. With no y it is x / divisor. */
INLINE void write_multipliers(const scalar *x, scalar times_x, const scalar *y, scalar divisor, span rows, scalar *l,
                              scalar *a) {
    index_t i = rows.first;
    if (has_safe_reciprocal(divisor) && length_of(rows) >= WIDTH)
        for (const scalar inverse = reciprocal(divisor); i < rows.end; i += WIDTH) {
            const index_t at = min(i, rows.end - WIDTH);
            const vector found = scaled(y ? times(load(x + at), times_x) - load(y + at) : load(x + at), inverse);
            store(l + at, found), store(a + at, found);
        }
    for (; i < rows.end; i++) l[i] = a[i] = quotient(y ? scalar_product(x[i], times_x) - y[i] : x[i], divisor);
}

/* The block is first divided by its off-diagonal element, which is the large one. */
static void eliminate_two(const panel *p, index_t k, index_t next) {
    scalar *x = element(p->w, 0, p->done), *y = x + p->w.across, *l = element(p->l, 0, p->done);
    const scalar off = x[next], mirror = conjugate_if(p->hermitian, off);
    const scalar first = quotient(x[k], mirror), second = quotient(y[next], off),
                 determinant = scalar_product(first, second) - 1;
    *element(p->a, k, k) = x[k], *element(p->a, next, k) = off, *element(p->a, next, next) = y[next];
    write_multipliers(x, second, y, scalar_product(determinant, mirror), beyond(p, next), l, element(p->a, 0, k));
    write_multipliers(y, first, x, scalar_product(determinant, off), beyond(p, next), l + p->l.across,
                      element(p->a, 0, next));
}

static index_t factor_panel(panel *p, index_t width, integers pivots) {
    index_t singular = 0;
    for (p->done = 0; p->done < width && length_of(p->left) > 0;) {
        const index_t k = p->stored == LOWER ? p->left.first : p->left.end - 1;
        const pivot chosen = choose_pivot(p, k);
        const index_t last = p->stored == LOWER ? k + chosen.size - 1 : k - chosen.size + 1;
        if (chosen.row != last) exchange(p, last, chosen.row, chosen.size);
        const scalar *x = element(p->w, 0, p->done);
        if (chosen.singular && !singular) singular = k + 1;
        if (chosen.size == 2) eliminate_two(p, k, last);
        else
            *element(p->a, k, k) = x[k], write_multipliers(x, 1, nullptr, chosen.singular ? 1 : x[k], beyond(p, k),
                                                           element(p->l, 0, p->done), element(p->a, 0, k));
        const index_t noted = chosen.size == 1 ? chosen.row + 1 : -chosen.row - 1;
        put_integer(pivots, k, noted), put_integer(pivots, last, noted);
        p->left = beyond(p, last), p->done += chosen.size;
    }
    return singular;
}

index_t factor_indefinite(part stored, bool hermitian, view a, integers pivots) {
    /* The panel's own work, a vector at a time, grows with its width; the passes over the rest shrink with it. */
    const index_t n = a.rows, width = min(WIDEST_PANEL, round_up(4 + (index_t)square_root((real)n), 4)),
                  size = padded(n) * (width + 1);
    HEAP_SCRATCH(room, 2 * size * (index_t)sizeof(scalar));
    if (!room.at) return DECLINED;
    const view l = column_major(room.at, n, width + 1, padded(n)),
               w = column_major(l.at + size, n, width + 1, padded(n));
    index_t singular = 0;
    for (panel p = {a, l, w, stored, PARTS == 2 && hermitian, {0, n}, 0}; length_of(p.left) > 0;) {
        const index_t found = factor_panel(&p, width, pivots);
        const span own = {0, p.done};
        singular = singular ? singular : found;
        gemmt(stored, -1, part_of(l, p.left, own), reflection_of(part_of(w, p.left, own), p.hermitian), 1,
              part_of(a, p.left, p.left));
    }
    return singular;
}
