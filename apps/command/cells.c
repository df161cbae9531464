#include "cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool is_missing(cell c) {
    static const char *const spellings[] = {"",  "na", "nan", "n/a", "#n/a", "null",     "none",
                                            "?", "-",  ".",   "inf", "-inf", "infinity", "-infinity"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if ((size_t)c.length == strlen(spellings[i]) && strncasecmp(c.text, spellings[i], c.length) == 0) return true;
    return c.length > 3 && *c.text == '#' && isupper((unsigned char)c.text[1]) && strchr("!?", c.text[c.length - 1]);
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

cell_kind read_cell(cell c, char decimal, double *value, int *marks) {
    constexpr int LONGEST = 400;
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    char plain[LONGEST + 2];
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
        /* Fortran may write D for E, and writes neither before an exponent of three digits. */
        const bool lettered = at < end && *at && strchr("eEdD", *at);
        const bool bare = end - at == 4 && before >= 0 && (*at == '-' || *at == '+') && at[1] >= '1' && at[1] <= '3';
        if (at < end && !lettered && !bare) return TEXT;
        if (lettered && tolower(*at) == 'd' && before < 0) return TEXT;
        if (at < end) plain[length++] = 'e', *marks |= NOT_INTEGER;
        at += lettered;
        memcpy(plain + length, at, end - at), length += (int)(end - at), plain[length] = '\0';
        char *stop = nullptr;
        *value = strtod(plain, &stop);
        if (stop != plain + length) return TEXT;
    }
    if (negative) *value = -*value;
    return NUMBER;
}

bool is_number(cell c) {
    double value;
    int marks;
    return read_cell(c, '.', &value, &marks) == NUMBER || read_cell(c, ',', &value, &marks) == NUMBER;
}

/* In UTF-8, signs for money, punctuation and mathematics start with one of two bytes. */
static bool is_letter(unsigned char c) { return isalpha(c) || (c > 0xc2 && c != 0xe2); }

bool is_value(cell c) {
    for (int64_t i = 0; i < c.length && !is_letter(c.text[i]); i++)
        if (is_digit(c.text[i])) return !is_missing(c);
    return false;
}

bool is_word(cell c) {
    bool letter = false, digit = false;
    for (int64_t i = 0; i < c.length; i++) letter |= is_letter(c.text[i]), digit |= is_digit(c.text[i]);
    return (letter || !digit) && !is_missing(c) && !is_number(c);
}
