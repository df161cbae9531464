/* The QR iteration: where H has split, which shifts to take, and what to do with a block of order 2. */
#include "schur.h"

#include "level1/level1.h"
#include "reference.h"

constexpr int SWEEPS_TO_A_RANDOM_SHIFT = 10;
constexpr int MOST_SWEEPS = 3 * SWEEPS_TO_A_RANDOM_SHIFT;

/* Ahues and Tisseur's test of the element before the diagonal in row k. */
INLINE bool has_split(view h, span active, index_t k) {
    const real below = size_of(*element(h, k, k - 1)), tiny = REAL_MIN / REAL_EPSILON * (real)length_of(active);
    const scalar earlier = *element(h, k - 1, k - 1), own = *element(h, k, k);
    real beside = size_of(earlier) + size_of(own);
    if (below <= tiny) return true;
    if (beside == 0 && k - 2 >= active.first) beside += size_of(*element(h, k - 1, k - 2));
    if (beside == 0 && k + 1 < active.end) beside += size_of(*element(h, k + 1, k));
    if (!(below <= REAL_EPSILON * beside)) return false;
    const real above = size_of(*element(h, k - 1, k)), gap = size_of(earlier - own), size = size_of(own);
    const real off = above > below ? above : below, on = gap > size ? gap : size, scale = off + on;
    const real coupling = (above > below ? below : above) * (off / scale);
    return coupling <= tiny || coupling <= REAL_EPSILON * (gap > size ? size : gap) * (on / scale);
}

/* The eigenvalues of a block (a, b; c, d) are d + far and d + near, each with `imaginary` either way. */
typedef struct {
    scalar far, near;
    real imaginary;
} pair_of_values;

static pair_of_values values_of_block(view h, index_t last) {
    const scalar half = (*element(h, last - 1, last - 1) - *element(h, last, last)) / 2;
    const scalar b = *element(h, last - 1, last), c = *element(h, last, last - 1);
    const real scale = size_of(half) + square_root(size_of(b)) * square_root(size_of(c));
    if (scale == 0) return (pair_of_values){};
    const scalar p = half / scale, coupling = scalar_product(b / scale, c / scale),
                 discriminant = scalar_product(p, p) + coupling;
#if PARTS == 1
    if (discriminant < 0) return (pair_of_values){half, half, scale * square_root(-discriminant)};
    const scalar root = square_root(discriminant);
#else
    const scalar root = REAL_FUNCTION(csqrt)(discriminant);
#endif
    const scalar far = real_part(scalar_product(conjugate_if(true, p), root)) < 0 ? p - root : p + root;
    return (pair_of_values){far * scale, -quotient(coupling, far) * scale, 0};
}

static void sweep(const schur_problem *p, span block, int sweeps) {
    const view h = p->h;
    const index_t first = block.first, last = block.end - 1;
    pair_of_values shifts = values_of_block(h, last);
    if (PARTS == 1) shifts.far = shifts.near; /* two real shifts converge sooner as one, twice */
    if (sweeps % SWEEPS_TO_A_RANDOM_SHIFT == 0) {
        const real size = size_of(*element(h, last, last - 1)) + size_of(*element(h, last - 1, last - 2));
        shifts = (pair_of_values){size * 3 / 4, size * 3 / 4, size * 2 / 3};
    }
    const scalar own = *element(h, first, first) - *element(h, last, last),
                 next = *element(h, first + 1, first + 1) - *element(h, last, last);
    const real scale = size_of(own - shifts.far) + shifts.imaginary + size_of(*element(h, first + 1, first));
    const scalar below = *element(h, first + 1, first) / scale;
    const scalar diagonal =
        scalar_product(own - shifts.near, (own - shifts.far) / scale) + shifts.imaginary * (shifts.imaginary / scale);
    chase_bulge(p, block,
                (scalar[]){scalar_product(below, *element(h, first, first + 1)) + diagonal,
                           scalar_product(below, (own - shifts.near) + (next - shifts.far)),
                           scalar_product(below, *element(h, first + 2, first + 1))});
}

/* A real block takes LAPACK's standard form. A complex one is made triangular, by way of an eigenvector. */
static void finish_block(const schur_problem *p, index_t k, scalar *values, [[maybe_unused]] scalar *imaginary) {
    const view h = p->h, z = p->z;
#if PARTS == 1
    real c, s;
    lanv2(element(h, k, k), element(h, k, k + 1), element(h, k + 1, k), element(h, k + 1, k + 1), values + k,
          imaginary + k, values + k + 1, imaginary + k + 1, &c, &s);
    const index_t top = p->whole.first;
    transform_plane(p->whole.end - k - 2, element(h, k, k + 2), h.across, element(h, k + 1, k + 2), h.across, c, -s, s,
                    c);
    transform_plane(k - top, element(h, top, k), 1, element(h, top, k + 1), 1, c, -s, s, c);
    if (z.rows) transform_plane(z.rows, element(z, 0, k), 1, element(z, 0, k + 1), 1, c, -s, s, c);
#else
    (void)z, chase_bulge(p, (span){k, k + 2}, (scalar[]){values_of_block(h, k + 1).far, *element(h, k + 1, k), 0});
    *element(h, k + 1, k) = 0, values[k] = *element(h, k, k), values[k + 1] = *element(h, k + 1, k + 1);
#endif
}

/* The reference has more ways to start a sweep. */
COLD static index_t leave_to_reference(bool whole, const schur_problem *p, span block, scalar *values,
                                       [[maybe_unused]] scalar *imaginary) {
    const int n = (int)p->h.rows, first = (int)block.first + 1, last = (int)block.end, one = 1, rows = (int)p->z.rows;
    const int h_leading = (int)p->h.across, z_leading = (int)p->z.across;
    int info;
    reference_lahqr(&(int){whole}, &(int){rows > 0}, &n, &first, &last, p->h.at, &h_leading, values,
                    ONLY_REAL(imaginary, ) & one, &rows, p->z.at, &z_leading, &info);
    return info;
}

index_t iterate_to_schur(bool whole, view h, span active, scalar *values, scalar *imaginary, view z) {
    for (index_t j = active.first; j + 2 < active.end; j++)
        *element(h, j + 2, j) = *element(h, min(j + 3, active.end - 1), j) = 0;
    int sweeps = 0;
    for (span block = {active.first, active.end}; block.end > active.first;) {
        const index_t top = block.first;
        for (block.first = block.end - 1; block.first > top && !has_split(h, active, block.first);) block.first--;
        if (block.first > active.first) *element(h, block.first, block.first - 1) = 0;
        const schur_problem p = {h, z, whole ? (span){0, h.rows} : block};
        if (length_of(block) > 2 && ++sweeps <= MOST_SWEEPS) {
            sweep(&p, block, sweeps);
            continue;
        }
        const index_t failed = length_of(block) > 2 ? leave_to_reference(whole, &p, block, values, imaginary) : 0;
        if (failed) return failed;
        if (length_of(block) == 2) finish_block(&p, block.first, values, imaginary);
        if (length_of(block) == 1)
            imaginary[block.first] = 0, values[block.first] = *element(h, block.first, block.first);
        block = (span){active.first, block.first}, sweeps = 0;
    }
    return 0;
}
