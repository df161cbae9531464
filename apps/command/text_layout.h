/* Finds where a text table's data starts, and what its columns are called.
 *
 * A line that could be data is never left out. Where two readings are both plausible, the program stops, and names the
 * line and the option that settles it. */
#pragma once
#include "rows.h"
#include "table.h"

typedef struct {
    row_reader data; /* about to read the first row of data */
    char **names;    /* or null */
    bool *skipped;   /* row names, and columns with nothing in them */
    bool *empty;
    bool lone_name; /* the line above the data has a single cell */
} text_layout;

text_layout find_layout(input_file in, const table_options *options, text_report *report);

void note_line_left_out(text_report *report, int64_t line);
