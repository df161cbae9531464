#include "cores.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr int TEXT_BYTES = PATH_MAX + 128;

/* Leaves the text empty if there is no such file. It allocates nothing, so an interrupt leaves no lock held. */
[[gnu::format(printf, 3, 4)]] static char *read_file(char text[TEXT_BYTES], off_t from, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(text, TEXT_BYTES, format, values);
    va_end(values);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    text[file < 0 ? 0 : max(0, pread(file, text, TEXT_BYTES - 1, from))] = '\0';
    if (file >= 0) close(file);
    return text;
}

int attune_count_in_environment(const char *name) {
    const char *value = getenv(name);
    return value ? (int)max(0, min(MOST_CPUS, strtol(value, nullptr, 10))) : 0;
}

/* Adds a list such as 0-3,8 to the mask. */
static void add_cpus(cpu_mask *mask, char *list) {
    for (char *at = list; *at >= '0' && *at <= '9'; at += *at == ',') {
        const long first = strtol(at, &at, 10), last = *at == '-' ? strtol(at + 1, &at, 10) : first;
        for (long cpu = first; cpu <= last && cpu < MOST_CPUS; cpu++) CPU_SET_S(cpu, sizeof *mask, mask->sets);
    }
}

static int physical_cores(const char *root, const cpu_mask *cpus) {
    cpu_mask counted = {0};
    char text[TEXT_BYTES];
    int cores = 0;
    for (int cpu = 0; cpu < MOST_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof *cpus, cpus->sets) || CPU_ISSET_S(cpu, sizeof counted, counted.sets)) continue;
        add_cpus(&counted,
                 read_file(text, 0, "%s/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", root, cpu));
        cores++;
    }
    return cores;
}

typedef struct {
    index_t quota; /* in CPUs, rounded up */
    cpu_mask cpus; /* of the nearest group that names any */
} container;

static void read_group(container *found, const char *root, const char *controllers, const char *group) {
    char text[TEXT_BYTES], *rest;
#define READ(name) read_file(text, 0, "%s/sys/fs/cgroup/%s%s/" name, root, controllers, group)
    long quota = strtol(READ("cpu.max"), &rest, 10), period = strtol(rest, nullptr, 10);
    if (*controllers)
        quota = strtol(READ("cpu.cfs_quota_us"), nullptr, 10), period = strtol(READ("cpu.cfs_period_us"), nullptr, 10);
    if (quota > 0 && period > 0) found->quota = min(found->quota, pieces(quota, period));
    if (CPU_COUNT_S(sizeof found->cpus, found->cpus.sets) > 0) return;
    add_cpus(&found->cpus, *controllers ? READ("cpuset.effective_cpus") : READ("cpuset.cpus.effective"));
#undef READ
}

/* Each line of /proc/self/cgroup is number:controllers:path, with no controllers in version 2. */
static container read_container(const char *root) {
    container found = {.quota = MOST_CPUS};
    char text[TEXT_BYTES];
    for (off_t next = 0; *read_file(text, next, "%s/proc/self/cgroup", root);) {
        char *line = text, *end_of_line = strchrnul(text, '\n');
        *end_of_line = '\0', next += end_of_line + 1 - text;
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (!line || (*controllers && !strstr(controllers, "cpu"))) continue;
        for (char *end = end_of_line; end; end = strrchr(line, '/')) {
            *end = '\0';
            read_group(&found, root, controllers, line);
            /* The folder's name need not follow the kernel's order. */
            if (strcmp(controllers, "cpuacct,cpu") == 0) read_group(&found, root, "cpu,cpuacct", line);
            if (strcmp(controllers, "cpu,cpuacct") == 0) read_group(&found, root, "cpuacct,cpu", line);
        }
    }
    if (CPU_COUNT_S(sizeof found.cpus, found.cpus.sets) == 0)
        add_cpus(&found.cpus, read_file(text, 0, "%s/sys/devices/system/cpu/online", root));
    return found;
}

/* Slurm lists the tasks of each node, as in 4(x2),3. */
static int slurm_ranks_here(void) {
    char *at = getenv("SLURM_STEP_TASKS_PER_NODE");
    for (long node = attune_count_in_environment("SLURM_NODEID"); at; at = strchr(at, ','), at += !!at) {
        const long tasks = strtol(at, &at, 10);
        node -= strncmp(at, "(x", 2) == 0 ? strtol(at + 2, &at, 10) : 1;
        if (node < 0) return (int)min(MOST_CPUS, tasks);
    }
    return 0;
}

rank_layout attune_rank_layout(void) {
    const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE",
                                 "PALS_LOCAL_SIZE"};
    int ranks = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names && !ranks; i++) ranks = attune_count_in_environment(names[i]);
    return (rank_layout){(int)max(1, ranks ? ranks : slurm_ranks_here()),
                         attune_count_in_environment("SLURM_CPUS_ON_NODE")};
}

int attune_room_for_threads(const char *root, const cpu_mask *allowed, rank_layout job) {
    const container limits = read_container(root);
    const int ranks = job.ranks;
    index_t room = min(physical_cores(root, allowed), limits.quota / ranks);
    if (ranks > 1) {
        /* A rank that is bound to its own cores loses nothing by this, since they are at most its share. */
        const int node = physical_cores(root, &limits.cpus);
        if (node) room = min(room, node / ranks);
        if (job.granted) room = min(room, job.granted / ranks);
    }
    return (int)max(1, room);
}
