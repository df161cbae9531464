/* Linked with the library's objects, this gives the tuner a copy of the library whose settings it can change. */
#include "tuning.h"

EXPORTED tuning *const attune_tunings[] = {&attune_d_tuned, &attune_s_tuned, &attune_z_tuned, &attune_c_tuned};
