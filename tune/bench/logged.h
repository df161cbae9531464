/* Reads calls as ATTUNE_VERBOSE writes them. */
#pragma once
#include "../call.h"

typedef struct {
    call shape;
    long count;
    double logged_seconds;
} logged_call;

/* Takes "dgemm transa=T m=100 n=20 k=300", with whatever else a log line has. Flags that are left out are N or L, and
 * sizes are n. False if it is not a call that the harness can time. */
bool parse_call(const char *text, logged_call *parsed);

/* The distinct calls in a log, those that took longest in all first. Returns how many, and counts the lines left out.
 */
int read_log(const char *path, logged_call **calls, long *left_out);
