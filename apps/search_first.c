/* attune-first.so, which attune run gives the loader as an auditor. A launcher such as R's puts its own folders ahead
 * of ours in LD_LIBRARY_PATH. This hides the BLAS and LAPACK in those, and leaves them every other library. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base.h"

static char folder[PATH_MAX];

/* Declines to audit a program whose search path no longer has our folder. */
EXPORTED unsigned la_version(unsigned version) {
    Dl_info own;
    const char *path = getenv("LD_LIBRARY_PATH");
    if (!dladdr(folder, &own)) return 0;
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(own.dli_fname, '/') - own.dli_fname), own.dli_fname);
    return path && strstr(path, folder) ? version : 0;
}

EXPORTED char *la_objsearch(const char *name, uintptr_t *, unsigned stage) {
    const char *file = strrchr(name, '/');
    if (stage != LA_SER_LIBPATH || !file ||
        (strcmp(file, "/libblas.so.3") != 0 && strcmp(file, "/liblapack.so.3") != 0))
        return (char *)name;
    char ours[PATH_MAX + NAME_MAX];
    snprintf(ours, sizeof ours, "%s%s", folder, file);
    return strcmp(name, ours) == 0 || access(ours, R_OK) != 0 ? (char *)name : "";
}
