#include "journal.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "process.h"

#define PATH "build/tune/journal"

/* The file is the fingerprint, then the raw state. The fingerprint covers the sources, and so the state's layout. */
static char heading[1024];

bool open_journal(const char *fingerprint, void *state, size_t bytes) {
    const int folder = open("build/tune", O_RDONLY | O_CLOEXEC);
    if (folder < 0) err(1, "cannot open build/tune");
    if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        errx(1, "another tune is running in this folder");
    snprintf(heading, sizeof heading, "%s", fingerprint);
    char found[sizeof heading];
    struct stat about;
    FILE *file = fopen(PATH, "re");
    const bool resumed = file && fstat(fileno(file), &about) == 0 && (size_t)about.st_size == sizeof found + bytes &&
                         fread(found, sizeof found, 1, file) == 1 && memcmp(found, heading, sizeof found) == 0 &&
                         fread(state, bytes, 1, file) == 1;
    if (file) fclose(file);
    if (!resumed) run_shell(0, "rm -rf " PATH " build/tune/tiles build/tune/probe.json build/tune/model-?");
    return resumed;
}

void write_journal(const void *state, size_t bytes) {
    FILE *file = fopen(PATH ".part", "we");
    if (!file || fwrite(heading, sizeof heading, 1, file) != 1 || fwrite(state, bytes, 1, file) != 1 ||
        fclose(file) != 0 || rename(PATH ".part", PATH) != 0)
        err(1, "cannot write " PATH);
}
