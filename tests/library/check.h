/* A test program runs the test that its argument names, or lists them all when it has none. */
#pragma once
#include <stdint.h>

#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    [[gnu::constructor]] static void add_##name(void) { add_test(#name, name); }                                       \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail_test("%s:%d: %s", __FILE__, __LINE__, #condition))

void add_test(const char *name, void (*run)(void));

/* Says what is being tried, for the message if a check fails or the program crashes. */
[[gnu::format(printf, 1, 2)]] void trying(const char *format, ...);
[[gnu::format(printf, 1, 2), noreturn]] void fail_test(const char *format, ...);

/* Seeded, and the same in every run. */
void use_seed(uint64_t seed);
int between(int least, int most);
double uniform(void); /* in [-1, 1) */
char one_of(const char *letters);

/* Fewer under an emulator or sanitizer, where ATTUNE_TEST_SLOW is set. */
int repeats(int usual);
bool left_out(void); /* there, true for three sizes in four */
