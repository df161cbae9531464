/* Whole files in, and whole files out. */
#pragma once
#include <stdio.h>

typedef struct {
    const char *name, *bytes;
    size_t size;
    bool mapped;
} input_file;

/* Maps the file, or reads it if it is a pipe or "-". */
input_file open_input(const char *path);

/* For a mapped file: all of it is about to be read, or none of it is needed any more. */
void load_at_once(input_file in);
void let_go(input_file in);

/* Writes under another name, which takes the path's place only when it is complete. "-" is standard output. */
typedef struct {
    FILE *stream;
    char *path, *unfinished;
} output_file;

output_file begin_output(const char *path);
void finish_output(output_file *out);

/* Fails now, before any work is done, if the path cannot be written or is one of the inputs. */
void check_output(const char *path, const char *const *inputs, int input_count);

bool has_extension(const char *path, const char *extension);
