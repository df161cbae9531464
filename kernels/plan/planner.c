#include "model.h"
#include "runtime/float_mode.h"

_Atomic uint64_t plan_memo[1 << MEMO_BITS];

static const operation_model *const models[OPERATIONS] = {
    [OP_PRODUCT] = &product_model,
    [OP_TRIANGULAR] = &triangular_model,
    [OP_SYMMETRIC] = &symmetric_model,
    [OP_RANK_TWO] = &rank_two_model,
    [OP_CHOLESKY] = &cholesky_model,
    [OP_LU] = &lu_model,
    [OP_MATRIX_VECTOR] = &matrix_vector_model,
    [OP_SYMMETRIC_VECTOR] = &symmetric_vector_model,
    [OP_TRIANGULAR_VECTOR] = &triangular_vector_model,
    [OP_OUTER_PRODUCT] = &outer_product_model,
    [OP_VECTOR_PASS] = &vector_pass_model,
    [OP_REFLECTION] = &reflection_model,
    [OP_QR] = &qr_model,
    [OP_BAND] = &band_model,
    [OP_SPECTRUM] = &spectrum_model,
};

/* The class's sizes, so many quarters of the way from its smallest to its largest. */
static problem within_class(problem p, int quarters) {
    for (int d = 0; d < 3; d++) {
        const unsigned step = step_of(p.sizes[d]);
        const index_t least = start_of_step(step);
        p.sizes[d] = least + (end_of_step(step) - least) * quarters / 4;
    }
    return p;
}

static int list_plans(problem p, plan plans[MOST_PLANS]) {
    plan_list list = {0, plans};
    models[p.op]->list(within_class(p, 4), &list);
    return list.count;
}

static void count_plan(problem p, plan how, tally *sum) { models[p.op]->count((counting){sum, 1, p, how}); }

/* In picoseconds. */
static double estimate(problem p, plan how) {
    tally sum = {};
    count_plan(p, how, &sum);
    double time = 0;
    for (int c = 0; c < COSTS; c++) time += sum.of[c] * (double)tuned.costs[c];
    return time;
}

static const plan *measured_winner(problem p) {
    p = within_class(p, 2);
    for (const measured_class *c = tuned.measured; c < tuned.measured + tuned.measured_count; c++) {
        bool inside = c->op == p.op && c->layout == (p.layout & MEASURED_LAYOUTS);
        for (int d = 0; inside && d < 3; d++) inside = p.sizes[d] >= c->least[d] && p.sizes[d] <= c->most[d];
        if (inside) return &c->winner;
    }
    return nullptr;
}

/* From the measured winner. Awkward strides leave the options to the model. */
static int distance(plan a, plan winner, unsigned layout) {
    if (a.way != winner.way) return INT16_MAX;
    const int options = layout & (IS_A_AWKWARD | IS_B_AWKWARD) ? 0 : __builtin_popcount(a.options ^ winner.options);
    return (int)(magnitude(a.height - winner.height) + magnitude(a.block - winner.block)) + options;
}

static plan choose_plan(problem p) {
    plan plans[MOST_PLANS], best = {};
    const int count = list_plans(p, plans);
    const plan *winner = measured_winner(p);
    int nearest = INT16_MAX;
    for (int i = 0; winner && i < count; i++) nearest = (int)min(nearest, distance(plans[i], *winner, p.layout));
    double least = 0;
    for (int i = 0; i < count; i++) {
        if (winner && distance(plans[i], *winner, p.layout) > nearest && plans[i].way != ROWS_APART) continue;
        /* Each counts in proportion, though the larger takes longer. */
        const double time = estimate(within_class(p, 1), plans[i]) * estimate(within_class(p, 4), plans[i]);
        if (best.way == NO_METHOD || time < least) best = plans[i], least = time;
    }
    return best;
}

/* The class's own slot, or else a free one near its home, or else its home. */
static _Atomic uint64_t *slot_for(uint32_t class) {
    constexpr int PROBES = 16;
    for (uint32_t probe = 0; probe < PROBES; probe++) {
        _Atomic uint64_t *slot = &plan_memo[(home_of(class) + probe) % (1 << MEMO_BITS)];
        const uint64_t entry = atomic_load_explicit(slot, memory_order_relaxed);
        if (entry == 0 || entry >> 32 == class) return slot;
    }
    return &plan_memo[home_of(class)];
}

static void remember(problem p, plan how) {
    uint32_t bits;
    memcpy(&bits, &how, sizeof bits);
    atomic_store_explicit(slot_for(class_of(p)), (uint64_t)class_of(p) << 32 | bits, memory_order_relaxed);
}

static plan recall(problem p) {
    const uint64_t entry = atomic_load_explicit(slot_for(class_of(p)), memory_order_relaxed);
    return plan_in(entry >> 32 == class_of(p) ? entry : 0);
}

static plan plan_once(problem p) {
    plan how = recall(p);
    if (how.way == NO_METHOD) remember(p, how = choose_plan(p));
    return how;
}

void count_part(counting c, operation op, unsigned layout, double m, double n, double k) {
    const problem part = {op, layout, {(index_t)(m + 0.5), (index_t)(n + 0.5), (index_t)(k + 0.5)}};
    if (part.sizes[0] < 1 || part.sizes[1] < 1 || part.sizes[2] < 1) return;
    const plan how = class_of(part) == class_of(c.whole) ? c.how : plan_once(part);
    models[op]->count((counting){c.sum, c.times, part, how});
}

/* The caller's rounding mode must not change a plan, nor the model's arithmetic raise its flags. */
COLD static plan plan_anew(problem p) {
    const float_mode callers = get_float_mode();
    use_default_float_mode();
    const plan how = plan_once(p);
    const double seconds = attune_plan_observer ? 1e-12 * estimate(p, how) : 0;
    set_float_mode(&callers);
    if (attune_plan_observer) attune_plan_observer(&(explanation){p, how, measured_winner(p), seconds});
    return how;
}

plan find_plan(operation op, unsigned layout, index_t m, index_t n, index_t k) {
    const problem p = {op, layout, {m, n, k}};
    const plan known = recall(p);
    return known.way == NO_METHOD ? plan_anew(p) : known;
}

static void forget(void) { memset((void *)plan_memo, 0, sizeof plan_memo); }

const planner own_planner = {list_plans, count_plan, choose_plan, remember, forget};
