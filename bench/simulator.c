#include "simulator.h"

#include <err.h>
#include <math.h>

#include "attune.h"
#include "clock.h"
#include "runtime/machine.h"
#include "runtime/scheduler.h"
#include "runtime/shared.h"
#include "runtime/small_team.h"
#include "tuning.h"

constexpr int GRAPH_BYTES = 16 << 20;

static bool simulating, inside_task;
static described_machine imagined;
static machine real_machine;
static double share_from_memory, began, saved; /* saved: real seconds, less simulated ones */

/* A small team's loops, within the task that is being timed. */
static struct {
    double real, longest_pieces;
    int count;
} loops;

typedef struct {
    node *running;
    double left; /* of the task, as a fraction */
    double serial, in_pieces, bytes;
    int team_size;
    bool helping;
} core;

static core start_task(node *n, const core cores[]) {
    core c = {.running = n, .left = 1, .bytes = n->traffic, .team_size = 1};
    if (n->work.run == attune_join_small_team) {
        c.team_size = ((small_team *)n->work.context)->size, c.bytes *= c.team_size;
        c.helping = ((small_team *)n->work.context)->arrived > 0;
    }
    loops = (typeof(loops)){};
    const double start = now();
    inside_task = true, n->work.run(&n->work), inside_task = false;
    c.serial = now() - start - loops.real + (loops.count + 2) * attune_machine.share_seconds,
    c.in_pieces = loops.longest_pieces;
    bool led = false;
    for (int other = 0; other < imagined.cores; other++)
        led |= cores[other].running && cores[other].team_size > 1 && !cores[other].helping;
    if (c.helping && !led) c.helping = false, c.team_size = 1, c.bytes = 0; /* it came too late */
    return c;
}

/* How much of each core's task gets done in a second. */
static void find_rates(const core cores[], double rates[]) {
    const int in_a_group = imagined.cores / imagined.groups;
    double on_link[MOST_GROUPS] = {}, on_memory = 0;
    int helpers = 0;
    for (int c = 0; c < imagined.cores; c++) helpers += cores[c].running && cores[c].helping;
    for (int c = 0; c < imagined.cores; c++) {
        const core *own = &cores[c];
        rates[c] = !own->running || own->helping
                       ? 0
                       : 1 / (own->serial + own->in_pieces * (double)pieces(own->team_size, helpers + 1));
        on_link[c / in_a_group] += rates[c] * own->bytes;
    }
    for (int group = 0; group < imagined.groups; group++)
        on_memory += share_from_memory * fmin(on_link[group], imagined.group_bytes_a_second);
    for (int c = 0; c < imagined.cores; c++)
        rates[c] /= fmax(1, on_link[c / in_a_group] / imagined.group_bytes_a_second) *
                    fmax(1, on_memory / imagined.nodes / imagined.node_bytes_a_second);
}

static void play_out(graph *g) {
    static core cores[MOST_CORES];
    double rates[MOST_CORES] = {}, elapsed = 0;
    const double start = now();
    while (g->unfinished) {
        for (int c = 0; c < imagined.cores; c++) {
            node *next = cores[c].running ? nullptr : attune_take_node(g, c / (imagined.cores / imagined.groups));
            if (next) cores[c] = start_task(next, cores);
        }
        find_rates(cores, rates);
        int first = -1;
        for (int c = 0; c < imagined.cores; c++)
            if (rates[c] > 0 && (first < 0 || cores[c].left / rates[c] < cores[first].left / rates[first])) first = c;
        if (first < 0) errx(1, "the graph has a cycle");
        const double step = cores[first].left / rates[first];
        const bool ends_team = cores[first].team_size > 1;
        elapsed += step;
        for (int c = 0; c < imagined.cores; c++) {
            cores[c].left -= step * rates[c];
            if (cores[c].running && (c == first || (ends_team && cores[c].helping)))
                attune_finish_node(g, cores[c].running), cores[c] = (core){};
        }
    }
    saved += now() - start - elapsed;
}

/* The linker sends the library's graphs and loops here: see --wrap in make/bench.mk. */
#define WRAPS(name) typeof(name) real_##name __asm__("__real_" #name), simulated_##name __asm__("__wrap_" #name)
WRAPS(attune_run_graph);
WRAPS(attune_run_tasks);
WRAPS(attune_run_equal_tasks);

void simulated_attune_run_graph(team workers, index_t blocks, void (*describe)(graph *g, void *context),
                                void *context) {
    alignas(node) static char room[GRAPH_BYTES];
    if (!simulating || workers.threads == 1) return real_attune_run_graph(workers, blocks, describe, context);
    graph g;
    attune_shared()->holder = &g;
    attune_open_graph(&g, workers.threads, blocks, room, sizeof room, play_out);
    describe(&g, context), attune_flush_graph(&g);
    attune_shared()->holder = nullptr;
}

typedef struct {
    task_work *work;
    const void *context;
    index_t tasks;
    double bytes;
} loop;

static void run_loop_task(const task *t) {
    const loop *l = t->context;
    l->work(l->context, t->step, l->tasks);
}

static void describe_loop(graph *g, void *context) {
    const loop *l = context;
    for (index_t t = 0; t < l->tasks; t++)
        attune_add_task(g, (task){.run = run_loop_task, .context = context, .step = t},
                        (uses){.cost = (double)(l->tasks - t), .traffic = l->bytes});
}

static void time_small_teams_loop(loop l) {
    double longest = 0;
    for (index_t t = 0; t < l.tasks; t++) {
        const double start = now();
        l.work(l.context, t, l.tasks);
        longest = fmax(longest, now() - start), loops.real += now() - start;
    }
    loops.longest_pieces += longest, loops.count++;
}

void simulated_attune_run_tasks(team workers, index_t tasks, task_work *work, const void *context) {
    if (!simulating || workers.threads == 1) return real_attune_run_tasks(workers, tasks, work, context);
    loop l = {work, context, tasks, 0};
    if (inside_task) time_small_teams_loop(l);
    else simulated_attune_run_graph(workers, 1, describe_loop, &l);
}

static double bytes_of_a_matrix;

/* The blocks of a square product. Each reads its rows of A and columns of B, and its part of C once for each block of k
 * unless a core's share of the cache holds it. */
void simulated_attune_run_equal_tasks(team workers, index_t tasks, task_work *work, const void *context) {
    if (!simulating || workers.threads == 1) return real_attune_run_equal_tasks(workers, tasks, work, context);
    const double of_c = bytes_of_a_matrix / (double)tasks, order = sqrt(bytes_of_a_matrix / sizeof(double));
    const bool held = of_c < imagined.cache_bytes * imagined.groups / imagined.cores;
    const double passes = held ? 1 : order / (double)attune_d_tuned.block_depth;
    simulated_attune_run_graph(workers, 1, describe_loop,
                               &(loop){work, context, tasks, 2 * of_c * (sqrt((double)tasks) + passes)});
}

void begin_simulation(described_machine described, double bytes) {
    imagined = described, real_machine = attune_machine, simulating = true, saved = 0, bytes_of_a_matrix = bytes;
    share_from_memory = fmax(0, 1 - described.groups * described.cache_bytes / bytes / 2);
    attune_machine.cores = described.cores, attune_machine.groups = described.groups,
    attune_machine.nodes = described.nodes;
    attune_d_planner.forget(), attune_set_num_threads(described.cores);
    began = now();
}

double end_simulation(void) {
    const double seconds = now() - began - saved;
    attune_machine = real_machine, simulating = false;
    attune_d_planner.forget();
    return seconds;
}
