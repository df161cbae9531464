/* The plans for a product, and what they do. */
#include "level3/blocks.h"
#include "model.h"
#include "totals.h"

typedef struct {
    index_t m, n, k;
    bool a_by_rows, b_by_rows, a_awkward, b_awkward, triangle;
} shape;

static shape shape_of(problem p) {
    const unsigned l = p.layout;
    shape s = {p.sizes[0],       p.sizes[1],       p.sizes[2],       l & IS_A_BY_ROWS,
               l & IS_B_BY_ROWS, l & IS_A_AWKWARD, l & IS_B_AWKWARD, l & IS_TRIANGLE};
    if (s.triangle) s.m = s.n;
    return s;
}

static shape transposed_shape(shape s) {
    return (shape){s.n, s.m, s.k, !s.b_by_rows, !s.a_by_rows, s.b_awkward, s.a_awkward, s.triangle};
}

/* ---- The list */

static void offer_blocked(plan_list *list, shape s, method way) {
    const bool large = min(min(s.m, s.n), s.k) > 256, plain = way == BLOCKED;
    const bool thin = min(s.m, s.n) <= 8 * MOST_COLUMNS && s.k > tuned.stream_depth && !s.triangle;
    const bool streamable = thin && (s.m >= s.n ? !s.a_by_rows : s.b_by_rows) && outgrows_cache(max(s.m, s.n) * s.k);
    const bool far_result = plain && outgrows_cache(s.m * s.n);
    for (index_t height = least_height(s.m); height <= most_height(s.m); height++)
        for (unsigned options = 0; options < 2 * ACROSS; options++) {
            const bool packs = options & PACK_A;
            if (packs ? !s.a_by_rows && s.n <= MOST_COLUMNS : s.a_by_rows || large) continue;
            if (large && height != tuned.tile_vectors) continue;
            if (options & PACK_B && (s.m <= 8 * MOST_COLUMNS || s.k < 16 || !plain || options & (STREAM | ACROSS)))
                continue;
            if (options & STREAM && (!streamable || options & (FETCH | ACROSS))) continue;
            if (options & FETCH && (!far_result || large || options & ACROSS)) continue;
            if (options & ACROSS && (s.triangle || !plain || s.m <= height * WIDTH ||
                                     s.n * s.k > 2 * FIRST_CACHE_SCALARS || s.n <= product_tiles.widest[height - 1]))
                continue;
            offer(list, way, height, options, 0);
        }
}

static void list_products(problem p, plan_list *list) {
    const shape s = shape_of(p);
    const index_t padded_a = round_up(s.m, WIDTH) * s.k, padded_k = round_up(s.k, WIDTH);
    /* Direct plans use one thread, and the stack. */
    const bool small = padded_a * s.n <= (index_t)TINY * TINY * TINY * WIDTH && s.k <= 2 * LONGEST_CHAIN;
    const bool tiny = max(max(s.m, s.n), s.k) <= TINY;
    if (small && (!s.a_by_rows || padded_a <= DIRECT_SCALARS))
        for (index_t height = least_height(s.m); height <= most_height(s.m); height++)
            offer(list, DIRECT, height, 0, 0);
    if (!tiny) offer_blocked(list, s, BLOCKED);
    if (p.layout & IS_ONE_RUN) return;

    const bool few_rows = s.m <= 2 * WIDTH || s.a_by_rows;
    if (small && few_rows && !s.triangle && s.b_by_rows && round_up(s.n, WIDTH) * s.m <= DIRECT_SCALARS)
        offer(list, DIRECT_TRANSPOSED, most_height(s.n), 0, 0);
    if (tiny && s.k <= LONGEST_SHORT_SUM) return;
    const bool thin = min(s.m, s.n) <= 8 * MOST_COLUMNS && 2 * s.k > WIDTH;
    if (small && thin && few_rows && !s.b_by_rows && (s.a_by_rows || s.m * padded_k <= DIRECT_SCALARS))
        offer(list, DIRECT_DOTS, 0, 0, 0);
    if (!s.a_by_rows && s.k > 8 && fits_split_tile(s.m, s.n)) offer(list, SPLIT, 0, 0, 0);
    if (tiny) return;

    if (thin) offer(list, BLOCKED_DOTS, 0, 0, 0);
    if (!s.triangle && (s.m <= 8 * WIDTH || (s.a_by_rows && s.n <= 8 * MOST_COLUMNS)) && s.n > 1)
        offer_blocked(list, transposed_shape(s), BLOCKED_TRANSPOSED);
    if (!s.triangle && (s.m == 1) != (s.n == 1) && s.k > 1 && !(p.layout & IS_IRREGULAR) &&
        (s.m * s.n > 256 || s.k <= 65536))
        offer(list, BY_VECTOR, 0, 0, 0);
    if (p.layout & IS_ODD_ROWS) offer(list, ROWS_APART, 0, 0, 0);
}

