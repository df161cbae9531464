#pragma once
#include "table.h"

/* An SVG of a sample of the points: on their two columns, or on their two main axes if there are more. */
void write_plot(const char *path, table *data, int k, const double *centres, const int32_t *labels);
