/* Each event counts its own number of millions, so a test can tell which value went where. */
#include "papi.h"

#include <stdlib.h>
#include <string.h>

static int events[8], count, running;

static int acts(const char *way) {
    const char *wanted = getenv("STAND_IN_PAPI");
    return wanted && strcmp(wanted, way) == 0;
}

int PAPI_library_init(int version) { return version; }

const PAPI_component_info_t *PAPI_get_component_info(int component) {
    static PAPI_component_info_t info = {0, "no \"PMU\" in this guest"};
    info.disabled = acts("disabled");
    return component == 0 ? &info : nullptr;
}

int PAPI_create_eventset(int *set) { return *set = 3, PAPI_OK; }

int PAPI_add_event(int set, int event) {
    if (set != 3 || (acts("partial") && event >= PAPI_L1_DCM && event != PAPI_L2_TCM)) return -1;
    return events[count++] = event, PAPI_OK;
}

int PAPI_start(int set) { return set != 3 || acts("forbidden") || running++ ? -1 : PAPI_OK; }

int PAPI_stop(int set, long long *values) {
    if (set != 3 || !running) return -1;
    for (int i = 0; i < count; i++) values[i] = 1000000LL * events[i];
    return running = 0, PAPI_OK;
}
