/* Ends the command with one message. Under MPI, every rank ends and one of them prints. */
#pragma once
#include <stddef.h>

[[gnu::format(printf, 1, 2), noreturn]] void fail(const char *format, ...);
[[gnu::returns_nonnull]] void *zeroed(long long count, size_t size);

/* What `fail` does with the finished message; it must not return. nullptr prints it and exits with 1. */
extern void (*on_failure)(const char *message);
