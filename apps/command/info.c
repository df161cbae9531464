#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../loader/builds.h"
#include "attune.h"
#include "commands.h"

char *library_folder(void) {
    Dl_info found;
    char *path = dladdr(attune_describe(), &found) ? realpath(found.dli_fname, nullptr) : nullptr;
    if (!path) err(1, "cannot find libblas.so.3");
    *strrchr(path, '/') = '\0';
    return path;
}

char *install_folder(void) {
    char *folder = library_folder(), *levels = strstr(folder, LEVELS_FOLDER);
    if (levels) *levels = '\0';
    return folder;
}

int info_command(int argc, char **argv) {
    if (argc > 1) errx(2, "info takes no arguments, and got '%s'", argv[1]);
    char *folder = library_folder();
    char path[PATH_MAX];
    const bool lapack = find_file(path, folder, "", "liblapack.so.3");
    printf("version: " VERSION "\nlibraries: libblas.so.3%s in %s\n", lapack ? " and liblapack.so.3" : "", folder);
    printf("%sthreads: %d\n", attune_describe(), attune_get_num_threads());
    if (find_file(path, folder, "", "report.html")) printf("report: %s\n", path);
    free(folder);
    return 0;
}
