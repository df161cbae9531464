/* k-means across ranks. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#include "../command/world.h"

constexpr int TASKS_FOR_A_RANK = 8;
constexpr int LEAST_ROWS_IN_A_TASK = 192;
constexpr int PIECE = 1 << 20;

static int piece_at(int64_t done, int64_t count) { return (int)(count - done < PIECE ? count - done : PIECE); }

static void combine(double *values, int64_t count, MPI_Op how) {
    for (int64_t done = 0; done < count; done += PIECE)
        MPI_Allreduce(MPI_IN_PLACE, values + done, piece_at(done, count), MPI_DOUBLE, how, MPI_COMM_WORLD);
}

static void add(double *values, int64_t count) { combine(values, count, MPI_SUM); }
static void take_largest(double *values, int64_t count) { combine(values, count, MPI_MAX); }

/* Rank 0 keeps, for each task, the last pass in which it was claimed. */
static MPI_Win claims = MPI_WIN_NULL;

static bool claim(peers *self, int64_t task, int64_t pass) {
    (void)self;
    int64_t last = 0;
    MPI_Fetch_and_op(&pass, &last, MPI_INT64_T, 0, task, MPI_MAX, claims);
    MPI_Win_flush(0, claims);
    return last < pass;
}

/* MPI_Finalize deletes the attribute first, which is the last moment at which the window can be freed. */
static int close_claims(MPI_Comm self, int key, void *value, void *state) {
    (void)self, (void)key, (void)value, (void)state;
    MPI_Win_unlock_all(claims);
    return MPI_Win_free(&claims);
}

/* False where MPI has no one-sided communication, as over plain TCP. */
static bool open_claims(int64_t tasks) {
    int64_t *passes = nullptr;
    const MPI_Aint bytes = own_rank() == 0 ? tasks * (MPI_Aint)sizeof *passes : 0;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int opened =
        MPI_Win_allocate(bytes, sizeof *passes, MPI_INFO_NULL, MPI_COMM_WORLD, &passes, &claims) == MPI_SUCCESS;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Allreduce(MPI_IN_PLACE, &opened, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (!opened) {
        if (own_rank() == 0)
            fputs("attune: this MPI has no one-sided communication here, so the schedule is push\n", stderr);
        return false;
    }
    MPI_Win_lock_all(0, claims);
    if (bytes) memset(passes, 0, bytes);
    MPI_Win_sync(claims), MPI_Barrier(MPI_COMM_WORLD);
    int key = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close_claims, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
    return true;
}

peers *open_peers(schedule wanted, int64_t rows) {
    static peers group = {.add = add, .take_largest = take_largest};
    group.rank = own_rank(), group.tasks = group.ranks = rank_count();
    if (wanted == PUSH || wanted == PULL) group.tasks *= TASKS_FOR_A_RANK;
    while (group.tasks > group.ranks && rows / group.tasks < LEAST_ROWS_IN_A_TASK) group.tasks -= group.ranks;
    while (rows / group.tasks > 1 << 29) group.tasks += group.ranks;
    if (wanted == PULL && group.ranks > 1 && open_claims(group.tasks)) group.claim = claim;
    return &group;
}

void collect_labels(int32_t *labels, int64_t rows) {
    for (int64_t done = 0; done < rows; done += PIECE)
        MPI_Reduce(own_rank() == 0 ? MPI_IN_PLACE : labels + done, labels + done, piece_at(done, rows), MPI_INT32_T,
                   MPI_SUM, 0, MPI_COMM_WORLD);
}
