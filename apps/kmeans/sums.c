/* Exact sums of each cluster's points. A value is cut into limbs on fixed binary places, each so short that adding all
 * the points never rounds. So the order of additions does not matter, a point can be taken out again exactly, and a far
 * outlier costs the others nothing. The limbs span from the largest value down to the lowest bit that is set in any.
 *
 * An array of sums holds each cluster's limbs, then each cluster's count. */
#include <math.h>

#include "rows.h"

constexpr int MOST_LIMBS = 128;

void choose_limbs(clustering *c, const double sizes[2]) {
    c->top_exponent = sizes[1] > 0 ? ilogb(sizes[1]) + 1 : 0;
    c->limb_bits = 50 - ilogb((double)c->points.rows);
    const int last_bit = sizes[1] > 0 ? (int)max(ilogb(sizes[0]), DBL_MIN_EXP - DBL_MANT_DIG) : -1;
    c->limbs = pieces(c->top_exponent - last_bit, c->limb_bits);
}

index_t sums_size(const clustering *c) { return c->k * (c->limbs * c->stride + 1); }

double cluster_size(const clustering *c, index_t cluster) { return c->totals[c->k * c->limbs * c->stride + cluster]; }

/* Adding one of these and taking it away rounds a value to the last place of its limb. */
typedef struct {
    index_t limbs, stride, counts;
    double rounders[MOST_LIMBS];
} cutter;

static void make_cutter(const clustering *c, cutter *cut) {
    cut->limbs = c->limbs, cut->stride = c->stride, cut->counts = c->k * c->limbs * c->stride;
    for (int limb = 0; limb + 1 < c->limbs; limb++)
        cut->rounders[limb] = ldexp(1.5, c->top_exponent - (limb + 1) * c->limb_bits + DBL_MANT_DIG - 1);
}

/* Either cluster may be -1, for none. */
INLINE void transfer(const cutter *cut, index_t limbs, index_t stride, const attune_points *points, index_t row,
                     double *sums, index_t from, index_t to) {
    double *loser = sums + max(0, from) * limbs * stride, *winner = sums + max(0, to) * limbs * stride;
    for (index_t j = 0; j < stride; j += WIDTH) {
        vector rest = load_coordinates(points, row, j);
        for (index_t limb = 0, at = j; limb < limbs; limb++, at += stride) {
            const vector piece = limb + 1 < limbs ? (rest + cut->rounders[limb]) - cut->rounders[limb] : rest;
            if (from >= 0) store(loser + at, load(loser + at) - piece);
            if (to >= 0) store(winner + at, load(winner + at) + piece);
            rest -= piece;
        }
    }
    if (from >= 0) sums[cut->counts + from]--;
    if (to >= 0) sums[cut->counts + to]++;
}

void move_point(const clustering *c, const attune_points *points, index_t row, double *sums, index_t from, index_t to) {
    cutter cut;
    make_cutter(c, &cut);
    transfer(&cut, cut.limbs, cut.stride, points, row, sums, from, to);
}

/* `limbs` and `stride` are the cutter's, or those numbers as constants. */
INLINE void count_run(const cutter *cut, index_t limbs, index_t stride, attune_points points, part *p, span run,
                      double *sums) {
    const index_t bytes = row_bytes(&points), top = p->first + run.first;
    const index_t fetched_bytes = min(bytes, FETCH_BYTES), ahead = min(128, FETCH_BYTES / fetched_bytes);
    int32_t moved[RUN_ROWS], *counted = p->counted + run.first;
    const int32_t *labels = p->labels + run.first;
    const index_t count = list_differences(labels, counted, run.end - run.first, moved);
    for (index_t m = -min(ahead, count), fetched = 0; m < count; m++, fetched++) {
        if (fetched < count) {
            const index_t start = (top + moved[fetched]) * bytes;
            fetch(points.values, start), fetch(points.values, start + max(fetched_bytes, sizeof(half_vector)) - 1);
            for (index_t byte = CACHE_LINE; stride > WIDTH && byte < fetched_bytes; byte += CACHE_LINE)
                fetch(points.values, start + byte);
        }
        if (m < 0) continue;
        const index_t i = moved[m];
        transfer(cut, limbs, stride, &points, top + i, sums, counted[i], labels[i]);
        counted[i] = labels[i];
    }
}

void count_moves(clustering *c, part *p, span rows, worker *own, const void *context) {
    (void)context;
    cutter cut;
    make_cutter(c, &cut);
    for (index_t first = rows.first; first < rows.end; first += RUN_ROWS) {
        const span run = {first, min(rows.end, first + RUN_ROWS)};
        if (cut.limbs == 1) count_run(&cut, 1, cut.stride, c->points, p, run, own->sums);
        else if (cut.limbs == 2 && cut.stride == WIDTH) count_run(&cut, 2, WIDTH, c->points, p, run, own->sums);
        else if (cut.limbs == 2) count_run(&cut, 2, cut.stride, c->points, p, run, own->sums);
        else count_run(&cut, cut.limbs, cut.stride, c->points, p, run, own->sums);
    }
}

void total_sums(clustering *c) {
    const index_t size = sums_size(c);
    memcpy(c->totals, c->workers[0].sums, size * sizeof *c->totals);
    for (int w = 1; w < c->sum_count; w++)
        for (index_t i = 0; i < size; i += WIDTH)
            store(c->totals + i, load(c->totals + i) + load(c->workers[w].sums + i));
    add_among_peers(c, c->totals, size);
}

/* The limbs are added with their rounding errors kept, and the quotient is corrected once, so that the mean of equal
 * points is that point. An empty cluster keeps its centre. */
void take_means(clustering *c) {
    for (index_t cluster = 0; cluster < c->k; cluster++) {
        const double size = cluster_size(c, cluster);
        for (index_t j = 0; size > 0 && j < c->stride; j += WIDTH) {
            vector high = splat(0), low = splat(0);
            for (index_t limb = 0; limb < c->limbs; limb++) {
                const vector term = load(c->totals + (cluster * c->limbs + limb) * c->stride + j), next = high + term,
                             taken = next - high;
                low += (high - (next - taken)) + (term - taken), high = next;
            }
            const vector rough = high / size;
            vector left = splat(0);
            UNROLLED for (int lane = 0; lane < WIDTH; lane++) left[lane] =
                __builtin_fma(-rough[lane], size, high[lane]);
            store(c->centres + cluster * c->stride + j, rough + (left + low) / size);
        }
    }
}
