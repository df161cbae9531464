#include "divide.h"

#include <math.h>

#include "auxiliary/auxiliary.h"
#include "iteration.h"
#include "level1/level1.h"
#include "level3/copy.h"
#include "merge.h"
#include "runtime/scratch.h"

/* Without vectors, a part keeps only the first and last rows of its right ones, which are all that a merge needs. */
typedef struct {
    index_t order, leaf;
    bool singular, ends_only, failed;
    real *d, *e, *z;
    int *rising;
    view right, left;
    merge_room room;
} spectrum;

/* A part of a bidiagonal matrix that is not the last has a column more than it has rows. */
INLINE index_t columns_of(const spectrum *s, span part) {
    return length_of(part) + (s->singular && part.end < s->order);
}

INLINE view right_of(const spectrum *s, span part) {
    const index_t count = columns_of(s, part);
    return s->ends_only ? columns_from(s->right, part.first, count)
                        : block(s->right, part.first, part.first, count, count);
}

INLINE view left_of(const spectrum *s, span part) { return s->left.rows ? part_of(s->left, part, part) : s->left; }

static view identity_in(real *room, index_t order, bool wanted) {
    const view a = column_major(room, wanted ? order : 0, order, vectors_for(order) * WIDTH);
    for (index_t j = 0; j < a.rows; j++)
        for (index_t i = 0; i < order; i += WIDTH)
            store(element(a, i, j), (vector)((EACH_LANE == (lane_number)(j - i)) & (lane_numbers)splat(1)));
    return a;
}

static void solve_leaf(spectrum *s, span part) {
    constexpr int ROOM = (LARGEST_ITERATED + 1) * (LARGEST_ITERATED + WIDTH);
    alignas(vector) real for_right[ROOM], for_left[ROOM];
    const index_t n = length_of(part);
    real *d = s->d + part.first, *e = s->e + part.first;
    const view right = identity_in(for_right, columns_of(s, part), !s->ends_only || n < s->order);
    const view left = identity_in(for_left, n, s->left.rows), to = right_of(s, part);
    s->failed |= s->singular ? !iterate_bidiagonal(n, d, e, left, right) : !iterate_tridiagonal(n, d, e, right);
    if (!s->ends_only) copy_out(right.at, right.across, to);
    for (index_t j = 0; s->ends_only && j < right.rows; j++)
        *element(to, 0, j) = *element(right, 0, j), *element(to, 1, j) = *element(right, right.rows - 1, j);
    if (left.rows) copy_out(left.at, left.across, left_of(s, part));
    int *rising = s->rising + part.first;
    for (index_t j = 0, place; j < n; rising[place] = (int)j++)
        for (place = j; place && d[rising[place - 1]] > d[j]; place--) rising[place] = rising[place - 1];
}

/* z is the last row of the first half's vectors and the first row of the second's, each with its weight. */
static void take_coupling(spectrum *s, view v, index_t first_half, real first_weight, real second_weight) {
    const index_t top_rows = s->ends_only ? 1 : first_half;
    for (index_t j = 0; j < v.columns; j++) {
        real *entry = element(v, j < first_half ? top_rows - !s->ends_only : s->ends_only ? 0 : top_rows, j);
        s->z[j] = *entry * (j < first_half ? first_weight : second_weight);
        if (s->ends_only) *entry = 0;
    }
}

static void conquer(spectrum *s, span part) {
    const index_t n = length_of(part);
    if (n <= s->leaf) return solve_leaf(s, part);
    const index_t half = n / 2 + s->singular, middle = part.first + half;
    const real coupling = s->e[middle - 1];
    /* A tridiagonal matrix is its halves plus a matrix of rank one. A bidiagonal one loses its middle row. */
    if (!s->singular) s->d[middle - 1] -= absolute(coupling), s->d[middle] -= absolute(coupling);
    conquer(s, (span){part.first, middle - s->singular}), conquer(s, (span){middle, part.end});
    view v = right_of(s, part);
    const view u = left_of(s, part);
    const real root = square_root(absolute(coupling));
    if (!s->singular) take_coupling(s, v, half, root, REAL_FUNCTION(copysign)(root, coupling));
    else take_coupling(s, v, half, s->d[middle - 1], coupling), s->d[middle - 1] = 0;
    if (u.rows) *element(u, half - 1, half - 1) = 1;
    if (v.columns > n) { /* the halves' null vectors make one that is coupled, and one that is null for the whole */
        const rotation g = rotation_for(s->z[half - 1], s->z[n]);
        s->z[half - 1] = g.r,
                    transform_plane(v.rows, element(v, 0, half - 1), 1, element(v, 0, n), 1, g.c, -g.s, g.s, g.c);
    }
    if (s->ends_only && n == s->order) v.rows = 0;
    const basis right = {v, s->ends_only ? 1 : half};
    merge_halves(
        &(halves){
            n, half, s->d + part.first, s->z, s->rising + part.first, s->singular, v.columns > n, {right, {u, half}}},
        s->room);
}

