/* Dot products and norms. Each is one step of a sum, put through one loop.
 *
 * Element i joins place i mod PLACES of a ring of partial sums, and the ring is then folded in half until one is left.
 * Folding gives the same bits however the ring is turned, so the loop may start at a vector boundary. */
#include <math.h>

#include "level1.h"
#include "totals.h"

constexpr int RING = REGISTERS / 4 / PARTS;
constexpr int CHUNK = 2048 * WIDTH;
constexpr int MOST_CHUNKS = 256;

typedef sum step(sum s, vector x, vector y, real scale);

typedef struct {
    strided x, y;
    real scale;
    bool conjugate_x;
} terms;

INLINE scalar add_up(step *add, terms t, bool fetching) {
    const index_t n = t.x.count;
    const scalar *x = t.x.at, *y = t.y.at;
    sum ring[RING];
    UNROLLED for (int r = 0; r < RING; r++) ring[r] = NO_SUM;
    const bool apart = __builtin_expect(t.x.step != 1 || t.y.step != 1, 0);
    index_t i = 0;
    if (apart) {
        for (; i + RING <= n; i += RING) {
            UNROLLED for (int r = 0; r < RING; r++) ring[r] =
                add(ring[r], repeated(*entry(t.x, i + r)), repeated(*entry(t.y, i + r)), t.scale);
        }
        for (; i < n; i++) ring[0] = add(ring[0], repeated(*entry(t.x, i)), repeated(*entry(t.y, i)), t.scale);
    } else {
        if (n >= 2 * RING * WIDTH && past_boundary(x)) {
            const index_t before = past_boundary(x);
            const lane_mask keep = ~first_scalars(before);
            ring[RING - 1] =
                add(NO_SUM, load_part(moved_back(x, before), keep), load_part(moved_back(y, before), keep), t.scale);
            i = WIDTH - before;
        }
        for (; i + RING * WIDTH <= n; i += RING * WIDTH) {
            if (fetching) fetch_later(x + i, RING), fetch_later(y + i, RING);
            UNROLLED for (int r = 0; r < RING; r++) ring[r] =
                add(ring[r], load(x + i + r * WIDTH), load(y + i + r * WIDTH), t.scale);
        }
        UNROLLED for (int r = 0; r < RING; r++, i += WIDTH) {
            if (i >= n) break;
            const lane_mask keep = first_scalars(min(WIDTH, n - i));
            ring[r] = add(ring[r], load_part(x + i, keep), load_part(y + i, keep), t.scale);
        }
    }
    vector folded[RING];
    UNROLLED for (int r = 0; r < RING; r++) folded[r] = total(ring[r], signs_for(t.conjugate_x, false));
    UNROLLED for (int r = 0; r < RING - 1; r++) {
        const int half = 1 << (31 - __builtin_clz(RING - 1 - r)), upper = RING - 1 - r;
        folded[upper - half] += folded[upper];
    }
    return apart ? first_scalar(folded[0]) : sum_of_lanes(folded[0]);
}

typedef struct {
    terms all;
    index_t chunks;
    wide *partial;
    bool fetching;
} shared_sum;

/* The most terms for one pass round the ring. Its chains are half the usual length, so that a norm loses few of the
 * small terms that follow a large one. */
INLINE index_t longest_run(index_t x_step, index_t y_step) {
    return SINGLE ? LONGEST_CHAIN / 2 * RING * (x_step == 1 && y_step == 1 ? WIDTH : 1) : INT32_MAX;
}

INLINE wide add_up_chunk(step *add, const shared_sum *s, index_t chunk) {
    const terms all = s->all;
    const span own = s->chunks == 1 ? (span){0, all.x.count} : piece_of(all.x.count, RING * WIDTH, chunk, s->chunks);
    const index_t run = longest_run(all.x.step, all.y.step);
    wide total = 0;
    for (index_t i = own.first; i < own.end; i += run) {
        const index_t end = min(own.end, i + run);
        total += add_up(add, (terms){stretch(all.x, i, end), stretch(all.y, i, end), all.scale, all.conjugate_x},
                        s->fetching);
    }
    return total;
}

