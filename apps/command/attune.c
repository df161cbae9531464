#include <stdio.h>
#include <string.h>

#include "commands.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *arguments, *purpose;
} commands[] = {
    {"info", info_command, "", "say what was tuned, and how many threads it will use"},
    {"run", run_command, "[OPTION] COMMAND...",
     "run a program on the tuned BLAS and LAPACK; --profile FILE counts its calls"},
    {"env", env_command, "[--json]", "print the settings that run uses, for a shell or a job script"},
    {"check", check_command, "", "check the answers and the speed of the library in use"},
    {"bench", bench_command, "LIBRARY [SHAPE]...", "time another BLAS beside this one"},
    {"explain", explain_command, "SHAPE...", "print the plan for a call"},
    {"kmeans", kmeans_command, "FILE -k K ...", "cluster a table; --help lists the options"},
    {"predict", predict_command, "FILE --centers SAVED ...", "label new rows from saved centres"},
    {"scan", scan_command, "IN.npy OUT.npy", "prefix products of a stack of matrices"},
};
constexpr int COMMANDS = sizeof commands / sizeof *commands;

static void usage(FILE *out) {
    fputs("Usage:\n", out);
    for (int i = 0; i < COMMANDS; i++)
        fprintf(out, "  attune %-7s %-24s %s\n", commands[i].name, commands[i].arguments, commands[i].purpose);
}

int main(int argc, char **argv) {
    const char *wanted = argc > 1 ? argv[1] : "";
    for (int i = 0; i < COMMANDS; i++)
        if (strcmp(wanted, commands[i].name) == 0) return commands[i].run(argc - 1, argv + 1);
    if (strcmp(wanted, "--help") == 0 || strcmp(wanted, "-h") == 0) return usage(stdout), 0;
    if (strcmp(wanted, "--version") == 0) return puts("attune " VERSION) < 0;
    if (*wanted) fprintf(stderr, "attune: there is no command '%s'\n", wanted);
    usage(stderr);
    return 2;
}
