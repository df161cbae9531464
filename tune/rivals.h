/* Other BLAS libraries on this machine. */
#pragma once

constexpr int MOST_RIVALS = 10;

typedef struct {
    char name[32], files[1024]; /* a BLAS, and perhaps after a comma its LAPACK */
    bool system;                /* the one that programs get today */
} rival;

/* Those in the usual places, and those that ATTUNE_RIVALS lists as NAME=FILES, with spaces between. */
int find_rivals(rival found[MOST_RIVALS]);

/* Loads the files for all to see, so only a child process may call it. nullptr, with a message, if it cannot. */
void *open_rival(const char *files, int threads);