/* A long sum is cut into chunks that depend on its length alone, and those are added in order. */
OUT_OF_LINE static scalar add_up_in_chunks(task_work *work, const terms *all) {
    wide partial[MOST_CHUNKS], whole = 0;
    const shared_sum s = {*all, max(1, min(MOST_CHUNKS, all->x.count / (2 * CHUNK) * 2)), partial,
                          pass_fetches(all->x.count, false)};
    if (s.chunks == 1) return work(&s, 0, 1), (scalar)partial[0];
    const team workers = team_for_traffic((all->x.at == all->y.at ? 1 : 2) * (double)all->x.count);
    attune_run_tasks(workers, tasks_for(workers), work, &s);
    for (index_t chunk = 0; chunk < s.chunks; chunk++) whole += partial[chunk];
    return (scalar)whole;
}

/* Defines sum_of_NAME, which adds up the step NAME. */
#define SUM_FOR(name)                                                                                                  \
    static void part_of_##name(const void *context, index_t task, index_t tasks) {                                     \
        const shared_sum *s = context;                                                                                 \
        const span own = piece_of(s->chunks, 1, task, tasks);                                                          \
        for (index_t chunk = own.first; chunk < own.end; chunk++) s->partial[chunk] = add_up_chunk(name, s, chunk);    \
    }                                                                                                                  \
    INLINE scalar sum_of_##name(TWO_VECTORS, real scale, bool conjugate_x) {                                           \
        if (n < 2 * CHUNK && n <= longest_run(x_step, y_step))                                                         \
            return add_up(name, (terms){{x, n, x_step}, {y, n, y_step}, scale, conjugate_x}, false);                   \
        return add_up_in_chunks(part_of_##name, &(terms){{x, n, x_step}, {y, n, y_step}, scale, conjugate_x});         \
    }

INLINE sum products(sum s, vector x, vector y, real scale) { return (void)scale, add_product(s, x, lanewise(y)); }
INLINE sum magnitudes(sum s, vector x, vector y, real scale) {
    return (void)y, (void)scale, add_lanewise(s, absolutes(x), splat(1));
}
INLINE sum squares(sum s, vector x, vector y, real scale) { return (void)y, (void)scale, add_lanewise(s, x, x); }

INLINE sum scaled_squares(sum s, vector x, vector y, real scale) { return squares(s, x * splat(scale), y, 1); }

SUM_FOR(products)
SUM_FOR(magnitudes)
SUM_FOR(squares)
SUM_FOR(scaled_squares)

scalar dot_product(TWO_VECTORS, bool conjugate_x) { return sum_of_products(n, x, x_step, y, y_step, 1, conjugate_x); }

real sum_of_sizes(ONE_VECTOR) { return size_of(sum_of_magnitudes(n, x, x_step, x, x_step, 1, false)); }

OUT_OF_LINE static real rescaled_norm(ONE_VECTOR, real scale) {
    return square_root(size_of(sum_of_scaled_squares(n, x, x_step, x, x_step, scale, false))) / scale;
}

/* One plain pass nearly always serves. If its sum overflowed or lost bits, a second scales by a power of two. */
real euclidean_norm(ONE_VECTOR) {
    const real far = SINGLE ? 0x1p92 : 0x1p620, least_safe = SINGLE ? 0x1p-80 : 0x1p-900;
    const real plain = size_of(sum_of_squares(n, x, x_step, x, x_step, 1, false));
    if (isinf(plain)) return rescaled_norm(n, x, x_step, 1 / far);
    return isless(plain, least_safe) ? rescaled_norm(n, x, x_step, far) : square_root(plain);
}

#ifdef PRECISION_s
double dot_in_double(TWO_VECTORS) {
    wide_vector partial = {0};
    index_t i = 0;
    for (; x_step == 1 && y_step == 1 && i + WIDTH <= n; i += WIDTH)
        partial +=
            __builtin_convertvector(load(x + i), wide_vector) * __builtin_convertvector(load(y + i), wide_vector);
    double whole = 0;
    for (; i < n; i++) whole += (double)x[i * x_step] * y[i * y_step];
    for (int lane = 0; lane < LANES; lane++) whole += partial[lane];
    return whole;
}
#endif
