#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fail.h"
#include "text.h"

input_file open_input(const char *path) {
    const bool standard = strcmp(path, "-") == 0;
    input_file in = {.name = standard ? "standard input" : path};
    const int file = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (file < 0 || fstat(file, &about) != 0) fail("cannot read %s: %s", in.name, strerror(errno));
    if (!standard && S_ISREG(about.st_mode) && about.st_size > 0) {
        in.size = about.st_size, in.mapped = true;
        in.bytes = mmap(nullptr, in.size, PROT_READ, MAP_PRIVATE, file, 0);
        if (in.bytes == MAP_FAILED) fail("cannot read %s: %s", in.name, strerror(errno));
    } else {
        FILE *gathered = open_memstream((char **)&in.bytes, &in.size);
        char piece[1 << 16];
        for (ssize_t got; (got = read(file, piece, sizeof piece)) != 0;)
            if (got < 0 || !gathered || fwrite(piece, got, 1, gathered) != 1)
                fail("cannot read %s: %s", in.name, strerror(errno));
        if (gathered) fclose(gathered);
    }
    if (!standard) close(file);
    return in;
}

void load_at_once(input_file in) {
    const bool fits = (long)in.size / sysconf(_SC_PAGESIZE) < sysconf(_SC_PHYS_PAGES) / 2;
    if (in.mapped && fits) madvise((void *)in.bytes, in.size, MADV_POPULATE_READ);
}

void let_go(input_file in) {
    if (in.mapped) madvise((void *)in.bytes, in.size, MADV_DONTNEED);
}

static char *volatile unfinished;

static void discard(void) {
    if (unfinished) unlink(unfinished);
}

static void interrupted(int signal_number) { discard(), signal(signal_number, SIG_DFL), raise(signal_number); }

output_file begin_output(const char *path) {
    if (strcmp(path, "-") == 0) return (output_file){stdout, formatted("standard output"), nullptr};
    struct stat about;
    const bool exists = stat(path, &about) == 0;
    char *resolved = exists ? realpath(path, nullptr) : nullptr;
    output_file out = {nullptr, resolved ? resolved : formatted("%s", path), nullptr};
    if (exists && !S_ISREG(about.st_mode)) {
        out.stream = fopen(path, "we");
    } else {
        signal(SIGINT, interrupted), signal(SIGTERM, interrupted), signal(SIGXFSZ, SIG_IGN), atexit(discard);
        const mode_t mask = umask(0);
        umask(mask);
        const int file = mkstemp(unfinished = out.unfinished = formatted("%s.XXXXXX", out.path));
        if (file >= 0 && fchmod(file, exists ? about.st_mode & 0777 : 0666 & ~mask) == 0)
            out.stream = fdopen(file, "w");
    }
    if (!out.stream) fail("cannot write %s: %s", path, strerror(errno));
    return out;
}

void finish_output(output_file *out) {
    const bool written =
        fflush(out->stream) == 0 && !ferror(out->stream) && (out->stream == stdout || fclose(out->stream) == 0);
    if (!written || (out->unfinished && rename(out->unfinished, out->path) != 0))
        fail("cannot write %s: %s", out->path, strerror(errno));
    unfinished = nullptr;
    free(out->path), free(out->unfinished);
}

void check_output(const char *path, const char *const *inputs, int input_count) {
    if (!path || strcmp(path, "-") == 0) return;
    struct stat own, other;
    const bool exists = stat(path, &own) == 0;
    if (exists && S_ISDIR(own.st_mode)) fail("cannot write %s: it is a folder", path);
    if (exists && !S_ISREG(own.st_mode)) return;
    for (int i = 0; i < input_count; i++)
        if (inputs[i] && (strcmp(path, inputs[i]) == 0 || (exists && stat(inputs[i], &other) == 0 &&
                                                           own.st_dev == other.st_dev && own.st_ino == other.st_ino)))
            fail("%s is named twice, and writing it would destroy the other; choose another name", path);
    output_file trial = begin_output(path);
    fclose(trial.stream), discard(), unfinished = nullptr;
    free(trial.path), free(trial.unfinished);
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
