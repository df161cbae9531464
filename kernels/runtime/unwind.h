/* Clean-up that also runs when the program leaves a call by longjmp, as interpreters do on an interrupt. */
#pragma once
#include <pthread.h>

/* glibc's longjmp runs the handlers on this list whose frames it discards. No header declares the two functions. */
typedef struct _pthread_cleanup_buffer unwind_guard; /* must be on the stack */
void push_guard(unwind_guard *guard, void (*handler)(void *), void *argument) __asm__("_pthread_cleanup_push");
void pop_guard(unwind_guard *guard, int run_handler) __asm__("_pthread_cleanup_pop");
