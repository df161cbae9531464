/* Writes centres and labels, as .npy or text by the path's extension. */
#include <string.h>

#include "cells.h"
#include "table.h"

/* A header that held a number or nothing could be mistaken when it is read back. */
static bool names_are_words(char *const *names) {
    double value;
    int marks;
    for (char *const *name = names; name && *name; name++)
        if (read_cell((cell){*name, (int64_t)strlen(*name), false}, 0, &value, &marks) != TEXT) return false;
    return names;
}

/* The apostrophe keeps a spreadsheet from running the name as a formula. */
static void write_name(FILE *out, const char *name) {
    fputs(strchr("=+-@", *name) ? "\"'" : "\"", out);
    for (; *name; name++) fprintf(out, *name == '"' ? "\"%c" : "%c", (unsigned char)*name < ' ' ? ' ' : *name);
    fputc('"', out);
}

void write_centres(const char *path, const table *data, int k, const double *centres) {
    output_file out = begin_output(path);
    const int64_t d = data->points.columns;
    if (has_extension(path, ".npy")) {
        write_npy(out.stream, "f8", 2, (int64_t[]){k, d}, centres);
    } else {
        const char separator = has_extension(path, ".tsv") ? '\t' : ',';
        const bool named = names_are_words(data->names);
        for (int64_t j = 0; j < d; j++) {
            if (named) write_name(out.stream, data->names[j]);
            else fprintf(out.stream, "column_%lld", (long long)data->source[j] + 1);
            fputc(j + 1 < d ? separator : '\n', out.stream);
        }
        for (int64_t i = 0; i < k * d; i++) fprintf(out.stream, "%.17g%c", centres[i], (i + 1) % d ? separator : '\n');
    }
    finish_output(&out);
}

void write_labels(const char *path, int64_t rows, const int32_t *labels) {
    output_file out = begin_output(path);
    if (has_extension(path, ".npy")) write_npy(out.stream, "i4", 1, &rows, labels);
    else
        for (int64_t i = 0; i < rows; i++) fprintf(out.stream, "%d\n", labels[i]);
    finish_output(&out);
}
