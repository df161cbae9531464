/* Skips the points, or the centres, that bounds from earlier iterations rule out. */
#include "screen.h"

/* A bound for one centre is kept as the distance plus how far the centre has travelled, so that it need not be written
 * again as the centre moves on. It is rounded down to 16 bits, by more than the floats can round up. */
typedef uint16_t marks __attribute__((vector_size(sizeof(vector) / 2), aligned(2)));
#define MOST_MARK 65535.0f

INLINE marks as_marks(vector reach) {
    const vector within = -larger(-larger(reach - 0.125f, splat(0)), splat(-MOST_MARK));
    return __builtin_convertvector(__builtin_convertvector(within, words), marks);
}

INLINE vector widened_marks(const uint16_t *kept) { return __builtin_convertvector(widened_shorts(kept), vector); }

INLINE uint16_t as_mark(float reach) {
    return reach < 1 ? 0 : reach > MOST_MARK ? (uint16_t)MOST_MARK : (uint16_t)(reach - 0.125f);
}

static void keep_every_bound(const screen *s, const int32_t *rows, index_t v, index_t count, words norms) {
    const clustering *c = s->c;
    for (index_t first = 0; first < c->k; first += LANES) {
        vector square[LANES];
        UNROLLED for (int j = 0; j < LANES; j++) {
            const vector lower =
                distances(s->scores[min(first + j, c->k - 1) * s->tile.vectors + v], norms) - s->margin;
            square[j] = choose(marked_lanes(norms), splat(0), lower);
        }
        transpose_square(square);
        UNROLLED for (int lane = 0; lane < LANES; lane++) if (lane < count) *
            (marks *)(s->p->each_lower + rows[lane] * c->bounds_in_a_row + first) =
            as_marks(square[lane] + load(c->travelled + first));
    }
}

static void label_listed(screen *s, const int32_t *rows, index_t count) {
    part *p = s->p;
    screen_listed(s, rows);
    for (index_t v = 0; v * LANES < count; v++, rows += LANES) {
        const ranking r = s->ranks[v];
        words norms = every_lane(0);
        UNROLLED for (int lane = 0; lane < LANES; lane++) norms[lane] = p->norms[rows[lane]];
        if (s->c->bounds_in_a_row) keep_every_bound(s, rows, v, min(LANES, count - v * LANES), norms);
        const vector best = distances(r.best, norms), upper = best + s->margin,
                     second = distances(r.second, norms) - s->margin;
        const lane_mask present = first_scalars(min(LANES, count - v * LANES));
        const lane_mask open = (~lanes_below(upper, second) | marked_lanes(norms | r.name)) & present;
        /* In a close call the favourite may lose. */
        const vector lower = choose(marked_lanes(norms), splat(0), choose(open, best - s->margin, second));
        for (int lane = 0; lane < min(LANES, count - v * LANES); lane++)
            p->labels[rows[lane]] = r.name[lane] & ~OFF_GRID, p->upper[rows[lane]] = upper[lane],
            p->lower[rows[lane]] = lower[lane];
        if (open) call_close(s, v, (words)load((const float *)rows), norms, open);
    }
}

/* Hamerly's test: a point keeps its label while its centre, having drifted, is still nearer than any other can be.
 * Returns which points of the vector from row i need the tile. */
INLINE lane_mask fail_one_bound(const screen *s, index_t i) {
    const part *p = s->p;
    vector drift = splat(0);
    UNROLLED for (int lane = 0; lane < LANES; lane++) drift[lane] = s->c->drift[p->labels[i + lane]];
    const vector upper = (load(p->upper + i) + drift) * (1 + SLACK),
                 lower = larger(load(p->lower + i) - s->c->largest_drift, splat(0)) * (1 - SLACK);
    store(p->upper + i, upper), store(p->lower + i, lower);
    return ~lanes_below(upper, lower);
}

/* Lists, in order, the centres other than its own that may be within `upper` of a point. Returns how many, or more than
 * `most` when it gives up. */
INLINE index_t list_in_reach(const screen *s, index_t i, float upper, index_t most, int32_t *listed) {
    const clustering *c = s->c;
    const uint16_t *kept = s->p->each_lower + i * c->bounds_in_a_row;
    const index_t own = s->p->labels[i];
    index_t count = 0;
    for (index_t first = 0; first < c->k; first += 64) {
        uint64_t open = 0;
        fetch(kept + first, FETCH_BYTES), fetch(kept + first, FETCH_BYTES + CACHE_LINE);
        for (index_t j = first; j < min(c->k, first + 64); j += LANES)
            open |= (~lanes_below(upper + load(c->travelled + j), widened_marks(kept + j)) & first_scalars(LANES))
                    << (j - first);
        open &= first_scalars(min(64, c->k - first)) & ~((uint64_t)((own & -64) == first) << (own & 63));
        if (count + __builtin_popcountll(open) > most) return most + 1;
        for (; open; open &= open - 1) listed[count++] = (int32_t)first + __builtin_ctzll(open);
    }
    return count;
}