/* Follows each cycle of the permutation, with one column held aside. */
static void permute_columns(view a, int *source, real *held) {
    const size_t bytes = a.rows * sizeof(real);
    for (index_t start = 0; start < a.columns && a.rows; start++) {
        if (source[start] < 0) continue;
        memcpy(held, element(a, 0, start), bytes);
        for (index_t j = start, from; (from = source[j]) >= 0; source[j] = ~source[j], j = from)
            memcpy(element(a, 0, j), from == start ? held : element(a, 0, from), bytes);
    }
    for (index_t j = 0; j < a.columns && a.rows; j++) source[j] = ~source[j];
}

static void put_in_order(spectrum *s, real scale) {
    const index_t n = s->order;
    for (index_t j = 0; s->singular && j < n / 2; j++) {
        const int held = s->rising[j];
        s->rising[j] = s->rising[n - 1 - j], s->rising[n - 1 - j] = held;
    }
    for (index_t j = 0; j < n; j++) s->z[j] = s->d[s->rising[j]] / scale;
    memcpy(s->d, s->z, n * sizeof(real));
    if (!s->ends_only) permute_columns(s->right, s->rising, s->z), permute_columns(s->left, s->rising, s->z);
}

INLINE real largest_entry_of(index_t n, const real *d, const real *e) {
    const real on = largest_part(column_major(d, n, 1, n), WHOLE),
               beside = largest_part(column_major(e, n - 1, 1, n), WHOLE);
    return isnan(on) || isgreater(on, beside) ? on : beside;
}

bool spoil_unless_finite(index_t n, real *d, const real *e) {
    if (n <= 0 || isfinite(largest_entry_of(n, d, e))) return false;
    return fill(column_major(d, n, 1, n), WHOLE, NAN, NAN), true;
}

/* Whether some row is so small that an error of the size of the largest's rounding would take many of its digits. For a
 * bidiagonal matrix, that is Demmel and Kahan's bound on the smallest value. */
static bool is_graded(const spectrum *s, real largest) {
    const real small = largest / 1024 / (s->singular ? (real)s->order : 1);
    real bound = 0;
    for (index_t i = 0; i < s->order; i++) {
        const real before = i ? absolute(s->e[i - 1]) : 0, after = i + 1 < s->order ? absolute(s->e[i]) : 0;
        bound =
            !s->singular ? absolute(s->d[i]) + before + after : absolute(s->d[i]) * (i ? bound / (bound + before) : 1);
        if (bound < small) return true;
    }
    return false;
}

static void solve_in(spectrum *s, real largest, real *room, real *copy) {
    const index_t n = s->order, apart = (vectors_for(n) + 1) * WIDTH;
    const real scale = REAL_FUNCTION(ldexp)(1, -REAL_FUNCTION(ilogb)(larger_real(largest, REAL_MIN)));
    for (index_t i = 0; i < n; i++) s->d[i] *= scale;
    for (index_t i = 0; i + 1 < n; i++) s->e[i] *= scale;
    s->z = room, s->rising = (int *)(room + apart), s->room = (merge_room){room + 4 * apart, copy};
    if (s->ends_only) s->right = column_major(room + 2 * apart, 2, n, 2);
    else if (n > s->leaf) fill(s->right, WHOLE, 0, 0), fill(s->left, WHOLE, 0, 0);
    conquer(s, (span){0, n});
    put_in_order(s, scale);
}

static index_t solve(spectrum s) {
    const index_t n = s.order;
    const real largest = largest_entry_of(n, s.d, s.e);
    if (!isfinite(largest)) return spoil_unless_finite(n, s.d, s.e);
    s.ends_only = !s.right.at;
    s.leaf =
        plan_for(OP_SPECTRUM, (s.singular ? 0 : IS_SQUARE) | (s.ends_only ? 0 : IS_WRITES), n, 1, 1).block * BLOCK_UNIT;
    if ((n <= LARGEST_ITERATED || s.ends_only) && (s.singular || n > s.leaf) && is_graded(&s, largest)) return DECLINED;
    const index_t small = 4 * (vectors_for(n) + 1) * (index_t)sizeof(vector) + (n > s.leaf ? merge_bytes(n) : 0);
    const index_t copy = n <= s.leaf ? 0 : (s.ends_only ? 2 * n : (n / 2 + 2) * (n + 4)) * (index_t)sizeof(real);
    HEAP_SCRATCH(room, small + copy);
    if (!room.at) return DECLINED;
    solve_in(&s, largest, room.at, (real *)((char *)room.at + small));
    return s.failed;
}

INLINE view square(real_vectors a, index_t n) { return a.at ? column_major(a.at, n, n, a.leading) : (view){.down = 1}; }

index_t tridiagonal_spectrum(index_t n, real *d, real *e, real_vectors z) {
    return solve((spectrum){.order = n, .d = d, .e = e, .right = square(z, n), .left = {.down = 1}});
}

index_t bidiagonal_spectrum(index_t n, real *d, real *e, real_vectors u, real_vectors v) {
    return solve((spectrum){.order = n, .singular = true, .d = d, .e = e, .right = square(v, n), .left = square(u, n)});
}
