/* A stand-in for the part of PAPI that the probe uses. STAND_IN_PAPI picks how it behaves. */
#pragma once

enum { PAPI_VER_CURRENT = 7, PAPI_OK = 0, PAPI_NULL = -1 };
enum {
    PAPI_TOT_CYC = 1,
    PAPI_REF_CYC,
    PAPI_TOT_INS,
    PAPI_TOT_IIS,
    PAPI_L1_DCM,
    PAPI_L1_TCM,
    PAPI_L2_DCM,
    PAPI_L2_TCM,
    PAPI_L3_TCM,
    PAPI_L3_DCM
};

typedef struct {
    int disabled;
    char disabled_reason[128];
} PAPI_component_info_t;

int PAPI_library_init(int version);
const PAPI_component_info_t *PAPI_get_component_info(int component);
int PAPI_create_eventset(int *set);
int PAPI_add_event(int set, int event);
int PAPI_start(int set);
int PAPI_stop(int set, long long *values);
