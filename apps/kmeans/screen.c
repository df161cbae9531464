/* Runs batches of points through the distance tile, and settles the close calls. */
#include <math.h>

#include "screen.h"
#include "tuning.h"

static distance_tile chosen_tile(void) { return choose_distance_tile(attune_s_tuned.distance_vectors); }

void choose_screen(clustering *c) {
    const distance_tile tile = chosen_tile();
    c->batch_rows = tile.vectors * LANES, c->batch_centres = tile.centres;
    c->table.depth = pieces(c->d, 2), c->table.row_length = round_up(c->table.depth, LANES);
    /* A bound for every centre must fit in the room that the 16-bit copy leaves of a floating-point one. */
    const index_t spare_bytes = c->d * (c->points.type == ATTUNE_DOUBLE ? 6 : 2), listed = round_up(c->k, LANES);
    const index_t work = attune_s_tuned.bounded_work;
    c->bounds_in_a_row =
        listed * (index_t)sizeof(uint16_t) <= spare_bytes && 8 * c->d > work && c->k > LANES ? listed : 0;
    c->bounded = c->bounds_in_a_row || c->k * (c->table.depth + 3) > work + 16 * c->table.depth;
}

size_t screen_room(const clustering *c) {
    return c->batch_rows * sizeof(int32_t) *
           (round_up(c->table.depth, LANES) + round_up(max(c->k, MOST_TRIALS), c->batch_centres));
}

static screen open_screen(clustering *c, part *p, worker *own) {
    screen s = {.c = c,
                .p = p,
                .tile = chosen_tile(),
                .packed = own->room,
                .margin = p->error + c->table.error,
                .close.row = -1};
    s.scores = s.packed + s.tile.vectors * round_up(c->table.depth, LANES);
    return s;
}

/* Turns the listed rows into the tile's order, and runs it. The rows' array is padded, so reading past one is safe. */
void screen_listed(screen *s, const int32_t *rows) {
    const index_t depth = s->c->table.depth;
    for (index_t v = 0; v < s->tile.vectors; v++)
        for (index_t first = 0; first < depth; first += LANES) {
            vector square[LANES];
            UNROLLED for (int lane = 0; lane < LANES; lane++) square[lane] =
                // NOLINTNEXTLINE(clang-analyzer-core.*): every lane is set
                load((const float *)s->p->pairs + rows[v * LANES + lane] * depth + first);
            transpose_square(square);
            UNROLLED for (int pair = 0; pair < LANES; pair++) s->packed[(first + pair) * s->tile.vectors + v] =
                (words)square[pair];
        }
    s->tile.run(&s->c->table, s->packed, s->ranks, s->scores);
}

static void screen_in_order(screen *s, index_t first) {
    if (!s->c->bounded)
        return s->tile.run(&s->c->table, (const words *)(s->p->pairs + first * s->c->table.depth), s->ranks, s->scores);
    int32_t rows[MOST_DISTANCE_VECTORS * LANES];
    for (int i = 0; i < MOST_DISTANCE_VECTORS * LANES; i++) rows[i] = (int32_t)min(first + i, s->p->rows - 1);
    screen_listed(s, rows);
}

INLINE void add_to_queue(screen *s, index_t row, index_t centre) {
    s->close.waiting[s->close.count].row = (int32_t)row, s->close.waiting[s->close.count++].centre = (int32_t)centre;
    fetch_row(s->c, s->p->first + row);
}

static void measure_queue(const screen *s, double *measured) {
    measure_pairs(s->c, s->p->first, s->close.waiting, s->close.count, s->c->table.exact, measured);
}

/* Candidates come in order, so a tie goes to the lowest. */
OUT_OF_LINE static void settle_close_calls(screen *s) {
    const clustering *c = s->c;
    close_calls *q = &s->close;
    double measured[MOST_WAITING];
    measure_queue(s, measured);
    for (int w = 0; w < q->count;) {
        const int32_t row = q->waiting[w].row;
        int32_t label = row == q->row ? s->p->labels[row] : q->waiting[w].centre;
        double least = row == q->row ? q->least : measured[w];
        for (; w < q->count && q->waiting[w].row == row; w++) {
            const int32_t better = -(measured[w] < least);
            label ^= (label ^ q->waiting[w].centre) & better, least = measured[w] < least ? measured[w] : least;
        }
        q->row = row, q->least = least, s->p->labels[row] = label;
        if (c->bounded) s->p->upper[row] = (float)fmin(FLT_MAX, sqrt(least) * c->scale * (1 + SLACK));
    }
    q->count = 0;
}

void queue_close_call(screen *s, index_t row, index_t centre) {
    if (s->close.count == MOST_WAITING) settle_close_calls(s);
    add_to_queue(s, row, centre);
}

/* The highest score that the screen cannot rule out, for each point of the tile's vector v. */
INLINE words highest_scores(const screen *s, index_t v, words rows, words norms, lane_mask open) {
    const clustering *c = s->c;
    const ranking *r = &s->ranks[v];
    vector reach = distances(r->best, norms) + s->margin;
    for (lane_mask outside = open & marked_lanes(r->name); outside; outside &= outside - 1) {
        const int lane = __builtin_ctzll(outside);
        const double *favourite = c->centres + (r->name[lane] - OFF_GRID) * c->stride;
        reach[lane] =
            (float)fmin(4 * GRID_RADIUS, sqrt(distance_to(c, s->p->first + rows[lane], favourite)) * c->scale);
    }
    reach += s->margin;
    const vector square = choose(marked_lanes(norms), splat(INFINITY), reach * reach * (1 + SLACK) + 1);
    return __builtin_convertvector(-larger(-square, splat(-0x1.ep30f)), words) - (norms & ~OFF_GRID);
}

