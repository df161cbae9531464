/* Works out how a text table is laid out, from its first rows. */
#pragma once
#include "cells.h"
#include "table.h"

typedef struct {
    row_reader data; /* about to read the first row of numbers */
    int64_t count;   /* cells in a row */
    char **names;    /* or nullptr */
    bool *skipped;   /* row names, and columns with nothing in them */
    bool *empty;
    bool lone_name; /* the line above the data has a single cell */
} text_layout;

text_layout find_layout(input_file in, const table_options *options);
