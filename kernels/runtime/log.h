/* ATTUNE_VERBOSE, and the note by which `attune run` learns that the library was used. */
#pragma once
#include <stdatomic.h>

#include "base.h"

/* While this is off, a call pays one comparison. */
INTERNAL extern atomic_bool attune_watching;

INLINE bool watching(void) { return __builtin_expect(atomic_load_explicit(&attune_watching, memory_order_relaxed), 0); }

INTERNAL double attune_call_begins(void);
INTERNAL [[gnu::format(printf, 2, 3)]] void attune_call_ends(double began, const char *format, ...);
