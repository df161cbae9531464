/* The level 1 routines that work element by element. Each is one function of two vectors, put through one loop. */
#include "level1.h"

typedef struct {
    vector x, y;
} pair;

typedef struct {
    scalar alpha, beta;
    real h11, h21, h12, h22;
} factors;

typedef pair elementwise(pair p, factors f);
enum { READS_X = 1, READS_Y = 2, WRITES_X = 4, WRITES_Y = 8 };

INLINE void apply_to_part(elementwise *op, int uses, factors f, scalar *x, scalar *y, lane_mask keep) {
    const pair p =
        op((pair){uses & READS_X ? load_part(x, keep) : splat(0), uses & READS_Y ? load_part(y, keep) : splat(0)}, f);
    if (uses & WRITES_X) store_first(x, keep, p.x);
    if (uses & WRITES_Y) store_first(y, keep, p.y);
}

INLINE void apply_to_vectors(elementwise *op, int uses, factors f, scalar *x, scalar *y, int count) {
    pair p[4];
    UNROLLED for (int v = 0; v < count; v++) p[v] =
        op((pair){uses & READS_X ? load(x + v * WIDTH) : splat(0), uses & READS_Y ? load(y + v * WIDTH) : splat(0)}, f);
    UNROLLED for (int v = 0; v < count; v++) {
        if (uses & WRITES_X) store(x + v * WIDTH, p[v].x);
        if (uses & WRITES_Y) store(y + v * WIDTH, p[v].y);
    }
}

INLINE void apply(elementwise *op, int uses, factors f, bool fetching, TWO_VECTORS) {
    if (__builtin_expect(x_step != 1 || y_step != 1, 0)) {
        _Pragma("GCC unroll 4") for (index_t i = 0; i < n; i++) {
            const scalar from_x = uses & READS_X ? x[i * x_step] : 0, from_y = uses & READS_Y ? y[i * y_step] : 0;
            const pair p = op((pair){placed_first(from_x), placed_first(from_y)}, f);
            if (uses & WRITES_X) x[i * x_step] = first_scalar(p.x);
            if (uses & WRITES_Y) y[i * y_step] = first_scalar(p.y);
        }
        return;
    }
    index_t i = 0;
    if (n >= 32 * WIDTH && past_boundary(y)) { /* a store that straddles two cache lines costs two */
        i = WIDTH - past_boundary(y);
        apply_to_part(op, uses, f, x, y, first_scalars(i));
    }
    for (; fetching && i + 4 * WIDTH <= n; i += 4 * WIDTH) {
        if (uses & READS_X) fetch_later(x + i, 4);
        fetch_later(y + i, 4), apply_to_vectors(op, uses, f, x + i, y + i, 4);
    }
    for (; i + 4 * WIDTH <= n; i += 4 * WIDTH) apply_to_vectors(op, uses, f, x + i, y + i, 4);
    for (; i + WIDTH <= n; i += WIDTH) apply_to_vectors(op, uses, f, x + i, y + i, 1);
    if (i < n) apply_to_part(op, uses, f, x + i, y + i, first_scalars(n - i));
}

typedef struct {
    strided x, y;
    factors f;
    bool fetching;
} shared_loop;

OUT_OF_LINE static void share_out(task_work *work, shared_loop *s) {
    s->fetching = pass_fetches(s->x.count, true);
    /* With an increment of 0, each step depends on the last. */
    const team workers = s->x.step && s->y.step ? team_for_traffic(2 * (double)s->x.count) : ALONE;
    attune_run_tasks(workers, tasks_for(workers), work, s);
}

