/* Each group takes blocks of C that stay in its cache. For each step of k it packs B's panel once, into one of two
 * buffers, and its cores take the block's rows in pieces. */
#include "shared_panels.h"

#include "blocks.h"
#include "copy.h"
#include "runtime/machine.h"
#include "runtime/scheduler.h"
#include "runtime/scratch.h"

typedef struct {
    product whole;
    plan how;
    index_t depth, steps, tile_columns, groups, cores, rows, columns; /* the last two are a block's */
    scalar *buffers;
} sharing;

/* A task's step counts the steps of k, and then the buffers. */
static scalar *buffer_of(const sharing *s, const task *t) {
    return s->buffers + t->step / s->steps * s->depth * s->columns;
}
static index_t first_k(const sharing *s, const task *t) { return t->step % s->steps * s->depth; }

static void pack(const task *t) {
    const sharing *s = t->context;
    const view b =
        transposed(rows_from(part_of(s->whole.b, (span){0, s->whole.b.rows}, t->columns), first_k(s, t), s->depth));
    pack_panels(&b, s->tile_columns, buffer_of(s, t) + t->columns.first % s->columns * b.columns);
}

static void update(const task *t) {
    const sharing *s = t->context;
    product piece =
        block_of_product(s->whole, t->rows.first, t->columns.first, length_of(t->rows), length_of(t->columns));
    piece.a = columns_from(piece.a, first_k(s, t), s->depth), piece.b = rows_from(piece.b, first_k(s, t), s->depth);
    if (first_k(s, t)) piece.beta = 1;
    multiply_by_packed(&piece, s->how, s->depth, buffer_of(s, t));
}

static span stored_rows(const product *p, span rows, span columns) {
    if (p->stored == LOWER) rows.first = max(rows.first, columns.first);
    if (p->stored == UPPER) rows.end = min(rows.end, columns.end);
    return rows;
}

/* A group's blocks in the graph are the parts of its two buffers, and then its pieces of rows. */
static index_t blocks_of_a_group(const sharing *s) { return 4 * s->cores; }

static void add_block(graph *g, sharing *s, index_t group, span rows, span columns) {
    const index_t own = group * blocks_of_a_group(s), parts = s->cores, tile_rows = s->how.height * WIDTH;
    const index_t row_pieces = min(2 * s->cores, pieces(length_of(rows), tuned.block_rows));
    const double size = sizeof(scalar), depth = (double)s->depth;
    for (index_t step = 0; step < s->steps; step++) {
        const index_t number = (2 * group + step % 2) * s->steps + step;
        const span buffer = {own + step % 2 * parts, own + step % 2 * parts + parts};
        for (index_t i = 0; i < parts; i++) {
            const span some = piece_in(columns, s->tile_columns, i, parts);
            const double scalars = depth * (double)length_of(some);
            if (scalars > 0)
                attune_add_task(
                    g, (task){pack, s, number, rows, some},
                    (uses){{}, {buffer.first + i, buffer.first + i + 1}, scalars / 8, size * scalars, group});
        }
        for (index_t i = 0; i < row_pieces; i++) {
            const span some = piece_in(rows, tile_rows, i, row_pieces),
                       mine = {own + 2 * parts + i, own + 2 * parts + i + 1};
            const double area = area_of(some, columns), of_c = step == 0 ? 2 * area : 0;
            if (area > 0)
                attune_add_task(g, (task){update, s, number, some, columns},
                                (uses){{buffer}, mine, area, size * (depth * (double)length_of(some) + of_c), group});
        }
    }
}

static void describe(graph *g, void *context) {
    sharing *s = context;
    const product *p = &s->whole;
    double load[MOST_GROUPS] = {};
    for (index_t j = 0; j < p->c.columns; j += s->columns)
        for (index_t i = 0; i < p->c.rows; i += s->rows) {
            const span columns = {j, min(p->c.columns, j + s->columns)};
            const span rows = stored_rows(p, (span){i, min(p->c.rows, i + s->rows)}, columns);
            index_t idlest = 0;
            for (index_t group = 1; group < s->groups; group++) idlest = load[group] < load[idlest] ? group : idlest;
            if (rows.first < rows.end) add_block(g, s, idlest, rows, columns), load[idlest] += area_of(rows, columns);
        }
}

bool multiply_with_shared_panels(const product *p, plan how, index_t depth, team workers) {
    const index_t m = p->c.rows, n = p->c.columns,
                  groups = min(attune_machine.groups, pieces(workers.threads, cores_in_a_group()));
    const index_t cores = pieces(workers.threads, groups), tile_columns = packed_width(how, depth);
    if (cores == 1 || m < 2 * cores * tuned.block_rows || n < groups * 8 * tile_columns) return false;
    SCRATCH(room, SMALL_STACK_SCRATCH_BYTES, POOL_BLOCK_BYTES);
    const index_t fit = room.bytes / (2 * groups * depth * (index_t)sizeof(scalar));
    if (!room.borrowed || fit < tile_columns) return false;
    const index_t stripes = round_up(pieces(n, min(tuned.block_columns, round_down(fit, tile_columns))), groups);
    const index_t columns = round_up(pieces(n, stripes), tile_columns);
    /* The last cache holds three panels of the tuned size. C's block may have most of that. */
    const index_t rows = max(4 * cores * tuned.block_rows, 2 * tuned.block_columns * tuned.block_depth / columns);
    sharing s = {*p,           how,    depth, pieces(p->a.columns, depth),
                 tile_columns, groups, cores, even_piece(m, rows, how.height * WIDTH),
                 columns,      room.at};
    attune_run_graph(workers, groups * blocks_of_a_group(&s), describe, &s);
    return true;
}
