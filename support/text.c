#include "text.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

char *formatted_list(const char *format, va_list values) {
    char *text = nullptr;
    if (vasprintf(&text, format, values) < 0) err(1, "out of memory");
    return text;
}

char *formatted(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = formatted_list(format, values);
    va_end(values);
    return text;
}

char *read_text(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) return nullptr;
    char *text = nullptr;
    size_t room = 0;
    if (getdelim(&text, &room, '\0', file) < 0) free(text), text = nullptr;
    fclose(file);
    return text;
}
