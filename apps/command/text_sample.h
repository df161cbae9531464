/* What the first rows of a text table show about its data. */
#pragma once
#include "rows.h"

/* Whole numbers that a program may have written as a header. */
typedef enum { NO_PATTERN, COUNTS_FROM_ZERO, EVENLY_SPACED, YEARS, PATTERNS } number_pattern;

typedef struct {
    int64_t first_valued; /* column */
    bool *valued;         /* most of the column's cells are values */
    bool *empty;
    int rows, with_pattern[PATTERNS];
    bool fractions;
    double largest;          /* in size, after the first row */
    bool first_quoted_alone; /* the first cell of each row is in quotes, and the last is not */
    bool first_tells_rows;   /* the first cells are distinct, and none is a fraction */
} text_sample;

char find_separator(row_reader r);
int64_t usual_width(row_reader r); /* 0 if there are no rows */
text_sample sample_columns(row_reader r);
number_pattern pattern_of(const row_reader *r, const text_sample *s);
