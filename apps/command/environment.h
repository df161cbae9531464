/* The variables that put the tuned libraries under a program. */
#pragma once

/* Each entry goes ahead of what its variable holds, with a colon between. */
typedef struct {
    const char *variable;
    char *entry;
} setting;

constexpr int MOST_SETTINGS = 5;

/* Ends with a null variable. With `preload`, our routines also replace those of any other BLAS. */
void list_settings(bool preload, setting settings[MOST_SETTINGS]);
