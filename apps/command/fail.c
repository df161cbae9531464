#include "fail.h"

#include <stdio.h>
#include <stdlib.h>

#include <stdarg.h>

void (*on_failure)(const char *message);

void fail(const char *format, ...) {
    static char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    for (char *c = message; *c; c++) /* text from a file must not drive the terminal */
        if ((unsigned char)*c < ' ' || *c == 0x7f) *c = ' ';
    if (on_failure) on_failure(message);
    fprintf(stderr, "attune: %s\n", message);
    exit(1);
}

void *zeroed(long long count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) fail("there is not enough memory for %lld values", count);
    return memory;
}
