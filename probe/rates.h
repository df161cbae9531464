/* One core's ceilings, measured with the library's own vectors. */
#pragma once
#include <stddef.h>

/* Complex arithmetic has the ceiling of its parts, so these exist in s and d alone. */
double attune_s_peak_gflops(void);
double attune_d_peak_gflops(void);

/* Reading `bytes` again and again, in GB/s. The size is a multiple of 512. */
double attune_d_read_rate(const void *data, size_t bytes);
