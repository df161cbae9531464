/* Situations that a whole process gets into. The argument names one; it exits with 0 if all was well. */
#include <dirent.h>
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../library/check.h"
#include "attune.h"
#include "attune_fortran.h"

constexpr int N = 400;
constexpr int CALLERS = 200;

typedef struct {
    double a[N * N], c[N * N];
    int pivots[N];
} workspace;

static workspace source, expected;
static const double one = 1;

static void *load(void) {
    void *library = dlopen("libblas.so.3", RTLD_NOW);
    CHECK(library && dlsym(library, "attune_describe"));
    return library;
}

#define ROUTINE(name) ((typeof(name) *)dlsym(load(), #name))

static void compute(workspace *w) {
    int n = N, info = 0;
    *w = source;
    ROUTINE(dgetrf_)(&n, &n, w->a, &n, w->pivots, &info);
    ROUTINE(dgemm_)("T", "N", &n, &n, &n, &one, w->a, &n, source.a, &n, &one, w->c, &n);
    ROUTINE(dsymm_)("R", "U", &(int){3}, &n, &one, w->a, &n, source.a, &n, &one, w->c, &n);
    ROUTINE(dsymv_)("L", &n, &one, w->a, &n, source.a, &(int){2}, &one, w->c, &(int){1});
    ROUTINE(dsyrk_)("U", "T", &n, &n, &one, source.a, &n, &(double){0}, w->a, &n);
    ROUTINE(dpotrf_)("U", &n, w->a, &n, &info);
}

static void check_again(workspace *w) {
    compute(w);
    CHECK(memcmp((void *)w, (void *)&expected, sizeof *w) == 0);
}

static void start(int threads) {
    for (int i = 0; i < N * N; i++) source.a[i] = uniform();
    ROUTINE(attune_set_num_threads)(threads);
    compute(&expected);
}

/* Of this process's threads, how many are in one of the states. */
static int count_threads(const char *states) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (struct dirent *task; tasks && (task = readdir(tasks));) {
        char path[300], state = '?';
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        FILE *file = task->d_name[0] == '.' ? nullptr : fopen(path, "r");
        if (file) count += fscanf(file, "%*d (%*[^)]) %c", &state) == 1 && strchr(states, state), fclose(file);
    }
    if (tasks) closedir(tasks);
    return count;
}

static int all_threads(void) { return count_threads("RSD"); }

static long address_space_bytes(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%ld", &pages) == 1 && fclose(file) == 0);
    return pages * sysconf(_SC_PAGESIZE);
}

TEST(loading_starts_no_thread_and_takes_little_memory) {
    const long before = address_space_bytes();
    load();
    CHECK(all_threads() == 1 && address_space_bytes() - before < 8 << 20);
}

TEST(fork_after_a_threaded_call) {
    static workspace own;
    start(3);
    CHECK(all_threads() >= 3);
    const pid_t child = fork();
    check_again(&own);
    CHECK(all_threads() >= 3);
    if (child == 0) _exit(0);
    int status = 1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

TEST(fork_after_the_programs_own_parallel_region) {
    static workspace own;
    start(1);
#pragma omp parallel num_threads(2)
    sched_yield();
    ROUTINE(attune_set_num_threads)(2);
    const pid_t child = fork();
    if (child == 0) alarm(60), check_again(&own), _exit(0);
    int status = 1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static pthread_barrier_t all_done;

static void *caller(void *own) {
    check_again(own);
    pthread_barrier_wait(&all_done), pthread_barrier_wait(&all_done);
    return nullptr;
}

TEST(many_callers_with_small_stacks) {
    static pthread_t threads[CALLERS];
    static workspace own[CALLERS];
    pthread_attr_t small;
    start(4);
    CHECK(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 128 << 10) &&
          !pthread_barrier_init(&all_done, nullptr, CALLERS + 1));
    for (int i = 0; i < CALLERS; i++) CHECK(pthread_create(&threads[i], &small, caller, &own[i]) == 0);
    pthread_barrier_wait(&all_done);
    CHECK(all_threads() <= CALLERS + 12);
    pthread_barrier_wait(&all_done);
    for (int i = 0; i < CALLERS; i++) pthread_join(threads[i], nullptr);
}

TEST(no_address_space_left) {
    static workspace own;
    for (int i = 0; i < N * N; i++) source.a[i] = uniform();
    ROUTINE(attune_set_num_threads)(4);
    struct rlimit usual;
    CHECK(!getrlimit(RLIMIT_AS, &usual) &&
          !setrlimit(RLIMIT_AS, &(struct rlimit){address_space_bytes(), usual.rlim_max}));
    compute(&expected);
    CHECK(!setrlimit(RLIMIT_AS, &usual) && all_threads() == 1);
    check_again(&own);
}

TEST(workers_fall_asleep_and_survive_dlclose) {
    start(2);
    for (int i = 0; i < 100; i++) dlclose(dlopen("libblas.so.3", RTLD_NOW | RTLD_NOLOAD)), dlclose(load());
    for (int tries = 0; tries < 1000 && count_threads("R") > 1; tries++) usleep(10000);
    CHECK(all_threads() >= 2 && count_threads("R") == 1);
}

TEST(serial_inside_the_callers_parallel_region) {
    static workspace own[2];
    start(1);
    ROUTINE(attune_set_num_threads)(8), omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
    check_again(&own[omp_get_thread_num()]);
    CHECK(all_threads() == 2);
}

TEST(a_long_thin_product_uses_every_thread) {
    int n = 32, k = 1000000;
    double *a = calloc((size_t)n * k, sizeof *a), c[32 * 32] = {0};
    CHECK(a);
    a[0] = 3, a[(size_t)n * (k - 1)] = 4;
    ROUTINE(attune_set_num_threads)(24);
    ROUTINE(dgemm_)("N", "T", &n, &n, &k, &one, a, &n, a, &n, &one, c, &n);
    CHECK(c[0] == 25 && all_threads() >= 24);
    free(a);
}

TEST(the_thread_count_follows_each_control) {
    int (*count)(void) = ROUTINE(attune_get_num_threads);
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(sched_getcpu(), &only);
    CHECK(sched_setaffinity(0, sizeof only, &only) == 0 && count() == 1);
    omp_set_num_threads(1001);
    CHECK(count() == 1001);
    setenv("ATTUNE_NUM_THREADS", "5", 1), usleep(30000);
    CHECK(count() == 5);
    ROUTINE(attune_set_num_threads)(7);
    CHECK(count() == 7);
    ROUTINE(attune_set_num_threads)(0);
    CHECK(count() == 5);
}
