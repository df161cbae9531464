/* Each lane of a vector seeks a root of its own, by Li's middle way: the poles on either side are modelled by the
 * nearest one, to match their sum and its slope. A bracket catches the steps that go astray. */
#include "secular.h"

#include "runtime/scheduler.h"
#include "tile.h"

constexpr int MOST_STEPS = 300; /* enough to halve a bracket from one end of the range to the other */

INLINE vector apart(bool squared, vector pole, vector origin) {
    return squared ? (pole - origin) * (pole + origin) : pole - origin;
}

INLINE vector either(lane_numbers test, vector yes, vector no) {
    return (vector)((test & (lane_numbers)yes) | (~test & (lane_numbers)no));
}

/* With r the distance of the nearest pole on one side over that of another, these are the sums of z^2 r and z^2 r^2.
 * Since r is at most 1, nothing overflows. */
typedef struct {
    vector value, slope;
} side_sums;

INLINE side_sums with_pole(side_sums sums, vector weight, vector ratio) {
    const vector term = weight * ratio;
    return (side_sums){sums.value + term, fused(term, ratio, sums.slope)};
}

INLINE void find_vector_of_roots(bool squared, const secular_equation *f, index_t first, real reach) {
    const index_t count = f->count, end = min(count, first + WIDTH);
    const real *poles = f->poles, *weights = f->room;
    const lane_numbers number = EACH_LANE + (lane_number)first, last = number >= (lane_number)(count - 1);
    const vector below = load(poles + first), above = load(poles + first + 1);
    /* The last root has no pole above it, and lies no further up than the sum of the weights. */
    const vector gap = either(last, splat(2 * reach), apart(squared, above, below));
    vector origin = below, offset = gap / 2, low = splat(0), high = offset;
    lane_numbers from_above = {}, done = number >= (lane_number)count;
    for (int step = 0; step < MOST_STEPS; step++) {
        const vector to_left = either(from_above, -gap, splat(0)) - offset,
                     to_right = either(from_above, splat(0), gap) - offset;
        side_sums left = {}, right = {};
        for (index_t j = 0; j < first; j++)
            left = with_pole(left, splat(weights[j]), to_left / (apart(squared, splat(poles[j]), origin) - offset));
        for (index_t j = count - 1; j >= end; j--)
            right = with_pole(right, splat(weights[j]), to_right / (apart(squared, splat(poles[j]), origin) - offset));
        for (index_t j = first; j < end; j++) {
            const lane_mask on_left = lanes_from(j - first);
            const vector ratio =
                choose(on_left, to_left, to_right) / (apart(squared, splat(poles[j]), origin) - offset);
            left = with_pole(left, choose(on_left, splat(weights[j]), splat(0)), ratio);
            right = with_pole(right, choose(on_left, splat(0), splat(weights[j])), ratio);
        }
        const vector over_left = 1 / to_left, over_right = 1 / to_right;
        const vector falling = left.value * over_left, rising = right.value * over_right, value = 1 + falling + rising;
        done |= absolutes(value) <= (1 - falling + rising) * (2 * REAL_EPSILON);
        /* From the middle of the gap, the two poles' own weights guess better. */
        if (step == 0) left.slope = load(weights + first), right.slope = load(weights + first + 1);
        const vector rest = value - left.slope * over_left - right.slope * over_right;
        if (step == 0) {
            from_above = (value < 0) & ~last;
            origin = either(from_above, above, below), offset = either(from_above, -offset, offset);
        }
        /* From here on, distances run from the origin into the gap. */
        const vector sign = either(from_above, splat(-1), splat(1)), distance = offset * sign;
        const lane_numbers beyond = value * sign > 0;
        low = either(beyond, low, distance), high = either(beyond, distance, high);
        const vector near = either(from_above, right.slope, left.slope),
                     far = either(from_above, left.slope, right.slope);
        const vector scaled_rest = rest * sign * gap, middle = scaled_rest + near + far,
                     spread = scaled_rest + far - near;
        const vector radical = square_roots(fused(spread, spread, 4 * near * far));
        const lane_numbers adds = middle > 0;
        vector next = gap * either(adds, 2 * near, middle - radical) / either(adds, middle + radical, 2 * scaled_rest);
        const lane_numbers inside = (next > low) & (next <= high);
        /* The model is right to second order, so after a short step the rest is rounding. */
        const lane_numbers settled =
            inside & (absolutes(next - distance) <= distance * (step ? square_root(REAL_EPSILON) / 2 : 0));
        next = either(inside, next, (low + high) / 2);
        offset = either(done, offset, next * sign);
        done |= settled | (high - low <= high * (2 * REAL_EPSILON));
        if (all_lanes(equal_lanes(either(done, splat(1), splat(0)), splat(1)))) break;
    }
    store(f->origins + first, origin), store(f->offsets + first, offset);
}

