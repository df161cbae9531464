#pragma once
#include <stdarg.h>

/* The caller frees what these return. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *formatted(const char *format, ...);
__attribute__((returns_nonnull)) char *formatted_list(const char *format, va_list values);
char *read_text(const char *path); /* NULL if the file is missing or empty */
