/* The commands that start another program. run puts the tuned libraries first on its search path, and says so if it
 * never used them. */
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands.h"
#include "environment.h"
#include "profiling.h"
#include "text.h"

static void prefer_libraries(bool preload) {
    setting settings[MOST_SETTINGS];
    list_settings(preload, settings);
    for (const setting *s = settings; s->variable; s++) {
        const char *old = getenv(s->variable);
        char *list = formatted("%s%s%s", s->entry, old && *old ? ":" : "", old ? old : "");
        setenv(s->variable, list, 1);
        free(list), free(s->entry);
    }
}

static volatile pid_t child;
static void pass_on(int signal_number) { kill(child, signal_number); }

static int wait_for(char **command) {
    if ((child = fork()) < 0) err(1, "cannot start %s", *command);
    if (child == 0) {
        execvp(*command, command);
        err(errno == ENOENT ? 127 : 126, "cannot run %s", *command);
    }
    /* The terminal sends Ctrl-C to the child too. */
    signal(SIGINT, SIG_IGN), signal(SIGQUIT, SIG_IGN);
    const int forwarded[] = {SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < sizeof forwarded / sizeof *forwarded; i++) signal(forwarded[i], pass_on);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

int open_temporary(char **path) {
    const int file = mkstemp(*path = formatted("%s/attune-run-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp"));
    if (file < 0) err(1, "cannot make %s", *path);
    return file;
}

int run_command(int, char **argv) {
    bool preload = false;
    char *profile_path = nullptr, *notes_path, **command = argv + 1;
    for (; *command && **command == '-' && strcmp(command[-1], "--") != 0; command++) {
        if (strcmp(*command, "--preload") == 0) preload = true;
        else if (strcmp(*command, "--profile") == 0 && command[1]) profile_path = *++command;
        else if (strncmp(*command, "--profile=", strlen("--profile=")) == 0) profile_path = strchr(*command, '=') + 1;
        else if (strcmp(*command, "--") != 0) break;
    }
    if (!*command || **command == '-') errx(2, "usage: attune run [--preload] [--profile FILE] COMMAND...");
    prefer_libraries(preload);

    profiling profile = profile_path ? start_profiling(profile_path) : (profiling){};
    close(open_temporary(&notes_path));
    setenv("ATTUNE_RUN_NOTES", notes_path, 1);
    const int status = wait_for(command);
    char *seen = read_text(notes_path);
    unlink(notes_path);

    const bool started = !WIFEXITED(status) || (WEXITSTATUS(status) != 126 && WEXITSTATUS(status) != 127);
    if (started && !seen)
        warnx("%s never loaded the tuned libraries. If it brings its own BLAS, try attune run --preload.", *command);
    else if (started && preload && !strchr(seen, 'C')) warnx("%s never called the tuned libraries.", *command);
    if (profile_path) finish_profiling(&profile, started);
    free(seen), free(notes_path);
    if (WIFSIGNALED(status)) signal(WTERMSIG(status), SIG_DFL), raise(WTERMSIG(status));
    return WEXITSTATUS(status);
}

/* The timing program lies beside the libraries. It is linked to none, so a rival loads with nothing of ours in the way.
 */
[[noreturn]] static void start_timing_program(char *mode, int argc, char **argv) {
    char *folder = library_folder(), *programs = install_folder(), **arguments = calloc(argc + 3, sizeof *arguments);
    if (!arguments) err(1, "out of memory");
    char *lapack = formatted("%s/liblapack.so.3", folder);
    arguments[0] = formatted("%s/attune-bench", programs), arguments[2] = mode;
    arguments[1] = access(lapack, R_OK) == 0 ? lapack : formatted("%s/libblas.so.3", folder);
    memcpy(arguments + 2 + (mode != nullptr), argv + 1, (argc - 1) * sizeof *argv);
    execv(*arguments, arguments);
    err(1, "cannot run %s", *arguments);
}

int bench_command(int argc, char **argv) { start_timing_program(nullptr, argc, argv); }
int check_command(int argc, char **argv) {
    if (argc > 1) errx(2, "check takes no arguments, and got '%s'", argv[1]);
    info_command(argc, argv), fflush(stdout);
    start_timing_program("--check", argc, argv);
}

int explain_command(int argc, char **argv) { start_timing_program("--explain", argc, argv); }
