/* Ends the command with one message. Under MPI, every rank ends and one of them prints. */
#pragma once
#include <stddef.h>

__attribute__((format(printf, 1, 2), noreturn)) void fail(const char *format, ...);
__attribute__((returns_nonnull)) void *zeroed(long long count, size_t size);

/* What `fail` does with the finished message; it must not return. NULL prints it and exits with 1. */
extern void (*on_failure)(const char *message);
