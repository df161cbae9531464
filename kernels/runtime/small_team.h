/* A task of a graph that several threads do together, such as a tall panel. The first to come runs it, and the others
 * stand by to share its loops. */
#pragma once
#include "graph.h"

typedef struct small_team small_team;
struct small_team {
    void (*run)(const task *own);
    void *context;
    int size;
    alignas(CACHE_LINE) atomic_int arrived, busy;
    atomic_bool finished;
    _Atomic index_t round; /* odd while a loop is on offer */
    void (*work)(void *loop, int member);
    void *loop;
};

/* Tasks that share `members` must follow each other. */
INTERNAL void attune_add_team_task(graph *g, small_team *members, int size, task work, uses blocks);

/* What each member runs. */
INTERNAL void attune_join_small_team(const task *own);

/* The small team that this thread leads, if any. */
INTERNAL small_team *attune_led_team(void);
INTERNAL void attune_run_small_team(small_team *members, void work(void *loop, int member), void *loop);
