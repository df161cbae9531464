/* How work is cut up, and how many threads a machine has room for, on machines much larger than this one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "../library/check.h"
#include "runtime/adaptive.h"
#include "runtime/cores.h"
#include "runtime/partition.h"

static index_t elements(part stored, grid_block b) {
    index_t count = 0;
    for (index_t j = b.columns.first; j < b.columns.end; j++)
        count += max(0, (stored == UPPER ? min(b.rows.end, j + 1) : b.rows.end) -
                            (stored == LOWER ? max(b.rows.first, j) : b.rows.first));
    return count;
}

/* The largest block's share of the work, as a multiple of a fair share. */
static double imbalance(index_t rows, index_t columns, part stored, index_t tasks) {
    grid g = {rows, columns, stored, 8, 8, 1, 1};
    attune_cut_grid(&g, tasks, 24, 8);
    index_t sum = 0, largest = 0;
    for (index_t task = 0; task < g.row_cuts * g.column_cuts; task++) {
        const index_t own = elements(stored, attune_grid_block(&g, task));
        sum += own, largest = max(largest, own);
    }
    CHECK(g.row_cuts * g.column_cuts <= tasks && sum == elements(stored, (grid_block){{0, rows}, {0, columns}}));
    CHECK(tasks < 64 || rows != columns || (g.row_cuts > 1 && g.column_cuts > 1));
    return (double)largest * (double)tasks / (double)sum;
}

TEST(blocks_are_balanced_for_many_threads) {
    const int counts[] = {2, 3, 7, 16, 61, 64, 96, 128, 256};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        trying("%d tasks", counts[i]);
        for (part stored = WHOLE; stored <= UPPER; stored++) CHECK(imbalance(6000, 6000, stored, counts[i]) < 1.1);
        CHECK(imbalance(100000, 10, WHOLE, counts[i]) < 1.1 && imbalance(10, 100000, WHOLE, counts[i]) < 1.1);
    }
}

/* Returns how many of the calls had more threads. */
static int repeat_call(call_history *h, int calls, double with_fewer, double with_more) {
    int with_more_threads = 0;
    for (int call = 0; call < calls; call++) {
        const advice a = attune_advise(h);
        const double interruption = call % 5 == 0 ? 100 : 0;
        if (a.best_seconds) *a.best_seconds = fmin(*a.best_seconds, interruption + (a.more ? with_more : with_fewer));
        with_more_threads += a.more;
    }
    return with_more_threads;
}

TEST(a_repeated_call_finds_the_quicker_way_and_follows_a_change) {
    call_history h = attune_new_history(false);
    CHECK(repeat_call(&h, 10, 2, 1) == 0);
    CHECK(repeat_call(&h, 100000, 2, 1) > 99900);
    repeat_call(&h, 40000, 1, 2);
    CHECK(repeat_call(&h, 100000, 1, 2) < 100);
}

TEST(a_trial_without_timings_changes_nothing) {
    call_history h = attune_new_history(true);
    for (int call = 0; call < 1000; call++) attune_advise(&h);
    CHECK(h.more);
}

static char root[] = "build/tests/machine-XXXXXX";

static void put(const char *path, const char *text) {
    char command[512];
    snprintf(command, sizeof command, "cd %s && mkdir -p $(dirname %s) && printf '%s' >%s", root, path, text, path);
    CHECK(system(command) == 0);
}

static void remove_machine(void) {
    char command[64];
    snprintf(command, sizeof command, "rm -r %s", root);
    CHECK(system(command) == 0);
}

/* 16 cores, whose second hardware threads are numbered from 16. Returns a mask of the first `cpus` of those 32. */
static cpu_mask make_machine(int cpus) {
    CHECK(mkdtemp(root) && atexit(remove_machine) == 0);
    unsetenv("SLURM_STEP_TASKS_PER_NODE"), unsetenv("SLURM_CPUS_ON_NODE");
    cpu_mask allowed = {0};
    for (int cpu = 0; cpu < 32; cpu++) {
        char path[128], siblings[32];
        snprintf(path, sizeof path, "sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
        snprintf(siblings, sizeof siblings, "%d,%d\\n", cpu % 16, cpu % 16 + 16);
        put(path, siblings);
        if (cpu < cpus) CPU_SET_S(cpu, sizeof allowed, allowed.sets);
    }
    put("sys/devices/system/cpu/online", "0-31\\n");
    return allowed;
}

static int room(const cpu_mask *allowed) { return attune_room_for_threads(root, allowed, attune_rank_layout()); }

TEST(one_thread_a_physical_core_within_the_smallest_quota) {
    const cpu_mask all = make_machine(32);
    CHECK(room(&all) == 16);
    put("proc/self/cgroup", "0::/pods/one\\n");
    put("sys/fs/cgroup/pods/one/cpu.max", "max 100000\\n");
    CHECK(room(&all) == 16);
    put("sys/fs/cgroup/pods/cpu.max", "200000 100000\\n");
    CHECK(room(&all) == 2);
    put("proc/self/cgroup", "5:memory:/docker/x\\n4:cpu,cpuacct:/docker/x\\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000\\n"),
        put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\\n");
    CHECK(room(&all) == 3);
    put("proc/self/cgroup", "7:pids:/%03000d\\n6:memory:/%03000d\\n4:cpuacct,cpu:/docker/x\\n");
    CHECK(room(&all) == 3);
}

TEST(unbound_ranks_share_the_node) {
    const cpu_mask all = make_machine(32);
    setenv("SLURM_STEP_TASKS_PER_NODE", "8(x2),2", 1), setenv("SLURM_NODEID", "1", 1);
    CHECK(room(&all) == 2);
    setenv("SLURM_NODEID", "2", 1);
    CHECK(room(&all) == 8);
    setenv("PALS_LOCAL_SIZE", "4", 1);
    CHECK(room(&all) == 4);
    setenv("MPI_LOCALNRANKS", "5", 1);
    CHECK(room(&all) == 3);
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "64", 1);
    CHECK(room(&all) == 1);
}

TEST(a_bound_rank_keeps_its_cores) {
    const cpu_mask four = make_machine(4);
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "4", 1);
    CHECK(room(&four) == 4);
}
