#include "check.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "random.h"

static struct {
    const char *name;
    void (*run)(void);
} tests[256];
static int test_count;
static char context[256];
static uint64_t seed;

void add_test(const char *name, void (*run)(void)) { tests[test_count].name = name, tests[test_count++].run = run; }

void trying(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(context, sizeof context, format, values);
    va_end(values);
}

void fail_test(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\n  while trying %s\n", context);
    _exit(1);
}

void use_seed(uint64_t wanted) { seed = wanted; }
int between(int least, int most) { return least + (int)(next_random(&seed) % (uint64_t)(most - least + 1)); }
double uniform(void) { return 2 * random_fraction(&seed) - 1; }
char one_of(const char *letters) { return letters[between(0, (int)strlen(letters) - 1)]; }
int repeats(int usual) { return getenv("ATTUNE_TEST_SLOW") ? 1 + usual / 12 : usual; }

bool left_out(void) { return getenv("ATTUNE_TEST_SLOW") && between(0, 3); }

static void crashed(int signal_number) {
    (void)signal_number;
    _exit(write(STDERR_FILENO, context, strlen(context)) < 0 ? 4 : 3);
}

int main(int argc, char **argv) {
    signal(SIGSEGV, crashed);
    for (int i = 0; i < test_count; i++) {
        if (argc < 2) puts(tests[i].name);
        else if (strcmp(argv[1], tests[i].name) == 0) return tests[i].run(), 0;
    }
    return argc >= 2;
}
