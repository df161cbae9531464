/* The tuner: probes, searches, measures and writes a record. `make tune` runs it and installs the result.
 * usage: tuner BUDGET_SECONDS SECONDS_SPENT FINGERPRINT RECORD */
#include <err.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>

#include "../probe/topology.h"
#include "clock.h"
#include "journal.h"
#include "progress.h"
#include "record.h"

constexpr double INSTALL_SECONDS = 8; /* kept back for building the winners and the report */
constexpr double PROBE_SECONDS = 4;
constexpr double MEASURE_SHARE = 0.11;

int main(int argc, char **argv) {
    if (argc != 5) errx(2, "run this through make tune");
    /* Operands come and go by the thousand, and fresh pages would cost more than the calls. */
    mallopt(M_MMAP_MAX, 0), mallopt(M_TRIM_THRESHOLD, 1 << 30);
    static tune_run run;
    run.budget_seconds = strtod(argv[1], nullptr);
    const double spent = strtod(argv[2], nullptr),
                 usable = run.budget_seconds - spent - INSTALL_SECONDS - PROBE_SECONDS;
    start_clock(run.budget_seconds - INSTALL_SECONDS, spent);
    run.searched = usable > 1;
    const bool resumed = open_journal(argv[3], &run.outcome, sizeof run.outcome);
    if (!resumed) start_search(&run.outcome);
    run.searched |= resumed;

    if (run.searched) {
        if (resumed) show_heading("resuming after %d finished steps", run.outcome.steps_done);
        show_heading("probing caches, memory and arithmetic");
        if (run_shell(0, "$MAKE -s build/tune/probe.json") != FINISHED) errx(1, "the probe failed");
        bind_to_fastest_cores();
        run_search(&run.outcome, (1 - MEASURE_SHARE) * (final_deadline() - now()));
        show_heading("measuring the result");
        measure_library(&run.speeds, &run.outcome,
                        fmax(2, fmin(1.5 * MEASURE_SHARE * usable, final_deadline() - now())));
    }
    write_record(argv[4], &run);
    return 0;
}
