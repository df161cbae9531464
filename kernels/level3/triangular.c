/* TRSM and TRMM. A large triangle is halved around a product. A small one meets B in register tiles, a strip of rows
 * at a time, with a lower triangle made upper by reading it and B backwards. */
#include "triangular.h"

#include "ahead.h"
#include "copy.h"
#include "multiply.h"
#include "reciprocal.h"
#include "runtime/scheduler.h"
#include "runtime/scratch.h"
#include "scale.h"

typedef struct {
    action what;
    view t, b;
    bool backward;
    scalar alpha;
    unsigned options;
    index_t height, width; /* of the tiles */
    scalar *diagonal;      /* for the tiles; nullptr where a solve must divide instead */
} leaf;

INLINE scalar diagonal_of(view t, index_t j) { return conjugate_if(t.conjugated, *element(t, j, j)); }

INLINE scalar *prepare_diagonal(action what, view t, bool unit, scalar *diagonal) {
    for (index_t j = 0; unit && j < t.rows; j += WIDTH) store(diagonal + j, repeated(1));
    for (index_t j = 0; !unit && j < t.rows; j++) {
        const scalar d = diagonal_of(t, j);
        if (what == SOLVE && !has_safe_reciprocal(d)) return nullptr;
        diagonal[j] = what == SOLVE ? reciprocal(d) : d;
    }
    return diagonal;
}

/* A solve uses the columns that it has finished, so it goes forwards. A product uses those it has not reached. */
INLINE void apply_to_strip(const leaf *l, tile_job *job, view x, view coming) {
    scalar one = 1;
    tile *const *tiles = (l->what == SOLVE ? &solve_tiles : &triangle_tiles)->shapes[vectors_for(x.rows) - 1];
    job->a_step = job->c_next = x.across;
    for (index_t done = 0; done < x.columns; done += l->width) {
        const index_t columns = min(l->width, x.columns - done),
                      j = l->what == SOLVE ? done : x.columns - done - columns;
        job->depth = j;
        job->diagonal = l->diagonal ? l->diagonal + j : &one;
        if (coming.rows > 0) fetch_result(element(coming, 0, j), coming.across, coming.rows, columns);
        tiles[columns - 1](job, x.at, element(l->t, 0, j), element(x, 0, j), x.rows);
        if (l->diagonal) continue;
        for (index_t i = 0; i < x.rows; i++) *element(x, i, j) = quotient(*element(x, i, j), diagonal_of(l->t, j));
    }
}

/* `group` rows at a time go through `room`, if there is one. */
INLINE void apply_to_rows(const leaf *l, view b, index_t rows, index_t group, scalar *room, bool fetching) {
    tile_job job;
    job.b_step = l->t.down, job.b_next = l->t.across, job.alpha = l->alpha;
    job.conjugate_a = false, job.conjugate_b = l->t.conjugated;
    for (index_t first = 0; first < b.rows; first += group) {
        const view given = rows_from(b, first, group), next = rows_from(b, first + given.rows, fetching ? rows : 0);
        const view x = room ? column_major(room, given.rows, given.columns, group) : given;
        if (room) copy_to_padded(given, room, group);
        for (index_t i = 0; i < x.rows; i += rows) {
            const view strip = rows_from(x, i, rows);
            apply_to_strip(l, &job, l->backward ? columns_reversed(strip) : strip,
                           l->backward ? columns_reversed(next) : next);
        }
        if (room) copy_out(room, group, given);
    }
}

OUT_OF_LINE static void run_part(const void *context, index_t task, index_t tasks) {
    const leaf *l = context;
    const span own = tasks == 1 ? (span){0, l->b.rows} : piece_of(l->b.rows, WIDTH, task, tasks);
    const view b = rows_from(l->b, own.first, own.end - own.first);
    const bool copied = b.down != 1 || l->options & PACK_B;
    const index_t rows = l->height * WIDTH, group = rows * (l->options & WIDE ? STRIPS_IN_A_GROUP : 1);
    const index_t wanted = copied ? group * b.columns * (index_t)sizeof(scalar) : 0;
    SCRATCH(room, STACK_SCRATCH_BYTES, wanted);
    const bool fits = room.bytes >= wanted;
    apply_to_rows(l, b, fits ? rows : WIDTH, fits ? group : WIDTH, copied ? room.at : nullptr,
                  l->options & FETCH && !copied);
}