static float distance_on_grid(const screen *s, index_t i, index_t centre) {
    const centre_table *table = &s->c->table;
    const int32_t score =
        table->norms[centre] +
        add_up_pairs(s->p->pairs + i * table->depth, table->by_rows + centre * table->row_length, table->depth);
    return square_root((float)(score + s->p->norms[i]));
}

constexpr int MOST_IN_REACH = 128;

/* Elkan's test: with a bound for every centre, only those in reach are measured. The point's own goes first. */
static void settle_among(screen *s, index_t i, const int32_t *listed, index_t count) {
    const clustering *c = s->c;
    part *p = s->p;
    uint16_t *kept = p->each_lower + i * c->bounds_in_a_row;
    const int32_t own = p->labels[i];
    const float to_own = distance_on_grid(s, i, own);
    int32_t best = own, rivals[MOST_IN_REACH + 1];
    float upper = to_own + s->margin, lower[MOST_IN_REACH + 1];
    index_t measured = 0;
    // NOLINTBEGIN(clang-analyzer-core.*): it cannot follow lists that are built without branches
    for (index_t r = 0; r < count; r++)
        rivals[measured] = listed[r], measured += kept[listed[r]] <= upper + c->travelled[listed[r]];
    for (index_t r = 0; r < measured; r++) lower[r] = distance_on_grid(s, i, rivals[r]) - s->margin;
    index_t place = measured++;
    for (; place > 0 && rivals[place - 1] > own; place--)
        rivals[place] = rivals[place - 1], lower[place] = lower[place - 1];
    rivals[place] = own, lower[place] = to_own - s->margin;
    for (index_t r = 0; r < measured; r++) {
        kept[rivals[r]] = as_mark(lower[r] + c->travelled[rivals[r]]);
        const bool better = (lower[r] + 2 * s->margin < upper) & !(c->table.names[rivals[r]] & OFF_GRID);
        upper = better ? lower[r] + 2 * s->margin : upper, best = better ? rivals[r] : best;
    }
    p->labels[i] = best, p->upper[i] = upper;
    index_t close = 0;
    for (index_t r = 0; r < measured; r++) rivals[close] = rivals[r], close += lower[r] <= upper;
    for (index_t r = 0; close > 1 && r < close; r++) queue_close_call(s, i, rivals[r]);
    // NOLINTEND(clang-analyzer-core.*)
}

/* Returns which points of the vector from row i need the tile, which is cheaper when many centres are in reach. */
static lane_mask fail_each_bound(screen *s, index_t i, index_t count) {
    const clustering *c = s->c;
    part *p = s->p;
    const index_t most = min(MOST_IN_REACH, c->k / 4 + 4);
    int32_t listed[LANES][MOST_IN_REACH];
    index_t reached[LANES];
    lane_mask open = 0;
    for (int lane = 0; lane < count; lane++) {
        const index_t row = i + lane;
        const int32_t own = p->labels[row];
        p->upper[row] = (p->upper[row] + c->drift[own]) * (1 + SLACK);
        reached[lane] = list_in_reach(s, row, p->upper[row], most, listed[lane]);
        for (index_t byte = 0; reached[lane] && byte < 4 * c->table.depth; byte += CACHE_LINE)
            fetch_to_second_level((uintptr_t)(p->pairs + row * c->table.depth) + byte);
        if (reached[lane] > most || (reached[lane] && (p->norms[row] | c->table.names[own]) & OFF_GRID))
            open |= (lane_mask)1 << lane, reached[lane] = 0;
    }
    for (int lane = 0; lane < count; lane++)
        if (reached[lane]) settle_among(s, i + lane, listed[lane], reached[lane]);
    return open;
}

void label_unsettled(screen *s, span rows) {
    const index_t batch = s->c->batch_rows;
    int32_t waiting[(MOST_DISTANCE_VECTORS + 1) * LANES + 1] = {0};
    index_t count = 0;
    for (index_t i = rows.first; i < rows.end; i += LANES) {
        const index_t present = min(LANES, rows.end - i);
        const lane_mask open = (s->c->afresh            ? ~(lane_mask)0
                                : s->c->bounds_in_a_row ? fail_each_bound(s, i, present)
                                                        : fail_one_bound(s, i)) &
                               first_scalars(present);
        UNROLLED for (int lane = 0; lane < LANES; lane++) waiting[count] = (int32_t)i + lane, count += open >> lane & 1;
        if (count < batch) continue;
        label_listed(s, waiting, batch);
        for (int left = 0; left < LANES; left++) waiting[left] = waiting[batch + left];
        count -= batch;
    }
    for (index_t i = count; i < batch; i++) waiting[i] = (int32_t)rows.first;
    if (count) label_listed(s, waiting, count);
}
