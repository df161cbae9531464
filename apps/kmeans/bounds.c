/* Skips the points, or the centres, that bounds from earlier iterations rule out. */
#include "screen.h"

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
        UNROLLED for (int lane = 0; lane < LANES; lane++) if (lane < count)
            store(s->p->each_lower + rows[lane] * c->bounds_in_a_row + first, square[lane]);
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
                     lower = distances(r.second, norms) - s->margin;
        const lane_mask clear = lanes_below(upper, lower) & ~marked_lanes(norms | r.name);
        for (int lane = 0; lane < min(LANES, count - v * LANES); lane++) {
            const int32_t i = rows[lane], favourite = r.name[lane] & ~OFF_GRID;
            p->labels[i] = favourite, p->upper[i] = upper[lane], p->lower[i] = lower[lane];
            if (clear >> lane & 1) continue;
            p->lower[i] = norms[lane] == OFF_GRID ? 0 : best[lane] - s->margin; /* the favourite may lose */
            call_close(s, i, v * LANES + lane, r.name[lane], upper[lane]);
        }
    }
}

INLINE vector drifted_lower(const float *lower, vector drift) {
    return larger(load(lower) - drift, splat(0)) * (1 - SLACK);
}

/* Hamerly's test: a point keeps its label while its centre, having drifted, is still nearer than any other can be.
 * Returns which points of the vector from row i need the tile. */
INLINE lane_mask fail_one_bound(const screen *s, index_t i) {
    const part *p = s->p;
    vector drift = splat(0);
    UNROLLED for (int lane = 0; lane < LANES; lane++) drift[lane] = s->c->drift[p->labels[i + lane]];
    const vector upper = (load(p->upper + i) + drift) * (1 + SLACK),
                 lower = drifted_lower(p->lower + i, splat(s->c->largest_drift));
    store(p->upper + i, upper), store(p->lower + i, lower);
    return ~lanes_below(upper, lower);
}

INLINE lane_mask in_reach(const clustering *c, const float *lower, index_t first, float upper) {
    return ~lanes_below(splat(upper), load(lower + first)) & first_scalars(min(LANES, c->k - first));
}

static float distance_on_grid(const screen *s, index_t i, index_t centre) {
    const centre_table *table = &s->c->table;
    const int32_t score =
        table->norms[centre] +
        add_up_pairs(s->p->pairs + i * table->depth, table->by_rows + centre * table->row_length, table->depth);
    return square_root((float)(score + s->p->norms[i]));
}

/* Elkan's test: with a bound for every centre, only those in reach are measured. False leaves the point to the tile,
 * which is cheaper when many are. */
static bool settle_by_each_bound(screen *s, index_t i) {
    const clustering *c = s->c;
    part *p = s->p;
    float *lower = p->each_lower + i * c->bounds_in_a_row;
    const int32_t own = p->labels[i];
    float upper = p->upper[i] = (p->upper[i] + c->drift[own]) * (1 + SLACK);
    index_t reached = 0;
    for (index_t first = 0; first < c->k; first += LANES) {
        store(lower + first, drifted_lower(lower + first, load(c->drift + first)));
        reached += __builtin_popcountll(in_reach(c, lower, first, upper));
    }
    if (reached == 1 && lower[own] <= upper) return true;
    if (2 * reached > c->k + 8 || p->norms[i] == OFF_GRID || c->table.names[own] & OFF_GRID) return false;

    int32_t best = own;
    upper = distance_on_grid(s, i, own) + s->margin, lower[own] = upper - 2 * s->margin;
    for (index_t first = 0; first < c->k; first += LANES)
        for (lane_mask open = in_reach(c, lower, first, upper); open; open &= open - 1) {
            const int32_t centre = (int32_t)first + __builtin_ctzll(open);
            if (centre == own) continue;
            const float distance = distance_on_grid(s, i, centre);
            lower[centre] = distance - s->margin;
            if (distance + s->margin < upper && !(c->table.names[centre] & OFF_GRID))
                upper = distance + s->margin, best = centre;
        }
    p->labels[i] = best, p->upper[i] = upper, reached = 0;
    for (index_t first = 0; first < c->k; first += LANES)
        reached += __builtin_popcountll(in_reach(c, lower, first, upper));
    for (index_t first = 0; reached > 1 && first < c->k; first += LANES)
        for (lane_mask open = in_reach(c, lower, first, upper); open; open &= open - 1)
            queue_close_call(s, i, first + __builtin_ctzll(open));
    return true;
}

static lane_mask fail_each_bound(screen *s, index_t i, index_t count) {
    lane_mask open = 0;
    for (int lane = 0; lane < count; lane++) {
        for (index_t byte = 0; byte < 4 * s->c->table.depth; byte += CACHE_LINE)
            fetch(s->p->pairs, 4 * (i + lane + 2) * s->c->table.depth + byte);
        open |= (lane_mask)!settle_by_each_bound(s, i + lane) << lane;
    }
    return open;
}

void label_unsettled(screen *s, span rows) {
    const index_t batch = s->c->batch_rows;
    int32_t waiting[(MOST_DISTANCE_VECTORS + 1) * LANES + 1] = {0};
    index_t count = 0;
    for (index_t i = rows.first; i < rows.end; i += LANES) {
        const index_t present = min(LANES, rows.end - i);
        const lane_mask open =
            (s->c->bounds_in_a_row ? fail_each_bound(s, i, present) : fail_one_bound(s, i)) & first_scalars(present);
        UNROLLED for (int lane = 0; lane < LANES; lane++) waiting[count] = (int32_t)i + lane, count += open >> lane & 1;
        if (count < batch) continue;
        label_listed(s, waiting, batch);
        for (int left = 0; left < LANES; left++) waiting[left] = waiting[batch + left];
        count -= batch;
    }
    for (index_t i = count; i < batch; i++) waiting[i] = (int32_t)rows.first;
    if (count) label_listed(s, waiting, count);
}
