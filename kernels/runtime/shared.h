/* The state that libblas and liblapack have in common. Each holds its own copy of the kernels, so that either works
 * beside another vendor's library; together they use the state in libblas. */
#pragma once
#include <stdatomic.h>

#include "base.h"

typedef struct {
    atomic_int chosen_threads;
    atomic_bool team_in_use;
    int last_team; /* its size; for whoever has the team */
} shared_state;

/* Rename this when the structure changes. */
[[gnu::weak]] EXPORTED extern shared_state attune_shared_state_1;

INTERNAL shared_state *attune_shared(void);
INTERNAL int attune_thread_limit(void);
