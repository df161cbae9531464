/* The thread calls in attune.h. Only libblas has this file. */
#include "attune.h"
#include "cores.h"
#include "shared.h"

EXPORTED shared_state attune_shared_state_1;

EXPORTED void attune_set_num_threads(int count) { attune_shared()->chosen_threads = (int)min(count, MOST_CPUS); }
EXPORTED int attune_get_num_threads(void) { return attune_thread_limit(); }
