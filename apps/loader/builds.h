/* An install keeps a portable build in its library folder, and tuned ones below that in glibc-hwcaps, where the loader
 * looks first. This makes the loader's choice, for those who must name a file. */
#pragma once
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base.h"

#define LEVELS_FOLDER "/glibc-hwcaps/"

/* The folder of the library or program that holds the address. */
static inline bool find_folder(const void *address, char folder[PATH_MAX]) {
    Dl_info found;
    const char *end = dladdr(address, &found) ? strrchr(found.dli_fname, '/') : nullptr;
    return end && snprintf(folder, PATH_MAX, "%.*s", (int)(end - found.dli_fname), found.dli_fname) < PATH_MAX;
}

static inline bool find_file(char path[PATH_MAX], const char *folder, const char *within, const char *name) {
    return snprintf(path, PATH_MAX, "%s%s/%s", folder, within, name) < PATH_MAX && access(path, R_OK) == 0;
}

static inline bool find_build(char path[PATH_MAX], const char *folder, const char *name) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("x86-64-v4") && find_file(path, folder, LEVELS_FOLDER "x86-64-v4", name)) return true;
    if (__builtin_cpu_supports("x86-64-v3") && find_file(path, folder, LEVELS_FOLDER "x86-64-v3", name)) return true;
#endif
    return find_file(path, folder, "", name);
}
