/* Keeps the search on disk after each step, so that an interrupted tune resumes. */
#pragma once
#include <stddef.h>

/* True if an earlier run left its state. One with another fingerprint is discarded, with all it compiled. */
bool open_journal(const char *fingerprint, void *state, size_t bytes);
void write_journal(const void *state, size_t bytes);
