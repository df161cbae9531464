#include "json.h"

#include <math.h>

static void new_line(json *out) { fprintf(out->file, "\n%*s", 2 * out->depth, ""); }

static void begin_value(json *out, const char *key) {
    if (out->started) fputs(out->row_depth ? ", " : ",", out->file);
    if (out->depth && !out->row_depth) new_line(out);
    if (key) fprintf(out->file, "\"%s\": ", key);
    out->started = true;
}

static void open_value(json *out, const char *key, const char *brackets) {
    begin_value(out, key);
    fputc(brackets[0], out->file);
    out->closers[out->depth++] = brackets[1];
    out->started = false;
}

void json_object(json *out, const char *key) { open_value(out, key, "{}"); }
void json_list(json *out, const char *key) { open_value(out, key, "[]"); }

void json_row(json *out, const char *key) {
    json_object(out, key);
    if (!out->row_depth) out->row_depth = out->depth;
}

void json_end(json *out) {
    out->depth--;
    if (out->started && !out->row_depth) new_line(out);
    if (out->depth < out->row_depth) out->row_depth = 0;
    fputc(out->closers[out->depth], out->file);
    if (!out->depth) fputc('\n', out->file);
    out->started = true;
}

void json_text(json *out, const char *key, const char *text) {
    begin_value(out, key);
    fputc('"', out->file);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ') fprintf(out->file, "\\u%04x", *c);
        else fprintf(out->file, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    }
    fputc('"', out->file);
}

void json_integer(json *out, const char *key, long long value) {
    begin_value(out, key);
    fprintf(out->file, "%lld", value);
}

void json_number(json *out, const char *key, double value) {
    begin_value(out, key);
    if (isfinite(value)) fprintf(out->file, "%.6g", value);
    else fputs("null", out->file);
}

void json_boolean(json *out, const char *key, bool value) { json_verbatim(out, key, value ? "true" : "false"); }

void json_verbatim(json *out, const char *key, const char *written_json) {
    begin_value(out, key);
    for (const char *c = written_json; *c; c++) {
        if (*c != '\n') fputc(*c, out->file);
        else if (c[1]) new_line(out);
    }
}
