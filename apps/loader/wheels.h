/* attune-wheels.so, which attune run preloads. It has the names under which pip's wheels and Julia import their own
 * OpenBLAS, and passes each call on. It loads nothing until one is made, so it leaves other programs as they were.
 * gen/wheels.py writes the routines. */
#pragma once
#include "base.h"

typedef void any_function(void);

/* Where a routine's calls go. Ours is null if we lack it, and theirs is wanted only if ours may decline. */
typedef struct {
    any_function *_Atomic ours, *_Atomic theirs;
} targets;

INTERNAL any_function *find_either(targets *t, const char *ours, const char *theirs);
INTERNAL void find_both(targets *t, const char *ours, const char *theirs);
