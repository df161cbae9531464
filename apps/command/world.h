/* What differs between `attune` and `attune-mpi`. Each program defines these. */
#pragma once
#include "../kmeans/peers.h"

typedef enum { STATIC, PUSH, PULL, NO_SCHEDULE } schedule;

int own_rank(void);
int rank_count(void);

/* Every rank calls this once it has read its input. If one has failed, all end here. */
void agree_to_go_on(void);

peers *open_peers(schedule wanted, int64_t rows);

/* The ranks' labels start as zeros, so adding them up gives rank 0 all of them. */
void collect_labels(int32_t *labels, int64_t rows);

/* Turns each rank's own prefix products into those of the whole stack, and gives rank 0 all of them. The rank has
 * those from `first` to `end`, at their places in `products`. */
void join_prefix_products(attune_type type, int order, int64_t count, int64_t first, int64_t end, void *products);
