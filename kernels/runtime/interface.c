/* The thread calls in attune.h. Only libblas has this file. */
#include "attune.h"
#include "shared.h"
#include "thread_limit.h"

EXPORTED shared_state attune_shared_state_2;

EXPORTED void attune_set_num_threads(int count) { attune_shared()->chosen_threads = count; }
EXPORTED int attune_get_num_threads(void) { return attune_thread_limit(); }

/* Under these names, Julia and programs written for OpenBLAS find them. */
#define ALSO(name, own) EXPORTED [[gnu::alias(#own)]] typeof(own) name
ALSO(openblas_set_num_threads, attune_set_num_threads);
ALSO(openblas_get_num_threads, attune_get_num_threads);
ALSO(openblas_set_num_threads64_, attune_set_num_threads);
ALSO(openblas_get_num_threads64_, attune_get_num_threads);

/* For attune-wheels.so. */
EXPORTED void attune_follow_threads(int count(void)) { attune_shared()->followed = count; }
