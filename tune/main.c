/* The tuner: probes, searches, confirms, measures and writes a record. `make tune` runs it and installs the result.
 * usage: tuner BUDGET_SECONDS SECONDS_SPENT FINGERPRINT RECORD */
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "../probe/topology.h"
#include "clock.h"
#include "journal.h"
#include "progress.h"
#include "record.h"

#define INSTALL_SECONDS 4 /* kept back for building the winners and the report */
#define PROBE_SECONDS 4
#define MEASURE_SHARE 0.2

int main(int argc, char **argv) {
    if (argc != 5) errx(2, "run this through make tune");
    static tune_run run;
    run.budget_seconds = strtod(argv[1], nullptr);
    const double spent = strtod(argv[2], nullptr), usable = run.budget_seconds - spent - INSTALL_SECONDS - PROBE_SECONDS;
    start_clock(run.budget_seconds - INSTALL_SECONDS, spent);
    const int resumed = open_journal(argv[3]);
    run.outcome = start_search();
    run.searched = usable > 1;

    if (run.searched) {
        if (resumed) show_heading("resuming after %d finished trials", resumed);
        show_heading("probing caches, memory and arithmetic");
        if (run_shell(0, "$MAKE -s build/tune/probe.json") != FINISHED) errx(1, "the probe failed");
        bind_to_fastest_cores();
        run_search(&run.outcome, usable);
        confirm_winners(&run.outcome, usable);
        show_heading("measuring the result");
        measure_library(&run.speeds, &run.outcome, fmin(MEASURE_SHARE * usable, fmax(2, final_deadline() - now())));
    }
    write_record(argv[4], &run);
    return 0;
}
