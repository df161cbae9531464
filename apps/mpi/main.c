/* attune-mpi: starts MPI, and makes every failure end all ranks with one message. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../command/commands.h"
#include "../command/fail.h"
#include "../command/world.h"

int own_rank(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int rank_count(void) {
    int count = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

/* Ranks meet here after reading and at the end. One that fails comes at once, and the others at their next meeting. */
static void meet(const char *failure) {
    int speaker = failure ? own_rank() : rank_count();
    MPI_Allreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (speaker == rank_count()) return;
    if (speaker == own_rank()) fprintf(stderr, "attune: %s\n", failure);
    exit(1);
}

void agree_to_go_on(void) { meet(nullptr); }

static void finalize(void) { MPI_Finalize(); }

int main(int argc, char **argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    atexit(finalize);
    on_failure = meet;
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "kmeans") == 0) kmeans_command(argc - 1, argv + 1);
    else if (strcmp(name, "predict") == 0) predict_command(argc - 1, argv + 1);
    else if (strcmp(name, "scan") == 0) scan_command(argc - 1, argv + 1);
    else fail("usage: mpirun -n P attune-mpi kmeans|predict|scan ..., with the arguments of attune");
    meet(nullptr);
    return 0;
}