static void find_some_roots(const void *context, index_t task, index_t tasks) {
    const secular_equation *f = context;
    const span own = piece_of(f->count, WIDTH, task, tasks);
    const real reach = f->room[vectors_for(f->count) * WIDTH + 1];
    for (index_t first = own.first; first < own.end; first += WIDTH) {
        if (f->squared) find_vector_of_roots(true, f, first, reach);
        else find_vector_of_roots(false, f, first, reach);
    }
}

/* A division takes as long as about ten multiply-adds. */
static team team_for_divisions(double count) { return team_for(10 * count / WIDTH, tuned.thread_work); }

/* Lanes beyond the last root repeat it, so that they raise no flag. */
void find_roots(const secular_equation *f) {
    const index_t whole = vectors_for(f->count) * WIDTH;
    real reach = 0;
    for (index_t j = 0; j < f->count; j++) reach += f->room[j] = f->z[j] * f->z[j];
    for (index_t j = f->count; j <= whole; j++) f->room[j] = f->z[j] = 0, f->poles[j] = f->poles[f->count - 1];
    f->room[whole + 1] = reach * (1 + (real)(f->count + 4) * REAL_EPSILON);
    const team workers = team_for_divisions(5 * (double)f->count * (double)f->count);
    attune_run_tasks(workers, tasks_for(workers), find_some_roots, f);
}

/* z[j]^2 is the product of the roots' distances from pole j over that of the other poles'. Each root is paired with
 * the pole beyond it, so that no ratio exceeds 1. */
INLINE void refit_vector(bool squared, const secular_equation *f, index_t first) {
    const index_t last = f->count - 1;
    const vector own = load(f->poles + first);
    vector product = f->offsets[last] - apart(squared, own, splat(f->origins[last]));
    for (index_t i = 0; i < last; i++) {
        const lane_mask beyond = i < first ? lanes_from(0) : i >= first + WIDTH ? 0 : lanes_from(i + 1 - first);
        const vector partner = choose(beyond, splat(f->poles[i]), splat(f->poles[i + 1]));
        product *= (apart(squared, own, splat(f->origins[i])) - f->offsets[i]) / apart(squared, own, partner);
    }
    const vector z = load(f->z + first), size = square_roots(absolutes(product));
    store(f->z + first, either(z == 0, z, either(z < 0, -size, size)));
}

static void refit_some(const void *context, index_t task, index_t tasks) {
    const secular_equation *f = context;
    const span own = piece_of(f->count, WIDTH, task, tasks);
    for (index_t first = own.first; first < own.end; first += WIDTH) {
        if (f->squared) refit_vector(true, f, first);
        else refit_vector(false, f, first);
    }
}

void refit_to_roots(const secular_equation *f) {
    const team workers = team_for_divisions((double)f->count * (double)f->count);
    attune_run_tasks(workers, workers.threads, refit_some, f);
}

/* It is z / (pole - root); for a left singular vector, times the pole, and -1 for the pole at 0. Scaled by the root's
 * offset, no entry is large. */
void vector_of_root(const secular_equation *f, index_t root, index_t zero_pole, real *to) {
    const vector origin = splat(f->origins[root]), offset = splat(f->offsets[root]);
    const bool left = zero_pole >= 0;
    const real scale = left ? offset[0] / root_of(f, root) : offset[0];
    vector squares = splat(0);
    for (index_t j = 0; j < f->count; j += WIDTH) {
        const vector poles = load(f->poles + j), z = load(f->z + j);
        const vector entries = (left ? z * poles : z) * (scale / (apart(f->squared, poles, origin) - offset));
        store(to + j, entries), squares = fused(entries, entries, squares);
    }
    const real inverse = 1 / square_root(sum_of_lanes(squares) + (left ? scale * scale : 0));
    for (index_t j = 0; j < f->count; j += WIDTH) store(to + j, load(to + j) * inverse);
    if (left) to[zero_pole] = -scale * inverse;
}
