#include "log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"

atomic_bool attune_watching;
static bool verbose;
static atomic_bool called;
static char *notes_path;

/* `attune run` makes the file, and reads L for loaded and C for called. */
static bool tell_launcher(const char *letter) {
    const int file = notes_path ? open(notes_path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    if (file < 0) return false;
    const bool told = write(file, letter, 1) == 1;
    close(file);
    return told;
}

[[gnu::constructor]] static void start_watching(void) {
    const char *wanted = getenv("ATTUNE_VERBOSE");
    verbose = wanted && *wanted && strcmp(wanted, "0") != 0;
    const char *notes = secure_getenv("ATTUNE_RUN_NOTES");
    notes_path = notes ? strdup(notes) : nullptr;
    attune_watching = tell_launcher("L") || verbose;
}

double attune_call_begins(void) {
    if (!atomic_exchange(&called, true)) tell_launcher("C");
    if (!verbose) attune_watching = false;
    return now();
}

void attune_call_ends(double began, const char *format, ...) {
    if (!verbose) return;
    const long nanoseconds = (long)(1e9 * (now() - began));
    char call[256];
    va_list values;
    va_start(values, format);
    vsnprintf(call, sizeof call, format, values);
    va_end(values);
    /* Not %f, whose decimal mark follows the program's locale. */
    fprintf(stderr, "attune: %s %ld.%03ld us\n", call, nanoseconds / 1000, nanoseconds % 1000);
}
