/* The world of a single process. */
#include "fail.h"
#include "world.h"

int own_rank(void) { return 0; }
int rank_count(void) { return 1; }
void agree_to_go_on(void) {}

peers *open_peers(schedule wanted, int64_t rows) {
    static peers alone = {.ranks = 1, .tasks = 1};
    if (wanted != NO_SCHEDULE) fail("--schedule is for attune-mpi");
    return (void)rows, &alone;
}

void collect_labels(int32_t *labels, int64_t rows) { (void)labels, (void)rows; }

void join_prefix_products(attune_type type, int order, int64_t count, int64_t first, int64_t end, void *products) {
    (void)type, (void)order, (void)count, (void)first, (void)end, (void)products;
}
