/* Child processes. Whatever may crash or hang runs in one, and none outlives the tuner. */
#pragma once
#include <stddef.h>

#include "text.h"

typedef enum { FINISHED, FAILED, TIMED_OUT } ending;

/* Runs `work` on a copy of `state`, and brings the copy back however the child ends. */
ending run_apart(void (*work)(void *state), void *state, size_t state_bytes);

/* For use inside `work`: end the child unless it calls this again, or finishes, within so many seconds. */
void expect_progress_within(double seconds);

/* Runs a shell command. A limit of 0 is none. */
[[gnu::format(printf, 2, 3)]] ending run_shell(double limit_seconds, const char *format, ...);
