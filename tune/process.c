#include "process.h"

#include <err.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t fork_child(int signal_when_orphaned) {
    const pid_t parent = getpid();
    fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) err(1, "cannot start a process");
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, signal_when_orphaned);
    if (getppid() != parent) _exit(1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    return 0;
}

static int status_of(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) err(1, "cannot wait for a process");
    return status;
}

static ending ending_of(pid_t child) {
    const int status = status_of(child);
    if (status == 0) return FINISHED;
    /* An interrupted child says nothing about its candidate. */
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM)) raise(WTERMSIG(status));
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? TIMED_OUT : FAILED;
}

void expect_progress_within(double seconds) { alarm((unsigned)ceil(seconds)); }

ending run_apart(void (*work)(void *state), void *state, size_t state_bytes) {
    void *shared = mmap(nullptr, state_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) err(1, "cannot share memory with a child");
    memcpy(shared, state, state_bytes);
    const pid_t child = fork_child(SIGKILL);
    if (child == 0) {
        work(shared);
        fflush(nullptr);
        _exit(0);
    }
    const ending end = ending_of(child);
    memcpy(state, shared, state_bytes);
    munmap(shared, state_bytes);
    return end;
}

ending run_shell(double limit_seconds, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *command = formatted_list(format, values), *limit = formatted("%.1f", limit_seconds);
    va_end(values);
    const pid_t child = fork_child(SIGTERM);
    if (child == 0) {
        /* timeout passes signals on to all that the command has started. */
        execlp("timeout", "timeout", "-k", "2", limit, "sh", "-c", command, (char *)nullptr);
        err(1, "cannot run timeout");
    }
    free(command), free(limit);
    const int status = status_of(child);
    return status == 0 ? FINISHED : WIFEXITED(status) && WEXITSTATUS(status) == 124 ? TIMED_OUT : FAILED;
}
