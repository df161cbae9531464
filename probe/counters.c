#include "counters.h"

static const char *const names[COUNTERS] = {"cycles", "instructions", "l1_misses", "l2_misses", "l3_misses"};
static const counts none = {{-1, -1, -1, -1, -1}};

#ifdef HAVE_PAPI
#include <papi.h>

static int event_set = PAPI_NULL;
static bool offered[COUNTERS], counting;

const char *open_counters(void) {
    static char reason[1200];
    /* Processors offer different presets: for each counter, take the first that exists. */
    const int presets[COUNTERS][2] = {{PAPI_TOT_CYC, PAPI_REF_CYC},
                                      {PAPI_TOT_INS, PAPI_TOT_IIS},
                                      {PAPI_L1_DCM, PAPI_L1_TCM},
                                      {PAPI_L2_DCM, PAPI_L2_TCM},
                                      {PAPI_L3_TCM, PAPI_L3_DCM}};
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) return "PAPI did not start";
    /* PAPI starts even when the component that counts is disabled. */
    const PAPI_component_info_t *component = PAPI_get_component_info(0);
    if (!component || component->disabled) {
        snprintf(reason, sizeof reason, "PAPI has no counters here: %s",
                 component ? component->disabled_reason : "no component");
        return reason;
    }
    if (PAPI_create_eventset(&event_set) != PAPI_OK) return "PAPI could not make an event set";
    bool any = false;
    for (int c = 0; c < COUNTERS; c++) {
        offered[c] =
            PAPI_add_event(event_set, presets[c][0]) == PAPI_OK || PAPI_add_event(event_set, presets[c][1]) == PAPI_OK;
        any |= offered[c];
    }
    if (!any) return "PAPI offers none of the cycle, instruction and cache events on this processor";
    start_counters();
    if (!counting) return "PAPI lists counters but may not start them; see /proc/sys/kernel/perf_event_paranoid";
    stop_counters(1);
    return nullptr;
}

void start_counters(void) { counting = event_set != PAPI_NULL && PAPI_start(event_set) == PAPI_OK; }

counts stop_counters(double operations) {
    long long values[COUNTERS];
    counts seen = none;
    if (!counting || PAPI_stop(event_set, values) != PAPI_OK) return seen;
    for (int c = 0, added = 0; c < COUNTERS; c++)
        if (offered[c]) seen.each[c] = (double)values[added++] / operations;
    return seen;
}
#else
const char *open_counters(void) { return "PAPI was not found by configure"; }
void start_counters(void) {}
counts stop_counters(double operations) { return (void)operations, none; }
#endif

void write_counts(json *out, const char *key, counts seen) {
    json_row(out, key);
    for (int c = 0; c < COUNTERS; c++)
        if (seen.each[c] >= 0) json_number(out, names[c], seen.each[c]);
    json_end(out);
}
