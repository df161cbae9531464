#include "merge.h"

#include <math.h>

#include "auxiliary/auxiliary.h"
#include "level1/level1.h"
#include "secular.h"

typedef enum : int { TOP = 1, BOTTOM = 2, BOTH = 3 } reach;

typedef struct {
    const halves *h;
    int *kept, *deflated; /* the columns, by rising value */
    reach *reaches;       /* by column */
    index_t kept_count, deflated_count;
    real scale; /* a power of two that brings the problem near 1 */
} deflation;

static void list_rising(const halves *h, int *columns) {
    const index_t first_count = h->first_half - h->singular;
    const int *x = h->rising, *x_end = x + first_count, *y = x + h->first_half, *y_end = x + h->order;
    const real *values = h->values, *later_values = values + h->first_half;
    if (h->singular) *columns++ = (int)first_count;
    while (x < x_end && y < y_end) {
        const bool earlier = values[*x] <= later_values[*y];
        *columns++ = earlier ? *x : (int)h->first_half + *y, x += earlier, y += !earlier;
    }
    while (x < x_end) *columns++ = *x++;
    while (y < y_end) *columns++ = (int)h->first_half + *y++;
}

/* A rotation may have moved the value past those before it. */
static void set_aside(deflation *d, int column) {
    index_t place = d->deflated_count++;
    for (; place && d->h->values[d->deflated[place - 1]] > d->h->values[column]; place--)
        d->deflated[place] = d->deflated[place - 1];
    d->deflated[place] = column;
}

/* Where two values are close, a rotation moves the whole of their z to the second, and the first is then final. */
static bool rotate_away(deflation *d, int p, int q, real tolerance) {
    const halves *h = d->h;
    real *values = h->values, *z = h->z;
    const real gap = (values[q] - values[p]) * d->scale, squares = z[p] * z[p] + z[q] * z[q];
    if (h->singular ? gap > tolerance : absolute(gap * z[p] * z[q]) > tolerance * squares) return false;
    const real length = square_root(squares), c = z[q] / length, s = z[p] / length,
               shift = (values[q] - values[p]) * s * s;
    if (!h->singular) values[p] += shift, values[q] -= shift;
    z[p] = 0, z[q] = length, d->reaches[q] |= d->reaches[p];
    for (const basis *side = h->sides; side < h->sides + 2 && side->vectors.rows; side++)
        transform_plane(side->vectors.rows, element(side->vectors, 0, p), 1, element(side->vectors, 0, q), 1, c, s, -s,
                        c);
    return true;
}

/* Leaves z scaled. */
static void deflate(deflation *d) {
    const halves *h = d->h;
    real largest = 0, squares = 0;
    for (index_t j = 0; j < h->order; j++) {
        largest = larger_real(largest, larger_real(absolute(h->values[j]), h->singular ? absolute(h->z[j]) : 0));
        squares += h->z[j] * h->z[j], d->reaches[j] = j < h->first_half ? TOP : BOTTOM;
    }
    if (h->wide) d->reaches[h->first_half - 1] = BOTH;
    largest = larger_real(larger_real(largest, h->singular ? 0 : squares), REAL_MIN / REAL_EPSILON);
    const real root_of_scale = REAL_FUNCTION(ldexp)(1, -(REAL_FUNCTION(ilogb)(largest) >> 1));
    d->scale = root_of_scale * root_of_scale;
    const real tolerance = 2 * REAL_EPSILON * largest * d->scale, z_scale = h->singular ? d->scale : root_of_scale;
    /* A component of z moves an eigenvalue by itself times the norm of z. */
    const real weight = h->singular ? 1 : square_root(squares * d->scale);
    list_rising(h, d->kept);
    for (index_t place = 0; place < h->order; place++) {
        const int j = d->kept[place];
        const bool small = absolute(h->z[j] *= z_scale) * weight <= tolerance;
        if (h->singular && place == 0) h->z[j] = small ? tolerance : h->z[j];
        else if (small) {
            set_aside(d, j);
            continue;
        } else if (d->kept_count > h->singular && rotate_away(d, d->kept[d->kept_count - 1], j, tolerance))
            set_aside(d, d->kept[--d->kept_count]);
        d->kept[d->kept_count++] = j;
    }
    if (h->singular && d->kept_count > 1)
        h->values[d->kept[1]] = larger_real(h->values[d->kept[1]], tolerance / 2 / d->scale);
}

/* The kept columns, as those that reach the top only, both halves, and the bottom only. */
typedef struct {
    int *columns;
    index_t top_only, top_end, count, zero_pole;
} grouping;

