/* The state that libblas, liblapack and libattune have in common. Each holds its own copy of the runtime, so that it
 * works beside another vendor's library; together they use the state in libblas. */
#pragma once
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>

#include "float_mode.h"
#include "workers.h"

typedef enum : unsigned { ASLEEP, IDLE, OFFERED, WORKING } worker_state;

/* An offer of work fits one cache line, and has the next to itself, which processors fetch with it. */
typedef struct {
    alignas(2 * CACHE_LINE) _Atomic worker_state state;
    int member, raised_flags;
    team_work *work;
    void *context;
    float_mode mode;
    pthread_t thread;
    jmp_buf *escape;
} mailbox;

typedef struct {
    atomic_int chosen_threads;
    int (*_Atomic followed)(void); /* the thread count of an OpenBLAS that we stand in for */
    atomic_bool abandoned;         /* the caller has jumped out of the call that the workers are in */
    atomic_int started;
    _Atomic double rests_until[MOST_THREADS];
    alignas(CACHE_LINE) _Atomic(void *) holder; /* of the workers */
    mailbox workers[MOST_THREADS];
} shared_state;

/* Rename this when the structure changes. */
[[gnu::weak]] EXPORTED extern shared_state attune_shared_state_2;

INTERNAL shared_state *attune_shared(void);