/* ---- The counts */

static void count_tile_shape(counting c, index_t vectors, index_t columns, double k, cost multiply_add) {
    constexpr int BUSY_SUMS = 8;
    const index_t sums = vectors * columns * PARTS;
    if (sums == 0) return;
    pay(c, COST_TILE, 1), pay(c, COST_RESULT, (double)sums), pay(c, multiply_add, k * (double)sums);
    pay(c, COST_STALL, k * (double)max(0, BUSY_SUMS - sums));
    pay(c, COST_OPERAND_LOAD, k * (double)(vectors + columns * PARTS));
}

void count_tiles(counting c, index_t m, index_t n, double k, index_t height, cost multiply_add) {
    const index_t vectors = vectors_for(m), h = min(height, vectors), width = product_tiles.widest[h - 1];
    const index_t down = vectors / h, across = n / width;
    count_tile_shape(repeated_count(c, (double)down * (double)across), h, width, k, multiply_add);
    count_tile_shape(repeated_count(c, (double)down), h, n % width, k, COST_MULTIPLY_ADD);
    count_tile_shape(repeated_count(c, (double)across), vectors % h, width, k, COST_MULTIPLY_ADD);
    count_tile_shape(c, vectors % h, n % width, k, COST_MULTIPLY_ADD);
    if (m < WIDTH) pay(c, COST_PARTIAL_RESULT, (double)n), pay(c, COST_MASKED_LOAD, k * (double)pieces(n, width));
}

void count_copy(counting c, index_t rows, index_t columns, bool transposing) {
    pay(c, COST_COPY_CALL, 1);
    if (!transposing) pay(c, COST_COPY, vectors_in(rows, columns));
    else pay(c, COST_TRANSPOSE, vectors_in(rows, round_up(columns, (WIDTH + 1) / 2)));
    if (transposing ? columns % WIDTH : rows % WIDTH) pay(c, COST_PARTIAL_COPY, (double)(transposing ? rows : columns));
}

/* A triangle's tiles overlap the diagonal. */
static double covered(shape s, index_t overlap) {
    return s.triangle && overlap < s.n ? 0.5 + 0.5 * (double)overlap / (double)s.n : 1;
}

static void count_sweep(counting c, shape s, index_t depth, cost multiply_add) {
    const index_t height = min(c.how.height, vectors_for(s.m)), width = product_tiles.widest[height - 1];
    const double passes = (double)pieces(s.k, depth);
    count_tiles(repeated_count(c, passes * covered(s, width + WIDTH - 1)), s.m, s.n, (double)s.k / passes, height,
                multiply_add);
    if (s.triangle) pay(c, COST_PARTIAL_RESULT, passes * (double)s.n * (1 + (double)(width - 1) / 2 / WIDTH));
}

