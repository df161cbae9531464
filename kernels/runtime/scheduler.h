/* Runs tasks on a team. A loop is a graph with no edges, whose tasks are handed out in order. */
#pragma once
#include "graph.h"
#include "team.h"

/* A task may wait for earlier ones as it goes: see wait.h. */
typedef void task_work(const void *context, index_t task, index_t tasks);
INTERNAL void attune_run_tasks(team workers, index_t tasks, task_work *work, const void *context);

/* For work that grows when it is cut finer: one task a thread, for as long as the cores go at one pace through such
 * tasks. A slow kind of core, or one that is busy with another program, brings back the finer cut. */
INTERNAL index_t attune_fewest_tasks(team workers);
INTERNAL void attune_run_equal_tasks(team workers, index_t tasks, task_work *work, const void *context);

/* `describe` adds every task, in an order in which they could run one by one. */
INTERNAL void attune_run_graph(team workers, index_t blocks, void (*describe)(graph *g, void *context), void *context);

/* One of `tasks` nearly equal pieces, cut at multiples of `unit`. It may be empty. */
INLINE span piece_of(index_t count, index_t unit, index_t task, index_t tasks) {
    const index_t units = pieces(count, unit);
    return (span){min(count, units * task / tasks * unit), min(count, units * (task + 1) / tasks * unit)};
}

INLINE span piece_in(span whole, index_t unit, index_t task, index_t tasks) {
    const span own = piece_of(length_of(whole), unit, task, tasks);
    return (span){whole.first + own.first, whole.first + own.end};
}
