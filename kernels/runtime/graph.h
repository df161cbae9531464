/* A task graph. Its edges follow from the blocks that each task uses, and the ready task with the longest chain of
 * work behind it goes first. Nothing here starts a thread or takes a lock. */
#pragma once
#include <stdatomic.h>

#include "machine.h"

typedef struct task task;
struct task {
    void (*run)(const task *own);
    void *context;
    index_t step;
    span rows, columns;
};

/* A task reads some blocks and changes a run of others. Blocks are numbered from 0. */
typedef struct {
    span reads[2], changes;
    double cost;    /* an estimate, in any unit that the graph's tasks share */
    double traffic; /* likewise, the bytes that it takes from beyond its group's cache; for predictions */
    index_t home;   /* tasks with the same number stay in one cache group, while that delays nothing */
} uses;

typedef struct node node;
struct node {
    task work;
    double path; /* the cost of the longest chain that starts here */
    double cost, traffic;
    int home;
    index_t waits_for;  /* its ready count */
    struct edge *later; /* tasks that wait for it */
    node *added_before, *children[2];
};

typedef struct graph graph;
struct graph {
    int threads; /* with 1, tasks run as they are added, so they may as well be few and large */
    void (*run)(graph *g);
    struct block_users *blocks;
    index_t block_count;
    char *free, *end;
    node *newest;
    node *heaps[MOST_GROUPS];
    _Atomic index_t ready, unfinished;
};

/* The graph lives in `room`. It calls `run`, which must finish every task, when that is full and when it is flushed. */
INTERNAL void attune_open_graph(graph *g, int threads, index_t blocks, void *room, index_t bytes, void run(graph *g));
INTERNAL void attune_add_task(graph *g, task work, uses blocks);
INTERNAL void attune_flush_graph(graph *g);

INTERNAL node *attune_take_node(graph *g, int group); /* null if none is ready */
INTERNAL void attune_finish_node(graph *g, node *done);