static void count_dots(counting c, shape s, index_t depth) {
    const index_t width = dot_tiles.widest[TALLEST - 1];
    const counting part = repeated_count(c, covered(s, TALLEST + width - 1));
    const double elements = (double)s.m * (double)s.n, steps = (double)vectors_for(s.k),
                 passes = (double)pieces(s.k, depth);
    const double down = (double)pieces(s.m, TALLEST), across = (double)pieces(s.n, width);
    pay(part, COST_DOT_MULTIPLY_ADD, elements * steps * PARTS), pay(part, COST_DOT_RESULT, elements * passes * PARTS);
    pay(part, COST_OPERAND_LOAD, steps * ((double)s.m * across + (double)s.n * down * PARTS));
    pay(part, COST_STALL, steps * down * across * (double)max(0, 8 - min(s.m, TALLEST) * min(s.n, width) * PARTS));
    pay(part, COST_TILE, down * across * passes);
    if (min(s.m, TALLEST) % WIDTH || s.triangle) pay(part, COST_PARTIAL_RESULT, down * (double)s.n * passes);
    if (s.k % WIDTH) pay(part, COST_MASKED_LOAD, (double)s.m * across + (double)s.n * down);
    if (!s.a_by_rows) count_copy(c, s.m, s.k, true);
    if (s.b_by_rows) count_copy(c, s.n, s.k, true);
}

/* The first meeting with an operand whose runs are so long, `at_once` of them at a time. */
static void count_arrival(counting c, index_t run, index_t runs, index_t at_once, bool fetched) {
    const double far = (double)run * (double)runs / WIDTH * beyond_second((double)run * (double)runs);
    const bool crossing = at_once > 32 && run * (index_t)sizeof(scalar) > 4 * CACHE_LINE;
    pay(c, fetched ? COST_FETCHED_STREAM : crossing ? COST_FAR_CROSSING : COST_FAR_STREAM, far);
}

static void count_blocked(counting c, shape s) {
    const unsigned options = c.how.options;
    const index_t depth = even_piece(s.k, options & STREAM ? tuned.stream_depth : tuned.block_depth, 1);
    const index_t tile_rows = min(c.how.height, vectors_for(s.m)) * WIDTH,
                  width = product_tiles.widest[tile_rows / WIDTH - 1];
    const index_t block_rows = min(s.m, max(tile_rows, tuned.block_rows * tuned.block_depth / depth));
    const double passes = (double)pieces(s.k, depth), blocks = passes * (double)pieces(s.m, block_rows),
                 part = covered(s, 0);
    const bool best_tile = options & PACK_A && has_best_tile(c.how, depth);
    pay(c, COST_BLOCKED_CALL, 1), pay(c, COST_BLOCK, blocks);
    count_sweep(c, s, depth, best_tile ? COST_PACKED_MULTIPLY_ADD : COST_MULTIPLY_ADD);

    const double a_reads = part * vectors_in(s.m, s.k) * (options & ACROSS ? 1 : (double)pieces(s.n, width));
    if (options & PACK_A) {
        const counting panels = repeated_count(c, passes * (double)s.m / (double)min(s.m, tile_rows));
        if (s.a_by_rows) count_copy(panels, depth, min(s.m, tile_rows), true);
        else count_copy(panels, min(s.m, tile_rows), depth, false);
    } else {
        const double spilt = s.a_awkward ? 1 : beyond_first((double)block_rows * (double)depth);
        pay(c, s.a_awkward ? COST_AWKWARD_A : COST_STRIDED_A, a_reads * spilt);
    }
    if (s.a_by_rows) count_arrival(c, s.k, s.m, 1, best_tile && s.n > 8 * MOST_COLUMNS);
    else count_arrival(c, s.m, s.k, options & PACK_A ? 1 : depth, options & STREAM && s.m >= s.n);

    const double slivers = (double)pieces(s.n, width);
    if (options & PACK_B) {
        if (s.b_by_rows) count_copy(repeated_count(c, passes * slivers), width, depth, false);
        else count_copy(repeated_count(c, passes * slivers), depth, width, true);
    } else if (s.b_by_rows) {
        const double meetings =
            s.b_awkward ? (double)pieces(s.m, tile_rows) : blocks / passes * beyond_first((double)s.n * (double)depth);
        pay(c, s.b_awkward ? COST_AWKWARD_B : COST_STRIDED_B, part * slivers * (double)s.k * meetings);
    }
    if (s.b_by_rows) count_arrival(c, s.n, s.k, options & PACK_B ? 1 : depth, options & STREAM && s.m < s.n);
    else count_arrival(c, s.k, s.n, 1, false);

    const double results = part * passes * vectors_in(s.m, s.n), far = beyond_second(part * (double)s.m * (double)s.n);
    if (!best_tile)
        pay(c, options & (FETCH | STREAM) ? COST_FETCHED_RESULT : COST_FAR_RESULT,
            results * far * (options & ACROSS && s.n > 16 ? 3 : 1));
    if (options & FETCH) pay(c, COST_WASTED_FETCH, results);
}

