#include "calling.h"

#include "attune.h"
#include "plan/planner.h"
#include "runtime/machine.h"
#include "runtime/scratch.h"

static tuning built;
static bool no_memory;

[[gnu::constructor]] static void remember_settings(void) { built = tuned; }

/* Costs decide which of the legal plans is taken, so wild ones reach them all. */
static void draw_costs(void) {
    for (int c = 0; c < COSTS; c++) tuned.costs[c] = between(0, 2) ? (index_t)1 << between(0, 24) : 0;
}

void restore_settings(void) { tuned = built, own_planner.forget(); }

void force_random_plans(void) { draw_costs(), own_planner.forget(); }

/* One group; eight groups on two nodes; or a hybrid's few large cores and its cluster of small ones. */
static void force_random_groups(void) {
    static const uint8_t groups[][4] = {{0, 0, 0, 0}, {7, 2, 5, 0}, {0, 1, 1, 1}};
    const int kind = between(0, 2);
    attune_machine.groups = (int[]){1, 8, 2}[kind], attune_machine.nodes = 1 + (kind == 1);
    attune_machine.cpu_count = 4, attune_machine.group_of_cpu = groups[kind];
}

void force_threads(int count) {
    tuned.thread_work = tuned.thread_traffic = tuned.thread_factor_work = 1;
    attune_machine.grain_seconds = 1, attune_set_num_threads(count);
}

void force_random_data_movement(void) {
    force_random_groups();
    deny_memory(between(0, 3) == 0);
    tuned.block_columns = between(1, 3 * MOST_COLUMNS);
    force_threads((int[]){1, 2, 2, 3, 7, 16, 64}[between(0, 19) ? between(0, 4) : between(5, 6)]);
}

void force_random_settings(void) {
    force_random_data_movement();
    tuned.block_rows = between(1, 3 * TALLEST * WIDTH);
    tuned.block_depth = between(0, 3) ? between(1, 40) : LARGEST_block_depth;
    tuned.dot_depth = between(0, 3) ? between(1, 4 * WIDTH) : LARGEST_dot_depth;
    tuned.stream_depth = between(1, 9);
    tuned.chunk_depth = between(0, 1) ? 16 : 1024;
    force_random_plans();
}

void deny_memory(bool denied) { no_memory = denied; }

/* The linker sends the library's requests here: see --wrap in make/check.mk. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_attune_borrow_block(void);
void *__wrap_attune_borrow_block(void) { return no_memory ? nullptr : __real_attune_borrow_block(); }
// NOLINTEND(bugprone-reserved-identifier)