/* Defines run_NAME, which applies the operation NAME to whole vectors. */
#define LOOP_FOR(name, uses)                                                                                           \
    static void part_of_##name(const void *context, index_t task, index_t tasks) {                                     \
        const shared_loop *s = context;                                                                                \
        const span own = piece_of(s->x.count, 64 * WIDTH, task, tasks);                                                \
        apply(name, uses, s->f, s->fetching,                                                                           \
              TWO(stretch(s->x, own.first, own.end), stretch(s->y, own.first, own.end)));                              \
    }                                                                                                                  \
    INLINE void run_##name(TWO_VECTORS, factors f) {                                                                   \
        if (n < tuned.thread_traffic * WIDTH) apply(name, uses, f, false, n, x, x_step, y, y_step);                    \
        else share_out(part_of_##name, &(shared_loop){{x, n, x_step}, {y, n, y_step}, f, false});                      \
    }

INLINE pair adding(pair p, factors f) { return (pair){p.x, add_times(p.y, p.x, f.alpha)}; }
INLINE pair combining(pair p, factors f) { return (pair){p.x, add_scaled(scaled(p.y, f.beta), p.x, f.alpha)}; }
INLINE pair replacing(pair p, factors f) { return (pair){p.x, scaled(p.x, f.alpha)}; }
INLINE pair scaling(pair p, factors f) { return (pair){p.x, times(p.y, f.alpha)}; }
INLINE pair stretching(pair p, factors f) { return (pair){p.x, p.y * splat(f.h11)}; }
INLINE pair clearing(pair p, factors f) { return (void)f, (pair){p.x, splat(0)}; }
INLINE pair copying(pair p, factors f) { return (void)f, (pair){p.x, p.x}; }
INLINE pair swapping(pair p, factors f) { return (void)f, (pair){p.y, p.x}; }

INLINE pair transforming(pair p, factors f) {
    return (pair){fused(p.x, splat(f.h11), p.y * splat(f.h12)), fused(p.y, splat(f.h22), p.x * splat(f.h21))};
}

LOOP_FOR(adding, READS_X | READS_Y | WRITES_Y)
LOOP_FOR(combining, READS_X | READS_Y | WRITES_Y)
LOOP_FOR(replacing, READS_X | WRITES_Y)
LOOP_FOR(scaling, READS_Y | WRITES_Y)
LOOP_FOR(stretching, READS_Y | WRITES_Y)
LOOP_FOR(clearing, WRITES_Y)
LOOP_FOR(copying, READS_X | WRITES_Y)
LOOP_FOR(swapping, READS_X | READS_Y | WRITES_X | WRITES_Y)
LOOP_FOR(transforming, READS_X | READS_Y | WRITES_X | WRITES_Y)

void axpy(TWO_VECTORS, scalar alpha) {
    if (alpha != 0) run_adding(n, x, x_step, y, y_step, (factors){.alpha = alpha});
}

void scal(ONE_VECTOR, scalar alpha) {
    if (alpha != 1) run_scaling(n, x, x_step, x, x_step, (factors){.alpha = alpha});
}

void scal_by_real(ONE_VECTOR, real alpha) { run_stretching(n, x, x_step, x, x_step, (factors){.h11 = alpha}); }

/* As in levels 2 and 3, a factor of 0 means that its vector is not read. */
void axpby(TWO_VECTORS, scalar alpha, scalar beta) {
    const factors f = {.alpha = alpha, .beta = beta};
    if (alpha != 0 && beta != 0) run_combining(n, x, x_step, y, y_step, f);
    else if (alpha != 0) run_replacing(n, x, x_step, y, y_step, f);
    else if (beta != 0) scal(n, y, y_step, beta);
    else run_clearing(n, y, y_step, y, y_step, f);
}

void copy_vector(TWO_VECTORS) { run_copying(n, x, x_step, y, y_step, (factors){0}); }
void swap_vectors(TWO_VECTORS) { run_swapping(n, x, x_step, y, y_step, (factors){0}); }

void transform_plane(TWO_VECTORS, real h11, real h21, real h12, real h22) {
    run_transforming(n, x, x_step, y, y_step, (factors){.h11 = h11, .h21 = h21, .h12 = h12, .h22 = h22});
}