INLINE leaf leaf_for(action what, const triangle *t, const view *b, scalar alpha, plan how, scalar *diagonal) {
    leaf l = {what, t->elements, *b, t->stored == LOWER, alpha, how.options, how.height, 1, nullptr};
    if (l.backward) l.t = rows_reversed(columns_reversed(l.t));
    l.diagonal = prepare_diagonal(what, l.t, t->unit_diagonal, diagonal);
    if (l.diagonal) l.width = solve_tiles.widest[l.height - 1];
    return l;
}

OUT_OF_LINE static void apply_in_strips(action what, const triangle *t, const view *b, scalar alpha, plan how) {
    scalar diagonal[LARGEST_STRIP_ORDER];
    const leaf l = leaf_for(what, t, b, alpha, how, diagonal);
    const team workers =
        b->rows <= WIDTH ? ALONE : team_for(work_of(b->rows, b->columns, b->columns / 2), tuned.thread_work);
    if (workers.threads == 1) run_part(&l, 0, 1);
    else attune_run_tasks(workers, min(vectors_for(b->rows), tasks_for(workers)), run_part, &l);
}

OUT_OF_LINE static void apply_directly(action what, const triangle *t, const view *b, scalar alpha, plan how) {
    alignas(vector) scalar copy[TALLEST * WIDTH * TINY], diagonal[TINY];
    const leaf l = leaf_for(what, t, b, alpha, how, diagonal);
    apply_to_rows(&l, l.b, l.height * WIDTH, l.height * WIDTH, b->down == 1 ? nullptr : copy, false);
}

/* Numbered so that B2 depends on B1 through T12. */
OUT_OF_LINE static void apply_by_halves(action what, const triangle *t, const view *b, scalar alpha) {
    const index_t order = b->columns, split = halfway(order);
    const index_t first = t->stored == UPPER ? 0 : split, second = split - first;
    const triangle t1 = diagonal_block(*t, first, first ? order - split : split);
    const triangle t2 = diagonal_block(*t, second, order - t1.elements.rows);
    const view b1 = columns_from(*b, first, t1.elements.rows), b2 = columns_from(*b, second, t2.elements.rows);
    const view t12 = block(t->elements, first, second, b1.columns, b2.columns);
    if (what == SOLVE) {
        apply_on_right(SOLVE, &t1, &b1, alpha);                /* X1 = alpha B1 T1^-1 */
        multiply((product){b1, t12, b2, -1, alpha, WHOLE, 0}); /* B2 = alpha B2 - X1 T12 */
        apply_on_right(SOLVE, &t2, &b2, 1);                    /* X2 = B2 T2^-1 */
    } else {
        apply_on_right(MULTIPLY, &t2, &b2, alpha);            /* B2 = alpha B2 T2 */
        multiply((product){b1, t12, b2, alpha, 1, WHOLE, 0}); /* B2 += alpha B1 T12 */
        apply_on_right(MULTIPLY, &t1, &b1, alpha);            /* B1 = alpha B1 T1 */
    }
}

INLINE plan plan_triangular(action what, view t, view b) {
    unsigned layout = layout_of_operands(t, b) | (what == MULTIPLY ? IS_MULTIPLIES : 0);
    if (!are_tiny(b.rows, b.columns, 1))
        layout |= (is_awkward(t) ? IS_A_AWKWARD : 0) | (is_awkward(b) ? IS_B_AWKWARD : 0);
    return plan_for(OP_TRIANGULAR, layout, b.rows, b.columns, 1);
}

void apply_on_right(action what, const triangle *t, const view *b, scalar alpha) {
    if (b->rows == 0 || b->columns == 0) return;
    if (alpha == 0) return scale_part(*b, WHOLE, 0);
    const plan how = plan_triangular(what, t->elements, *b);
    if (how.way == DIRECT) apply_directly(what, t, b, alpha, how);
    else if (how.way == STRIPS) apply_in_strips(what, t, b, alpha, how);
    else apply_by_halves(what, t, b, alpha);
}

/* The plan only moves the data here: the tiles' height, which sets their width, is fixed. */
void solve_rows(const triangle *t, const view *b) {
    if (b->rows == 0 || b->columns == 0) return;
    const plan usual = plan_triangular(SOLVE, t->elements, *b), how = {usual.way, STRIP_VECTORS, usual.options, 0};
    if (how.way == DIRECT) apply_directly(SOLVE, t, b, 1, how);
    else apply_in_strips(SOLVE, t, b, 1, how);
}