static grouping group_by_reach(const deflation *d, secular_equation *f, int *columns, real *poles, real *z) {
    index_t next[BOTH + 1] = {};
    for (index_t i = 0; i < d->kept_count; i++) next[d->reaches[d->kept[i]]]++;
    grouping g = {columns, next[TOP], next[TOP] + next[BOTH], d->kept_count, 0};
    next[TOP] = 0, next[BOTH] = g.top_only, next[BOTTOM] = g.top_end;
    store(poles + ((g.count - 1) & -WIDTH), splat(f->poles[0])), store(z + ((g.count - 1) & -WIDTH), splat(0));
    for (index_t i = 0; i < g.count; i++) {
        const index_t place = next[d->reaches[d->kept[i]]]++;
        columns[place] = d->kept[i], poles[place] = f->poles[i], z[place] = f->z[i];
        if (i == 0) g.zero_pole = place;
    }
    f->poles = poles, f->z = z;
    return g;
}

static view gather_columns(view from, span rows, const int *columns, index_t count, real *to) {
    const view copy = column_major(to, length_of(rows), count, length_of(rows));
    for (index_t j = 0; j < count; j++)
        memcpy(element(copy, 0, j), element(from, rows.first, columns[j]), copy.rows * sizeof(real));
    return copy;
}

/* The new vectors take the first columns. Deflated ones that lie there move to the places of kept ones beyond. */
static void make_way(const deflation *d, view vectors, bool for_good) {
    const int *vacant = d->kept;
    for (int *j = d->deflated; j < d->deflated + d->deflated_count; j++) {
        if (*j >= d->kept_count) continue;
        while (*vacant < d->kept_count) vacant++;
        if (vectors.rows) memcpy(element(vectors, 0, *vacant), element(vectors, 0, *j), vectors.rows * sizeof(real));
        if (for_good) d->h->values[*vacant] = d->h->values[*j], *j = *vacant;
        vacant++;
    }
}

typedef struct {
    const secular_equation *f;
    index_t first_root, zero_pole;
    view to;
} some_roots;

static void write_vectors(const void *context, index_t task, index_t tasks) {
    const some_roots *r = context;
    const span own = piece_of(r->to.columns, 1, task, tasks);
    for (index_t i = own.first; i < own.end; i++)
        vector_of_root(r->f, r->first_root + i, r->zero_pole, element(r->to, 0, i));
}

static void update_side(const deflation *d, const secular_equation *f, grouping g, int number, real *for_roots,
                        real *copy) {
    const view vectors = d->h->sides[number].vectors;
    const span above = {0, d->h->sides[number].top_rows}, below = {above.end, vectors.rows};
    const view top = gather_columns(vectors, above, g.columns, g.top_end, copy);
    const view bottom =
        gather_columns(vectors, below, g.columns + g.top_only, g.count - g.top_only, copy + top.rows * top.columns);
    make_way(d, vectors, false);
    for (index_t first = 0, most = even_piece(g.count, ROOTS_AT_ONCE, MOST_COLUMNS); first < g.count; first += most) {
        const span roots = {first, min(g.count, first + most)};
        const view u = column_major(for_roots, g.count, length_of(roots), (vectors_for(g.count) | 1) * WIDTH);
        const team workers = team_for_traffic(4 * (double)u.rows * (double)u.columns);
        attune_run_tasks(workers, workers.threads, write_vectors,
                         &(some_roots){f, first, number ? g.zero_pole : -1, u});
        gemm(1, top, rows_from(u, 0, g.top_end), 0, part_of(vectors, above, roots));
        gemm(1, bottom, rows_from(u, g.top_only, g.count), 0, part_of(vectors, below, roots));
    }
}

void merge_halves(const halves *h, merge_room room) {
    const index_t apart = (vectors_for(h->order) + 2) * WIDTH;
    real *const arrays = room.small;
    deflation d = {
        .h = h, .kept = (int *)arrays, .deflated = (int *)(arrays + apart), .reaches = (reach *)(arrays + 2 * apart)};
    deflate(&d);
    secular_equation f = {d.kept_count,       h->singular,        arrays + 3 * apart, arrays + 4 * apart,
                          arrays + 5 * apart, arrays + 6 * apart, arrays + 7 * apart};
    for (index_t i = 0; i < f.count; i++) f.poles[i] = h->values[d.kept[i]] * d.scale, f.z[i] = h->z[d.kept[i]];
    if (f.count) find_roots(&f);
    if (f.count && h->sides[0].vectors.rows) {
        refit_to_roots(&f);
        const grouping g = group_by_reach(&d, &f, (int *)(arrays + 9 * apart), f.room, arrays + 8 * apart);
        for (int side = 0; side < 2 && h->sides[side].vectors.rows; side++)
            update_side(&d, &f, g, side, arrays + 10 * apart, room.copy);
    }
    make_way(&d, (view){}, true);
    for (index_t i = 0; i < f.count; i++) h->values[i] = root_of(&f, i) / d.scale;
    for (index_t i = 0, j = 0; i + j < h->order;) {
        const bool root = j == d.deflated_count || (i < f.count && h->values[i] <= h->values[d.deflated[j]]);
        h->rising[i + j] = root ? (int)i : d.deflated[j], i += root, j += !root;
    }
}
