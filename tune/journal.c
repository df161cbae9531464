#include "journal.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PATH "build/tune/journal"

/* The file is the fingerprint, then raw trials. The fingerprint covers the sources, and so their layout. */
typedef struct {
    char fingerprint[1024];
} heading;

static int file = -1, count;
static trial *earlier;

static void append(const void *data, size_t bytes) {
    for (ssize_t written = 0; bytes > 0; data = (const char *)data + written, bytes -= written)
        if ((written = write(file, data, bytes)) < 0) err(1, "cannot write " PATH);
}

static void forget_run(void) { run_shell(0, "rm -rf build/tune/tiles build/tune/probe.json build/tune/model-?"); }

int open_journal(const char *fingerprint) {
    file = open(PATH, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) err(1, "cannot open " PATH);
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) errx(1, "another tune is running in this folder");
    heading wanted = {0}, found = {0};
    snprintf(wanted.fingerprint, sizeof wanted.fingerprint, "%s", fingerprint);
    const bool resumed = read(file, &found, sizeof found) == sizeof found && memcmp(&found, &wanted, sizeof found) == 0;
    for (trial next; resumed && read(file, &next, sizeof next) == sizeof next; earlier[count++] = next)
        if (!(earlier = reallocarray(earlier, count + 1, sizeof next))) err(1, "out of memory");
    /* This also drops a trial that was cut short. */
    if (ftruncate(file, resumed ? (off_t)(sizeof found + count * sizeof *earlier) : 0) != 0)
        err(1, "cannot write " PATH);
    if (resumed) return count;
    forget_run();
    append(&wanted, sizeof wanted);
    return 0;
}

const trial *recall_trial(const question *asked) {
    for (int i = 0; i < count; i++) {
        const question *q = &earlier[i].asked;
        if (q->stage == asked->stage && q->pass == asked->pass && q->precision == asked->precision &&
            q->kind == asked->kind && same_variant(&q->incumbent, &asked->incumbent) &&
            same_variant(&q->candidate, &asked->candidate))
            return &earlier[i];
    }
    return nullptr;
}

/* A failure to compile may have been a full disk or an interrupt, so it is tried again. */
void journal_trial(const trial *finished) {
    if (finished->found != NOT_COMPILED) append(finished, sizeof *finished);
}
