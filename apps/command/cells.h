/* Splits delimited text into rows and cells, and reads numbers as people write them. */
#pragma once
#include <stdint.h>

constexpr int MOST_CELLS = 100001;

typedef struct {
    const char *text; /* without quotes or surrounding spaces */
    int64_t length;
    bool quoted;
} cell;

typedef struct {
    const char *at, *end;
    char separator;          /* a space stands for any run of blanks */
    int64_t line, next_line; /* of the row just read, and of `at` */
    cell *cells;             /* room for MOST_CELLS */
    int64_t count;           /* may exceed that */
} row_reader;

/* Skips rows with nothing in them. False at the end. */
bool next_row(row_reader *reader);

typedef enum { NUMBER, MISSING, TEXT } cell_kind;

/* What a number's marks show about the file's conventions. */
enum { HAS_POINT = 1, HAS_COMMA = 2, COULD_BE_THOUSANDS = 4, NOT_INTEGER = 8 };

/* `decimal` is the decimal mark, which makes the other one a thousands mark; or 0 to accept either, alone. */
cell_kind read_cell(cell c, char decimal, double *value, int *marks);
