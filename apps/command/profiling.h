/* attune run --profile. */
#pragma once
#include <stdio.h>

typedef struct {
    const char *path;
    char *table_path, *unfinished;
    FILE *file;
    double began;
} profiling;

/* Makes the table, and names it in the environment. Fails now if the profile could not be written later. */
profiling start_profiling(const char *path);

/* Writes the profile, and says where the time went. A program that never started leaves an older profile alone. */
void finish_profiling(profiling *p, bool started);
