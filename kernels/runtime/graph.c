#include "graph.h"

#include <math.h>
#include <string.h>

typedef struct edge {
    node *to;
    struct edge *next;
} edge;

typedef struct block_users {
    node *writer;
    edge *readers; /* since that writer */
} block_users;

static void clear(graph *g) {
    memset(g->blocks, 0, g->block_count * sizeof *g->blocks);
    g->free = (char *)(g->blocks + g->block_count), g->newest = nullptr;
}

void attune_open_graph(graph *g, int threads, index_t blocks, void *room, index_t bytes, void run(graph *g)) {
    /* Blocks beyond the room share a record, which only adds edges. */
    const index_t kept = threads == 1 ? 0 : min(blocks, bytes / 4 / (index_t)sizeof(block_users));
    *g = (graph){.threads = threads, .run = run, .blocks = room, .block_count = kept, .end = (char *)room + bytes};
    clear(g);
}

static void *allocate(graph *g, size_t bytes) { return (g->free += bytes) - bytes; }

static void prepend(edge **list, edge *spare, node *to) { *spare = (edge){to, *list}, *list = spare; }

static void add_edge(graph *g, node *from, node *to, edge *spare) {
    if (!from || from == to || (from->later && from->later->to == to)) return;
    prepend(&from->later, spare ? spare : allocate(g, sizeof(edge)), to);
    to->waits_for++;
}

void attune_add_task(graph *g, task work, uses blocks) {
    const index_t edges = 2 * (length_of(blocks.reads[0]) + length_of(blocks.reads[1])) + length_of(blocks.changes);
    const index_t wanted = (index_t)sizeof(node) + edges * (index_t)sizeof(edge);
    if (wanted > g->end - g->free) attune_flush_graph(g);
    if (g->threads == 1 || wanted > g->end - g->free) return work.run(&work);
    node *added = allocate(g, sizeof *added);
    *added = (node){.work = work,
                    .path = blocks.cost,
                    .cost = blocks.cost,
                    .traffic = blocks.traffic,
                    .home = (int)(blocks.home % attune_machine.groups),
                    .added_before = g->newest};
    g->newest = added;
    for (const span *read = blocks.reads; read < blocks.reads + 2; read++)
        for (index_t b = read->first; b < read->end; b++) {
            block_users *users = &g->blocks[b % g->block_count];
            add_edge(g, users->writer, added, nullptr);
            prepend(&users->readers, allocate(g, sizeof(edge)), added);
        }
    for (index_t b = blocks.changes.first; b < blocks.changes.end; b++) {
        block_users *users = &g->blocks[b % g->block_count];
        add_edge(g, users->writer, added, nullptr);
        for (edge *reader = users->readers, *next; reader; reader = next)
            next = reader->next, add_edge(g, reader->to, added, reader);
        *users = (block_users){added, nullptr};
    }
}

/* Of two skew heaps. */
static node *merge(node *a, node *b) {
    node *top, **tail = &top;
    while (a && b) {
        node *first = a->path >= b->path ? a : b;
        b = first == a ? b : a, a = first->children[1];
        first->children[1] = first->children[0];
        *tail = first, tail = &first->children[0];
    }
    *tail = a ? a : b;
    return top;
}

static void make_ready(graph *g, node *n) {
    g->heaps[n->home] = merge(g->heaps[n->home], n);
    atomic_store_explicit(&g->ready, g->ready + 1, memory_order_relaxed);
}

void attune_flush_graph(graph *g) {
    if (!g->newest) return;
    index_t count = 0;
    for (node *n = g->newest; n; n = n->added_before, count++) {
        double behind = 0;
        for (const edge *e = n->later; e; e = e->next) behind = fmax(behind, e->to->path);
        n->path += behind;
        if (n->waits_for == 0) make_ready(g, n);
    }
    g->unfinished = count;
    g->run(g);
    clear(g);
}

/* A group's own task goes first, unless another has a path that is longer by more than the whole of that task. */
node *attune_take_node(graph *g, int group) {
    node *own = g->heaps[group], *first = own;
    for (int other = 0; other < attune_machine.groups; other++) {
        node *top = g->heaps[other];
        if (top && (!first || top->path > first->path + (first == own ? own->cost : 0))) first = top;
    }
    if (!first) return nullptr;
    g->heaps[first->home] = merge(first->children[0], first->children[1]);
    atomic_store_explicit(&g->ready, g->ready - 1, memory_order_relaxed);
    return first;
}

void attune_finish_node(graph *g, node *done) {
    for (const edge *e = done->later; e; e = e->next)
        if (--e->to->waits_for == 0) make_ready(g, e->to);
    g->unfinished--;
}
