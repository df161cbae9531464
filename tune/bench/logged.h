/* Calls as text: on the command line, in a log from ATTUNE_VERBOSE, and in a profile. */
#pragma once
#include "../call.h"

constexpr int LONGEST_CALL_TEXT = 160;

typedef struct {
    call shape;
    long count;
    double logged_seconds;
    char text[LONGEST_CALL_TEXT]; /* as it was given */
} logged_call;

/* Takes "dgemm transa=T m=100 n=20 k=300", with whatever else a log line has. Flags that are left out are N or L, and
 * sizes are n. False if it is not a call that the harness can time. */
bool parse_call(const char *text, logged_call *parsed);
void spell_call(const call *shape, char text[LONGEST_CALL_TEXT]);

typedef struct {
    logged_call *calls; /* distinct, and those that took longest in all first */
    int count, room;
    long left_out;                       /* calls that the harness cannot time */
    double library_seconds, run_seconds; /* the second is known only from a profile */
} call_list;

call_list read_calls(const char *path, bool is_profile);
