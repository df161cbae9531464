#include "wheels.h"

#include <err.h>
#include <link.h>
#include <stdatomic.h>

#include "builds.h"
#include "crossover.h"

typedef struct {
    int place;
    char name[PATH_MAX];
} nth_library;

static int take_name(struct dl_phdr_info *library, size_t, void *wanted) {
    nth_library *nth = wanted;
    return nth->place-- == 0 && snprintf(nth->name, sizeof nth->name, "%s", library->dlpi_name) >= 0;
}

/* In any library but our own. Wheels are opened privately, so each must be asked by name; and it stays open. */
static any_function *their_routine(const char *name) {
    char own[PATH_MAX], folder[PATH_MAX];
    find_folder((void *)take_name, own);
    for (int place = 0;; place++) {
        nth_library nth = {.place = place};
        if (!dl_iterate_phdr(take_name, &nth)) return nullptr;
        void *library = *nth.name ? dlopen(nth.name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
        void *found = library ? dlsym(library, name) : nullptr;
        if (found && find_folder(found, folder) && strncmp(folder, own, strlen(own)) != 0) return (any_function *)found;
        if (library) dlclose(library);
    }
}

/* threadpoolctl and Julia set the thread count of the OpenBLAS that they know, so ours follows that. */
static const char *const counter_names[] = {"scipy_openblas_get_num_threads64_", "scipy_openblas_get_num_threads",
                                            "openblas_get_num_threads64_"};
constexpr int COUNTERS = sizeof counter_names / sizeof *counter_names;
static any_function *_Atomic counters[COUNTERS];

static int their_thread_count(void) {
    index_t fewest = INT_MAX;
    for (int i = 0; i < COUNTERS; i++)
        if (counters[i]) fewest = min(fewest, ((int (*)(void))counters[i])());
    return (int)fewest;
}

static void *open_ours(const char *name) {
    char folder[PATH_MAX], path[PATH_MAX];
    return find_folder((void *)take_name, folder) && find_build(path, folder, name) ? dlopen(path, RTLD_NOW) : nullptr;
}

static any_function *our_routine(const char *name, const char *alias) {
    static void *_Atomic blas, *_Atomic lapack;
    if (!blas && !(blas = open_ours("libblas.so.3"))) return nullptr;
    const int family = strncmp(alias, "scipy_", 6) != 0 ? 2 : !strstr(alias, "64_");
    if (!counters[family]) counters[family] = their_routine(counter_names[family]);
    ((void (*)(int (*)(void)))dlsym(blas, "attune_follow_threads"))(their_thread_count);
    void *found = dlsym(blas, name);
    if (!found && (lapack || (lapack = open_ours("liblapack.so.3")))) found = dlsym(lapack, name);
    return (any_function *)found;
}

static any_function *needed_routine(const char *name) {
    any_function *found = their_routine(name);
    if (!found) errx(127, "symbol lookup error: no library has %s", name);
    return found;
}

any_function *find_either(targets *t, const char *ours, const char *theirs) {
    any_function *found = our_routine(ours, theirs);
    return t->ours = found ? found : needed_routine(theirs);
}

void find_both(targets *t, const char *ours, const char *theirs) {
    t->ours = our_routine(ours, theirs);
    t->theirs = needed_routine(theirs);
}

/* Their drivers ask this how much to leave to the unblocked routines, which are now ours. */
#define ILAENV(alias, integer)                                                                                         \
    EXPORTED integer alias(integer *asks, char *name, char *options, integer *n1, integer *n2, integer *n3,            \
                           integer *n4, size_t name_length, size_t options_length) {                                   \
        static targets t;                                                                                              \
        if (!t.theirs) find_both(&t, "attune_adjusted_answer", #alias);                                                \
        const integer answer =                                                                                         \
            ((typeof(alias) *)t.theirs)(asks, name, options, n1, n2, n3, n4, name_length, options_length);             \
        return t.ours ? (integer)((typeof(attune_adjusted_answer) *)t.ours)(*asks, name, name_length, *n1, *n2, *n3,   \
                                                                            answer)                                    \
                      : answer;                                                                                        \
    }

ILAENV(scipy_ilaenv_, int)
ILAENV(scipy_ilaenv_64_, int64_t)
ILAENV(ilaenv_64_, int64_t)
