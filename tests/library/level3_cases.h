/* Each of these makes one call with random flags, factors and storage, and checks it against the oracle. */
#pragma once
#include "calling.h"

typedef void level3_case(int m, int n, int k);
level3_case gemm_case, syrk_case, trsm_case;
