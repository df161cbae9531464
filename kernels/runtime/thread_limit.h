/* How many threads the user and the machine allow. OpenMP is only asked what the program wants. */
#pragma once
#include "cores.h"

INTERNAL int attune_thread_limit(void);
INTERNAL int attune_threads_for_a_call(void); /* 1 inside the program's own parallel region */

INTERNAL cpu_mask attune_allowed_cpus(void);
INTERNAL bool attune_waits_passively(void);
