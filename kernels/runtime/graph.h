/* Runs a factorisation as OpenMP tasks, each of which fires when the blocks that it uses are ready. */
#pragma once
#include "team.h"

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
} uses;

typedef struct graph graph;
struct graph {
    int threads; /* with 1, tasks run as they are added, so they may as well be few and large */
    void (*add)(graph *g, task work, uses blocks);
    char *blocks;
};

/* `describe` adds every task, in an order in which they could run one by one. */
INTERNAL void attune_run_graph(crew workers, index_t blocks, void (*describe)(graph *g, void *context), void *context);