static void count_product(counting c) {
    shape s = shape_of(c.whole);
    if (c.whole.layout & IS_ODD_ROWS && !has_odd_rows(s.m)) s.m = round_down(s.m - 1, WIDTH) + (WIDTH + 3) / 4;
    const unsigned plain_layout = c.whole.layout & ~IS_ODD_ROWS;
    switch (c.how.way) {
    case DIRECT:
        pay(c, COST_DIRECT_CALL, 1), count_sweep(c, s, s.k, COST_MULTIPLY_ADD);
        if (s.a_by_rows) count_copy(c, s.k, s.m, true);
        else
            pay(c, s.a_awkward ? COST_AWKWARD_A : COST_STRIDED_A,
                vectors_in(s.m, s.k) * (double)pieces(s.n, 4) * beyond_first((double)(s.m * s.k)));
        return;
    case DIRECT_TRANSPOSED:
        pay(c, COST_DIRECT_CALL, 1), count_sweep(c, transposed_shape(s), s.k, COST_MULTIPLY_ADD);
        return count_copy(c, s.m, s.n, true), count_copy(c, s.n, s.m, true);
    case DIRECT_DOTS: return pay(c, COST_DIRECT_CALL, 1), count_dots(c, s, s.k);
    case BLOCKED: return count_blocked(c, s);
    case BLOCKED_TRANSPOSED:
        count_blocked(c, transposed_shape(s));
        return count_copy(c, s.m, s.n, true), count_copy(c, s.n, s.m, true);
    case BLOCKED_DOTS:
        pay(c, COST_BLOCKED_CALL, 1), pay(c, COST_BLOCK, (double)pieces(s.k, tuned.dot_depth));
        count_arrival(c, s.k, s.m, 1, false), count_arrival(c, s.k, s.n, 1, false);
        return count_dots(c, s, tuned.dot_depth);
    case SPLIT:
        pay(c, COST_DIRECT_CALL, 1), pay(c, COST_TILE, 2),
            pay(c, COST_PARTIAL_RESULT, s.m < WIDTH || s.triangle ? (double)s.n : 0);
        pay(c, COST_MULTIPLY_ADD, vectors_in(s.m, s.n) * (double)s.k * PARTS);
        pay(c, COST_OPERAND_LOAD, (double)s.k * (double)(vectors_for(s.m) + s.n * PARTS));
        pay(c, COST_MASKED_LOAD, s.m < WIDTH ? (double)s.k : 0);
        return count_arrival(c, s.k, s.m, 1, false), count_arrival(c, s.k, s.n, 1, false);
    case BY_VECTOR:
        if (s.n != 1) s = transposed_shape(s);
        if (s.a_by_rows) return count_part(c, OP_MATRIX_VECTOR, IS_A_BY_ROWS, (double)s.k, (double)s.m, 1);
        return count_part(c, OP_MATRIX_VECTOR, 0, (double)s.m, (double)s.k, 1);
    default:
        count_part(c, OP_PRODUCT, plain_layout, (double)round_down(s.m, WIDTH), (double)s.n, (double)s.k);
        return count_part(c, OP_PRODUCT, plain_layout, (double)(s.m % WIDTH), (double)s.n, (double)s.k);
    }
}

const operation_model product_model = {list_products, count_product};
