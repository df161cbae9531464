#include "rivals.h"

#include <dlfcn.h>
#include <err.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "process.h"

static const struct {
    const char *name, *blas, *lapack;
} usual[] = {
    {"reference", "/usr/lib/*/blas/libblas.so.3", "/usr/lib/*/lapack/liblapack.so.3"},
    {"ATLAS", "/usr/lib/*/atlas/libblas.so.3", "/usr/lib/*/atlas/liblapack.so.3"},
    {"OpenBLAS", "{/usr/lib/*/openblas-*/libblas.so.3,/usr/lib64/libopenblas.so.0}",
     "/usr/lib/*/openblas-*/liblapack.so.3"},
    {"BLIS", "{/usr/lib/*/blis-*/libblas.so.3,/usr/lib64/libblis.so.?}", "/usr/lib/*/lapack/liblapack.so.3"},
    {"MKL", "{/usr/lib/*,/opt/intel/oneapi/mkl/latest/lib{,/intel64}}/libmkl_rt.so", ""},
};

static bool first_match(const char *pattern, char path[PATH_MAX]) {
    glob_t matches;
    const bool found = glob(pattern, GLOB_BRACE, nullptr, &matches) == 0 && realpath(matches.gl_pathv[0], path);
    globfree(&matches);
    return found;
}

static void locate_system_blas(void *path) {
    void *library = dlopen("libblas.so.3", RTLD_LAZY);
    struct link_map *map = nullptr;
    if (library && !dlsym(library, "attune_describe") && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 &&
        !realpath(map->l_name, path))
        *(char *)path = '\0';
}

int find_rivals(rival found[MOST_RIVALS]) {
    char system[PATH_MAX] = "", blas[PATH_MAX], lapack[PATH_MAX];
    run_apart(locate_system_blas, system, sizeof system);
    int count = 0;
    bool system_seen = !*system;
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        if (!first_match(usual[i].blas, blas)) continue;
        const bool both = first_match(usual[i].lapack, lapack);
        found[count] = (rival){.system = strcmp(blas, system) == 0};
        snprintf(found[count].name, sizeof found->name, "%s", usual[i].name);
        snprintf(found[count].files, sizeof found->files, "%.500s%s%.500s", blas, both ? "," : "", both ? lapack : "");
        system_seen |= found[count++].system;
    }
    if (!system_seen) found[count++] = (rival){"system BLAS", "libblas.so.3,liblapack.so.3", true};
    const char *listed = getenv("ATTUNE_RIVALS");
    for (int used = 0; listed && count < MOST_RIVALS; listed += used, count++) {
        found[count] = (rival){.system = false};
        if (sscanf(listed, " %31[^=]=%1023s%n", found[count].name, found[count].files, &used) != 2) break;
    }
    return count;
}

void *open_rival(const char *files, int threads) {
    const char *const variables[] = {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
                                     "ATTUNE_NUM_THREADS"};
    char *count = formatted("%d", threads), *list = formatted("%s", files), *rest = list;
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) setenv(variables[i], count, 1);
    const bool opened = dlopen(strsep(&rest, ","), RTLD_LAZY | RTLD_GLOBAL);
    if (!opened) warnx("%s", dlerror());
    while (opened && rest)
        if (!dlopen(strsep(&rest, ","), RTLD_LAZY | RTLD_GLOBAL)) warnx("%s", dlerror());
    free(count), free(list);
    return opened ? dlopen(nullptr, RTLD_LAZY) : nullptr;
}
