#pragma once
#include <stdarg.h>

/* The caller frees what these return. */
[[gnu::format(printf, 1, 2), gnu::returns_nonnull]] char *formatted(const char *format, ...);
[[gnu::returns_nonnull]] char *formatted_list(const char *format, va_list values);
char *read_text(const char *path); /* nullptr if the file is missing or empty */
