/* What one cell of a text table holds: numbers as people and programs write them. */
#pragma once
#include <stdint.h>

typedef struct {
    const char *text; /* without quotes or surrounding spaces */
    int64_t length;
    bool quoted;
} cell;

typedef enum { NUMBER, MISSING, TEXT } cell_kind;

/* What a number's marks show about the file's conventions. */
enum : int { HAS_POINT = 1, HAS_COMMA = 2, COULD_BE_THOUSANDS = 4, NOT_INTEGER = 8 };

/* `decimal` is the decimal mark, which makes the other one a thousands mark; or 0 to accept either, alone. */
cell_kind read_cell(cell c, char decimal, double *value, int *marks);

bool is_number(cell c);  /* with either decimal mark */
bool is_value(cell c);   /* a digit comes before any letter, as in 2.64, $2.64 and <0.5 */
bool is_word(cell c);    /* text that could be a name: it has a letter, or no digit */
bool is_missing(cell c); /* empty, NA, NaN, a spreadsheet's error and their like */
