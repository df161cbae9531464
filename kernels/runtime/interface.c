/* The thread calls in attune.h. Only libblas has this file. */
#include "attune.h"
#include "shared.h"
#include "thread_limit.h"

EXPORTED shared_state attune_shared_state_2;

EXPORTED void attune_set_num_threads(int count) { attune_shared()->chosen_threads = count; }
EXPORTED int attune_get_num_threads(void) { return attune_thread_limit(); }
