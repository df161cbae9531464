#include "calling.h"

#include "attune.h"
#include "runtime/scratch.h"

static tuning built;
static bool no_memory;

[[gnu::constructor]] static void remember_settings(void) { built = tuned; }

void restore_settings(void) { tuned = built; }

static index_t always_or_never(void) { return between(0, 1) ? 0 : LARGEST_pack_a; }

void force_random_data_movement(void) {
    tuned.block_rows = between(1, 3 * TALLEST * WIDTH);
    tuned.block_columns = between(1, 3 * MOST_COLUMNS);
    tuned.pack_a = always_or_never(), tuned.pack_split_a = always_or_never(),
    tuned.pack_colliding_a = always_or_never();
    tuned.pack_b = always_or_never(), tuned.pack_strided_b = always_or_never(),
    tuned.pack_colliding_b = always_or_never();
    deny_memory(between(0, 3) == 0);
    tuned.thread_work = tuned.thread_traffic = tuned.thread_factor_work = 1;
    attune_set_num_threads((int[]){1, 2, 2, 3, 5, 64}[between(0, 19) ? between(0, 4) : 5]);
}

void force_random_settings(void) {
    force_random_data_movement();
    tuned.strided_vectors = between(1, TALLEST);
    tuned.tiny_size = between(0, 4);
    tuned.block_depth = between(0, 3) ? between(1, 40) : LARGEST_block_depth;
    tuned.dot_depth = between(0, 3) ? between(1, 4 * WIDTH) : LARGEST_dot_depth;
    tuned.stream_size = always_or_never(), tuned.stream_depth = between(1, 9);
    tuned.transpose_cost = between(0, 1) ? 0 : 500;
    tuned.dot_step_cost = always_or_never(), tuned.dot_end_cost = 0;
    tuned.unrolled_lu = between(0, 1) * LARGEST_unrolled_lu,
    tuned.unrolled_cholesky = between(0, 1) * LARGEST_unrolled_cholesky;
    tuned.cholesky_leaf = between(1, 300), tuned.lu_recursion = between(1, 300), tuned.lu_leaf = between(1, 64);
    if (between(0, 1)) tuned.cholesky_leaf = between(1, 40), tuned.lu_recursion = between(1, 40);
    tuned.widest_panel = between(1, 40), tuned.cholesky_panels = tuned.lu_panels = between(1, 9);
    tuned.chunk_depth = between(0, 1) ? 16 : 1024;
    tuned.solve_leaf = between(1, 40), tuned.thin_solve_leaf = between(1, 40);
}

void deny_memory(bool denied) { no_memory = denied; }

/* The linker sends the library's requests here: see --wrap in make/check.mk. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_attune_borrow_block(void);
void *__wrap_attune_borrow_block(void) { return no_memory ? nullptr : __real_attune_borrow_block(); }
// NOLINTEND(bugprone-reserved-identifier)
