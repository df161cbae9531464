/* TRSM and TRMM. A large triangle is halved around a product. A small one meets B in register tiles, a strip of rows
 * at a time, with a lower triangle made upper by reading it and B backwards. */
#include "triangular.h"

#include "ahead.h"
#include "copy.h"
#include "reciprocal.h"
#include "runtime/scratch.h"

typedef struct {
    action what;
    view t, b;
    bool backward;
    scalar alpha;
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

/* `room` holds a strip of `rows`, if B's rows are contiguous. */
INLINE void apply_to_rows(const leaf *l, view b, index_t rows, scalar *room, bool fetching) {
    const bool turned = b.down != 1;
    tile_job job;
    job.b_step = l->t.down, job.b_next = l->t.across, job.alpha = l->alpha;
    job.conjugate_a = false, job.conjugate_b = l->t.conjugated;
    for (index_t i = 0; i < b.rows; i += rows) {
        const view strip = rows_from(b, i, rows), next = rows_from(b, i + strip.rows, fetching ? rows : 0);
        const view x = turned ? column_major(room, strip.rows, strip.columns, rows) : strip;
        if (turned) copy_in(strip, x.at, x.across);
        apply_to_strip(l, &job, l->backward ? columns_reversed(x) : x, l->backward ? columns_reversed(next) : next);
        if (turned) copy_out(x.at, x.across, strip);
    }
}

OUT_OF_LINE static void run_part(const void *context, index_t task, index_t tasks) {
    const leaf *l = context;
    const span rows = tasks == 1 ? (span){0, l->b.rows} : piece_of(l->b.rows, WIDTH, task, tasks);
    const view b = rows_from(l->b, rows.first, rows.end - rows.first);
    const index_t wanted = b.down != 1 ? l->height * b.columns * (index_t)sizeof(vector) : 0;
    SCRATCH(room, STACK_SCRATCH_BYTES, wanted);
    apply_to_rows(l, b, room.bytes < wanted ? WIDTH : l->height * WIDTH, room.at, b.down == 1 && is_distant(b));
}

INLINE leaf leaf_for(action what, const triangle *t, const view *b, scalar alpha, index_t height, scalar *diagonal) {
    leaf l = {what, t->elements, *b, t->stored == LOWER, alpha, height, 1, nullptr};
    if (l.backward) l.t = rows_reversed(columns_reversed(l.t));
    l.diagonal = prepare_diagonal(what, l.t, t->unit_diagonal, diagonal);
    if (l.diagonal) l.width = solve_tiles.widest[l.height - 1];
    return l;
}

OUT_OF_LINE static void apply_in_tiles(action what, const triangle *t, const view *b, scalar alpha, index_t height) {
    scalar diagonal[LARGEST_solve_leaf];
    const leaf l = leaf_for(what, t, b, alpha, height, diagonal);
    const team workers =
        b->rows <= WIDTH ? ALONE : team_for(work_of(b->rows, b->columns, b->columns / 2), tuned.thread_work);
    if (workers.threads == 1) run_part(&l, 0, 1);
    else attune_run_tasks(workers, min(vectors_for(b->rows), tasks_for(workers)), run_part, &l);
}

OUT_OF_LINE static void apply_tiny(action what, const triangle *t, const view *b, scalar alpha) {
    alignas(vector) scalar copy[TALLEST * WIDTH * LARGEST_tiny_size], diagonal[LARGEST_tiny_size];
    const leaf l = leaf_for(what, t, b, alpha, strided_height(b->rows), diagonal);
    apply_to_rows(&l, l.b, l.height * WIDTH, copy, false);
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

void apply_on_right(action what, const triangle *t, const view *b, scalar alpha) {
    if (b->rows == 0 || b->columns == 0) return;
    if (alpha == 0) scale_part(*b, WHOLE, 0);
    else if (is_tiny(b->rows) && is_tiny(b->columns)) apply_tiny(what, t, b, alpha);
    else if (b->columns <= (b->rows < WIDTH ? tuned.thin_solve_leaf : tuned.solve_leaf))
        apply_in_tiles(what, t, b, alpha, strided_height(b->rows));
    else apply_by_halves(what, t, b, alpha);
}

void solve_rows(const triangle *t, const view *b) { apply_in_tiles(SOLVE, t, b, 1, STRIP_VECTORS); }
