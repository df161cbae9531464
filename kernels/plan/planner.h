/* Finds the plan for a call. Sizes fall into steps, and calls whose steps and layout agree are one class, which is
 * planned once. So a plan depends on the class and the record alone, and a tiny call pays one probe of a table. */
#pragma once
#include <stdatomic.h>
#include <string.h>

#include "steps.h"
#include "tile.h"

constexpr int STEP_BITS = 5;
constexpr int MEMO_BITS = 14;

INLINE uint32_t class_of(problem p) {
    static_assert(3 * STEP_BITS + LAYOUT_BITS + 4 <= 32 && OPERATIONS < 16);
    const uint32_t kind = (p.op + 1U) << LAYOUT_BITS | p.layout;
    return ((kind << STEP_BITS | step_of(p.sizes[0])) << STEP_BITS | step_of(p.sizes[1])) << STEP_BITS |
           step_of(p.sizes[2]);
}

INLINE uint32_t home_of(uint32_t class) { return class * 0x9e3779b1U >> (32 - MEMO_BITS); }

/* Each entry is a class above its plan, or 0. */
INTERNAL extern _Atomic uint64_t plan_memo[1 << MEMO_BITS] TYPED(plan_memo);

INLINE plan plan_in(uint64_t entry) {
    plan found;
    memcpy(&found, &(uint32_t){(uint32_t)entry}, sizeof found);
    return found;
}

INTERNAL plan find_plan(operation op, unsigned layout, index_t m, index_t n, index_t k) TYPED(find_plan);

/* No size may be 0. */
INLINE plan plan_for(operation op, unsigned layout, index_t m, index_t n, index_t k) {
    const uint32_t class = class_of((problem){op, layout, {m, n, k}});
    const uint64_t entry = atomic_load_explicit(&plan_memo[home_of(class)], memory_order_relaxed);
    return __builtin_expect(entry >> 32 == class, true) ? plan_in(entry) : find_plan(op, layout, m, n, k);
}

INTERNAL extern const planner own_planner TYPED(planner);
