/* attune-first.so, which attune run gives the loader as an auditor. A search path is not enough: R puts its own folders
 * ahead of it, conda's packages find their BLAS by RPATH, and Julia asks its OpenBLAS for each routine by name. */
#include <link.h>
#include <stdlib.h>

#include "builds.h"

static char folder[PATH_MAX], program_folder[PATH_MAX];
static struct link_map *wheels;

/* Declines to audit a program whose search path no longer has our folder. */
EXPORTED unsigned la_version(unsigned version) {
    const char *path = getenv("LD_LIBRARY_PATH");
    char *end = realpath("/proc/self/exe", program_folder) ? strrchr(program_folder, '/') : nullptr;
    if (end) *end = '\0';
    return find_folder(folder, folder) && path && strstr(path, folder) ? version : 0;
}

EXPORTED char *la_objsearch(const char *name, uintptr_t *, unsigned stage) {
    static char path[PATH_MAX]; /* the loader holds its lock */
    if (stage != LA_SER_ORIG) return (char *)name;
    const bool cblas = strcmp(name, "libcblas.so.3") == 0;
    if (cblas || strcmp(name, "libblas.so.3") == 0 || strcmp(name, "liblapack.so.3") == 0)
        return find_build(path, folder, cblas ? "libblas.so.3" : name) ? path : (char *)name;
    /* Ours may be first to want these. A conda environment's are newer than the system's, and its packages need that.
     */
    const bool runtime = strcmp(name, "libgfortran.so.5") == 0 || strcmp(name, "libgomp.so.1") == 0;
    return runtime && find_file(path, program_folder, "/..", "conda-meta") &&
                   find_file(path, program_folder, "/../lib", name)
               ? path
               : (char *)name;
}

static bool is_called(const struct link_map *library, const char *start) {
    const char *file = strrchr(library->l_name, '/');
    return file && strncmp(file + 1, start, strlen(start)) == 0;
}

EXPORTED unsigned la_objopen(struct link_map *library, Lmid_t, uintptr_t *) {
    if (is_called(library, "attune-wheels.so")) wheels = library;
    if (is_called(library, "libopenblas64_")) return LA_FLG_BINDFROM | LA_FLG_BINDTO;
    return is_called(library, "libblastrampoline") ? LA_FLG_BINDFROM : 0;
}

/* Julia opens its OpenBLAS so that nothing preloaded comes before it. A cookie is the library's link map. */
// NOLINTBEGIN(performance-no-int-to-ptr)
EXPORTED uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned, uintptr_t *from, uintptr_t *to, unsigned *,
                                const char *name) {
    const struct link_map *asker = (struct link_map *)*from, *owner = (struct link_map *)*to;
    const bool wanted =
        wheels && is_called(owner, "libopenblas64_") && (asker == owner || is_called(asker, "libblastrampoline"));
    static void *_Atomic opened; /* dlsym cannot search a library that was only preloaded */
    if (wanted && !opened) opened = dlmopen(LM_ID_BASE, wheels->l_name, RTLD_LAZY | RTLD_NOLOAD);
    const void *ours = wanted && opened ? dlsym(opened, name) : nullptr;
    return ours ? (uintptr_t)ours : symbol->st_value;
}
// NOLINTEND(performance-no-int-to-ptr)
