/* Situations that a whole process gets into. The argument names one; it exits with 0 if all was well. */
#include <dirent.h>
#include <dlfcn.h>
#include <glob.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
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
    ROUTINE(dpotrf_)("U", &n, w->a, &n, &info, 1);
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

static int mark;
#pragma omp threadprivate(mark)

static int marked_threads(int threads, bool set) {
    int marked = 0;
#pragma omp parallel num_threads(threads) reduction(+ : marked)
    {
        if (set) mark = 100 + omp_get_thread_num();
        marked += mark == 100 + omp_get_thread_num();
    }
    return marked;
}

TEST(threadprivate_data_outlives_forks_and_smaller_teams) {
    load(), omp_set_dynamic(0), marked_threads(8, true);
    const pid_t child = fork();
    if (child == 0) _exit(0);
    CHECK(waitpid(child, nullptr, 0) == child && marked_threads(8, false) == 8);
    start(2);
    CHECK(marked_threads(8, false) == 8);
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
    CHECK(all_threads() > CALLERS + 1 && all_threads() <= CALLERS + 4);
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

/* Pages that nobody has read yet fault, and the kernel counts each thread's faults. */
static int threads_with_faults(long least) {
    glob_t found;
    int count = 0;
    CHECK(glob("/proc/self/task/*/stat", 0, nullptr, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char faults[32];
        FILE *file = fopen(found.gl_pathv[i], "r");
        CHECK(file && fscanf(file, "%*s (%*[^)]) %*s %*s %*s %*s %*s %*s %*s %31s", faults) == 1 && fclose(file) == 0);
        count += strtol(faults, nullptr, 10) >= least;
    }
    globfree(&found);
    return count;
}

TEST(a_long_thin_product_uses_every_thread) {
    constexpr int THREADS = 6;
    constexpr long PAGES_READ = 1000;
    int n = 32, k = 1000000;
    const size_t bytes = sizeof(double) * n * k;
    ROUTINE(attune_set_num_threads)(THREADS);
    for (int tries = 0; tries < 100 && threads_with_faults(PAGES_READ) < THREADS; tries++) {
        double *a = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), c[32 * 32] = {};
        CHECK(a != MAP_FAILED);
        madvise(a, bytes, MADV_NOHUGEPAGE);
        a[0] = 3, a[(size_t)n * (k - 1)] = 4;
        ROUTINE(dgemm_)("N", "T", &n, &n, &k, &one, a, &n, a, &n, &one, c, &n);
        CHECK(c[0] == 25 && munmap(a, bytes) == 0);
    }
    CHECK(threads_with_faults(PAGES_READ) == THREADS);
}

static sigjmp_buf interrupted;
static void jump_out(int signal) { siglongjmp(interrupted, signal); }

TEST(an_interrupt_by_longjmp_leaves_nothing_held) {
    static workspace own;
    start(3);
    auto getrf = ROUTINE(dgetrf_);
    auto potrf = ROUTINE(dpotrf_);
    const long before = address_space_bytes();
    signal(SIGALRM, jump_out);
    for (volatile int turn = 0; turn < 200; turn++) {
        if (sigsetjmp(interrupted, 1)) continue;
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, between(200, 3000)}}, nullptr);
        for (int n = N, info;;) {
            own = source;
            for (int i = 0; i < N; i++) own.a[i * (N + 1)] = N;
            if (turn % 2) getrf(&n, &n, own.a, &n, own.pivots, &info);
            else potrf("U", &n, own.a, &n, &info, 1);
        }
    }
    CHECK(address_space_bytes() - before < 200 << 20);
    ROUTINE(attune_set_num_threads)(5);
    for (int tries = 0; tries < 100 && all_threads() < 5; tries++) check_again(&own);
    CHECK(all_threads() == 5);
}

static atomic_int environment_reads;

char *getenv(const char *name) {
    environment_reads++;
    return ((typeof(getenv) *)dlsym(RTLD_NEXT, "getenv"))(name);
}

TEST(calls_do_not_read_the_environment) {
    omp_get_max_threads(), omp_get_num_places(), omp_set_num_threads(3), load();
    CHECK(environment_reads > 0);
    environment_reads = 0;
    start(0), usleep(30000), compute(&expected);
    CHECK(all_threads() == 3 && environment_reads == 0);
}

TEST(the_thread_count_follows_affinity_and_openmp) {
    int (*count)(void) = ROUTINE(attune_get_num_threads);
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(sched_getcpu(), &only);
    CHECK(sched_setaffinity(0, sizeof only, &only) == 0 && count() == 1);
    omp_set_num_threads(1001);
    CHECK(count() == 1001);
}

TEST(attunes_own_controls_come_first) {
    setenv("ATTUNE_NUM_THREADS", "5", 1), omp_set_num_threads(1001);
    int (*count)(void) = ROUTINE(attune_get_num_threads);
    CHECK(count() == 5);
    ROUTINE(attune_set_num_threads)(7);
    CHECK(count() == 7);
    ROUTINE(attune_set_num_threads)(0);
    CHECK(count() == 5);
}
