/* Splits delimited text into rows of cells. */
#pragma once
#include "cells.h"

constexpr int MOST_COLUMNS_READ = 100'000;
constexpr int MOST_CELLS = MOST_COLUMNS_READ + 1; /* with a row's name */

typedef enum { FILLED, EMPTY_RECORD, COMMENT } row_kind;

typedef struct {
    const char *at, *end;
    char separator;          /* a space stands for any run of blanks */
    int64_t width;           /* cells in a row of data, once that is known */
    int64_t line, next_line; /* of the row just read, and of `at` */
    row_kind kind;
    cell *cells;   /* room for MOST_CELLS. A comment's follow its # */
    int64_t count; /* may exceed that */
    const char *start;
} row_reader;

/* Skips blank lines. False at the end. */
bool next_row(row_reader *reader);

int64_t count_cells(const row_reader *r, bool test(cell));
