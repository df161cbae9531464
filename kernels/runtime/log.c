#include "log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "clock.h"

atomic_bool attune_watching;
static bool verbose;
static atomic_bool called;
static char *notes_path;
static profile_table *profile;

/* `attune run` makes the file, and reads L for loaded and C for called. */
static bool tell_launcher(const char *letter) {
    const int file = notes_path ? open(notes_path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    if (file < 0) return false;
    const bool told = write(file, letter, 1) == 1;
    close(file);
    return told;
}

static profile_table *map_profile(const char *path) {
    const int file = path ? open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    if (file < 0) return nullptr;
    const bool whole = lseek(file, 0, SEEK_END) == sizeof *profile;
    void *table = whole ? mmap(nullptr, sizeof *profile, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return table == MAP_FAILED ? nullptr : table;
}

[[gnu::constructor]] static void start_watching(void) {
    const char *wanted = getenv("ATTUNE_VERBOSE");
    verbose = wanted && *wanted && strcmp(wanted, "0") != 0;
    const char *notes = secure_getenv("ATTUNE_RUN_NOTES");
    notes_path = notes ? strdup(notes) : nullptr;
    profile = map_profile(secure_getenv("ATTUNE_RUN_PROFILE"));
    attune_watching = tell_launcher("L") || verbose || profile;
}

INLINE profile_entry *find_entry(profile_entry *entries, uint64_t size, uint64_t probes, uint64_t key) {
    key |= 1;
    for (uint64_t probe = 0; probe < probes; probe++) {
        profile_entry *entry = &entries[((key >> 40) + probe) % size];
        uint64_t held = atomic_load_explicit(&entry->key, memory_order_relaxed);
        if (held == key || (held == 0 && (atomic_compare_exchange_strong(&entry->key, &held, key) || held == key)))
            return entry;
    }
    return nullptr;
}

watched_call attune_call_begins(uint64_t routine, uint64_t shape) {
    if (!called && !atomic_exchange(&called, true)) {
        tell_launcher("C");
        attune_watching = verbose || profile;
    }
    if (!profile) return (watched_call){nullptr, verbose ? now() : 0};
    profile_entry *entry = find_entry(profile->entries, PROFILED_SHAPES, 8, shape);
    if (!entry) entry = find_entry(profile->entries + PROFILED_SHAPES, PROFILED_ROUTINES, PROFILED_ROUTINES, routine);
    const int64_t before = entry ? atomic_fetch_add_explicit(&entry->count, 1, memory_order_relaxed) : 1;
    const bool timed = entry && (before < EARLY_CALLS || before % CALLS_TO_A_SAMPLE == 0 || entry->is_long);
    return (watched_call){entry, timed || verbose ? now() : 0};
}

static void note_time(profile_entry *entry, int64_t nanoseconds) {
    const bool early = entry->count <= EARLY_CALLS;
    atomic_fetch_add(early ? &entry->early_nanoseconds : &entry->sampled_nanoseconds, nanoseconds);
    entry->samples += !early;
    entry->is_long = nanoseconds > LONG_NANOSECONDS;
}

void attune_call_ends(watched_call watched, const char *format, ...) {
    const long nanoseconds = (long)(1e9 * (now() - watched.began));
    profile_entry *entry = watched.entry;
    const bool names = entry && !entry->named && !atomic_exchange(&entry->named, true);
    if (entry) note_time(entry, nanoseconds);
    if (!verbose && !names) return;
    char call[sizeof entry->text];
    va_list values;
    va_start(values, format);
    vsnprintf(call, sizeof call, format, values);
    va_end(values);
    if (names)
        memcpy(entry->text, call, entry < profile->entries + PROFILED_SHAPES ? strlen(call) : strcspn(call, " "));
    /* Not %f, whose decimal mark follows the program's locale. */
    if (verbose) fprintf(stderr, "attune: %s %ld.%03ld us\n", call, nanoseconds / 1000, nanoseconds % 1000);
}
