/* Writes JSON for people to read: nested values are indented, and a row stays on one line. */
#pragma once
#include <stdio.h>

typedef struct {
    FILE *file;
    int depth, row_depth;
    bool started;
    char closers[16];
} json;

/* The key is nullptr inside a list and at the top. */
void json_object(json *out, const char *key);
void json_list(json *out, const char *key);
void json_row(json *out, const char *key); /* an object on one line */
void json_end(json *out);

void json_text(json *out, const char *key, const char *text);
void json_integer(json *out, const char *key, long long value);
void json_number(json *out, const char *key, double value);
void json_boolean(json *out, const char *key, bool value);
void json_verbatim(json *out, const char *key, const char *written_json);
