/* Each of these makes one call with random flags, factors and storage, and checks it against the oracle.
 * A routine ignores the sizes that it does not take. */
#pragma once
#include "oracle.h"

typedef void test_case(int m, int n, int k);
test_case elementwise_case, sum_case;
test_case gemv_case, symv_case, trmv_case, trsv_case, ger_case, syr_case;
test_case gemm_case, symm_case, syrk_case, trsm_case, trmm_case;
test_case potrf_case, getrf_case, solve_case, inverse_case;
