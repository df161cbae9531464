#include "cells.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c, char separator) { return (c == ' ' || c == '\t') && (c != separator || c == ' '); }
static bool ends_line(char c) { return c == '\n' || c == '\r'; }
static bool separates(char c, char separator) { return c == separator || (separator == ' ' && c == '\t'); }

/* nullptr if the quote never closes. */
static const char *closing_quote(row_reader *r, const char *at) {
    for (int64_t lines = 0; at < r->end; lines += *at++ == '\n') {
        if (*at != '"') continue;
        if (at + 1 == r->end || at[1] != '"') return r->next_line += lines, at;
        at++;
    }
    return nullptr;
}

static cell next_cell(row_reader *r) {
    const char separator = r->separator, *at = r->at;
    while (at < r->end && is_blank(*at, separator)) at++;
    const char *start = at, *closed = at < r->end && *at == '"' ? closing_quote(r, at + 1) : nullptr;
    for (at = closed ? closed + 1 : at; at < r->end && !separates(*at, separator) && !ends_line(*at);) at++;
    const char *stop = r->at = at;
    while (stop > start && is_blank(stop[-1], separator)) stop--;
    const bool quoted = closed && stop == closed + 1;
    for (start += quoted, stop -= quoted; start < stop && *start == ' ';) start++;
    while (stop > start && stop[-1] == ' ') stop--;
    return (cell){start, stop - start, quoted};
}

bool next_row(row_reader *r) {
    for (bool filled = false; !filled;) {
        if (r->at == r->end) return false;
        r->line = r->next_line++, r->count = 0;
        for (bool more = true; more; r->count++) {
            const cell c = next_cell(r);
            if (r->count < MOST_CELLS) r->cells[r->count] = c;
            filled |= c.length > 0;
            while (r->separator == ' ' && r->at < r->end && is_blank(*r->at, ' ')) r->at++;
            more = r->at < r->end && !ends_line(*r->at);
            r->at += more && r->separator != ' ';
        }
        if (r->at < r->end && *r->at++ == '\r' && r->at < r->end && *r->at == '\n') r->at++;
    }
    return true;
}

static bool is_missing(cell c) {
    static const char *const spellings[] = {"",  "na", "nan", "n/a", "#n/a", "null",     "none",
                                            "?", "-",  ".",   "inf", "-inf", "infinity", "-infinity"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if ((size_t)c.length == strlen(spellings[i]) && strncasecmp(c.text, spellings[i], c.length) == 0) return true;
    return false;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

cell_kind read_cell(cell c, char decimal, double *value, int *marks) {
    constexpr int LONGEST = 400;
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    char plain[LONGEST + 1];
    const char *at = c.text, *end = at + c.length;
    if (c.length > LONGEST) return TEXT;
    const bool typeset_minus = c.length > 3 && memcmp(at, "\xe2\x88\x92", 3) == 0,
               negative = typeset_minus || (c.length && *at == '-');
    at += typeset_minus ? 3 : negative || (c.length && *at == '+');

    uint64_t whole = 0;
    int length = 0, digits = 0, before = -1;
    for (*marks = 0; at < end; at++) {
        if (is_digit(*at)) whole = whole * 10 + (*at - '0'), digits++, plain[length++] = *at;
        else if ((*at != '.' && *at != ',') || before >= 0) break;
        else if (!decimal || *at == decimal)
            before = digits, plain[length++] = '.', *marks = (*at == '.' ? HAS_POINT : HAS_COMMA) | NOT_INTEGER;
        else if (!digits || end - at < 4 || !is_digit(at[1]) || !is_digit(at[2]) || !is_digit(at[3]) ||
                 (end - at > 4 && is_digit(at[4])))
            break;
    }
    if (!digits) return is_missing(c) ? MISSING : TEXT;
    if (at == end && before >= 1 && before <= 3 && digits - before == 3 && plain[0] != '0')
        *marks |= COULD_BE_THOUSANDS;
    if (at == end && digits <= 15) { /* both numbers are exact, so their quotient is correctly rounded */
        *value = (double)whole / tens[before < 0 ? 0 : digits - before];
    } else {
        if (at < end && *at != 'e' && *at != 'E') return TEXT;
        memcpy(plain + length, at, end - at), length += (int)(end - at), plain[length] = '\0';
        char *stop = nullptr;
        *value = strtod(plain, &stop), *marks |= at < end ? NOT_INTEGER : 0;
        if (stop != plain + length) return TEXT;
    }
    if (negative) *value = -*value;
    return NUMBER;
}