void call_close(screen *s, index_t v, words rows, words norms, lane_mask open) {
    const clustering *c = s->c;
    const index_t step = s->tile.vectors;
    const words limit = highest_scores(s, v, rows, norms, open);
    words *const ruled_out = s->scores + v; /* a bit for each centre, written over scores that have been read */
    for (index_t first = 0; first < c->k; first += 32) {
        words bits = every_lane(-1);
        for (index_t centre = min(c->k, first + 32) - 1; centre >= first; centre--)
            bits = (words)((unsigned_words)bits << 1) - (s->scores[centre * step + v] > limit);
        ruled_out[first * step] = bits;
    }
    for (; open; open &= open - 1) {
        const int lane = __builtin_ctzll(open);
        const index_t row = rows[lane];
        fetch_row(c, s->p->first + row);
        for (index_t first = 0; first < c->k; first += 32) {
            if (s->close.count > MOST_WAITING - 32) settle_close_calls(s);
            pairing *next = s->close.waiting + s->close.count;
            for (uint32_t left = ~ruled_out[first * step][lane]; left; left &= left - 1)
                *next++ = (pairing){(int32_t)row, (int32_t)first + __builtin_ctz(left)};
            s->close.count = (int)(next - s->close.waiting);
        }
    }
}

static void label_in_order(screen *s, span rows) {
    part *p = s->p;
    const float least_lead = 4 * s->margin * s->margin * (1 + SLACK),
                weight = 16 * s->margin * s->margin * (1 + 8 * SLACK);
    for (index_t first = rows.first; first < rows.end; first += s->c->batch_rows) {
        screen_in_order(s, first);
        for (index_t v = 0, i = first; v < s->tile.vectors && i < rows.end; v++, i += LANES) {
            const ranking r = s->ranks[v];
            fetch(p->norms + i, FETCH_BYTES / 4), fetch(p->labels + i, FETCH_BYTES / 4), fetch(p->counted + i, 0);
            const words norms = *(const words *)(p->norms + i);
            /* sqrt(second) > sqrt(best) + 2 margin, without the roots */
            const vector lead = __builtin_convertvector(r.second - r.best, vector) - least_lead;
            const lane_mask clear = lanes_below(squares(r.best, norms) * weight, lead * absolutes(lead));
            *(words *)(p->labels + i) = r.name & ~OFF_GRID;
            const lane_mask open = (~clear | marked_lanes(norms | r.name)) & first_scalars(min(LANES, rows.end - i));
            if (open) call_close(s, v, EACH_LANE + (int32_t)i, norms, open);
        }
    }
}

void assign_labels(clustering *c, part *p, span rows, worker *own, const void *context) {
    (void)context;
    screen s = open_screen(c, p, own);
    (c->bounded ? label_unsettled : label_in_order)(&s, rows);
    settle_close_calls(&s);
}

static void add_up_gains(screen *s) {
    const clustering *c = s->c;
    double measured[MOST_WAITING];
    measure_queue(s, measured);
    for (int w = 0; w < s->close.count; w++) {
        const index_t row = s->close.waiting[w].row, t = s->close.waiting[w].centre;
        const double gain = s->p->nearest[row] - measured[w];
        c->block_sums[(t + 1) * c->block_count + (s->p->first + row) / BLOCK_ROWS] += gain > 0 ? gain : 0;
        s->p->labels[row] |= (gain > 0) << t;
    }
    s->close.count = 0;
}

void try_candidates(clustering *c, part *p, span rows, worker *own, const void *context) {
    (void)context;
    screen s = open_screen(c, p, own);
    for (index_t first = rows.first; first < rows.end; first += c->batch_rows) {
        screen_in_order(&s, first);
        for (index_t v = 0, i = first; v < s.tile.vectors && i < rows.end; v++, i += LANES) {
            const words norms = *(const words *)(p->norms + i);
            const vector reach = load(p->upper + i) + s.margin;
            const vector limit = choose(marked_lanes(norms), splat(INFINITY),
                                        reach * reach * (1 + SLACK) + 256 - __builtin_convertvector(norms, vector));
            fetch(p->norms + i, FETCH_BYTES / 4), fetch(p->labels + i, FETCH_BYTES / 4),
                fetch(p->upper + i, FETCH_BYTES / 4);
            *(words *)(p->labels + i) = every_lane(0);
            for (index_t t = 0; t < c->table.count; t++) {
                const vector scores = __builtin_convertvector(s.scores[t * s.tile.vectors + v], vector);
                for (lane_mask open = lanes_below(scores, limit) & first_scalars(min(LANES, rows.end - i)); open;
                     open &= open - 1) {
                    if (s.close.count == MOST_WAITING) add_up_gains(&s);
                    add_to_queue(&s, i + __builtin_ctzll(open), t), fetch(p->nearest + i + __builtin_ctzll(open), 0);
                }
            }
        }
    }
    add_up_gains(&s);
}

index_t list_differences(const int32_t *a, const int32_t *b, index_t count, int32_t *places) {
    index_t found = 0;
    for (index_t i = 0; i < count; i += 64) {
        uint64_t open = 0;
        UNROLLED for (int lane = 0; lane < 64; lane += LANES) open |=
            marked_lanes(*(const words *)(a + i + lane) != *(const words *)(b + i + lane)) << lane;
        for (open &= first_scalars(min(64, count - i)); open; open &= open - 1)
            places[found++] = (int32_t)i + __builtin_ctzll(open);
    }
    return found;
}
