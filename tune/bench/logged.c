#include "logged.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../signatures.h"

static const char *value_of(const char *text, const char *key) {
    for (const char *at = text; (at = strcasestr(at, key)); at++)
        if (at > text && isspace(at[-1]) && at[strlen(key)] == '=') return at + strlen(key) + 1;
    return nullptr;
}

static int size_of(const char *text, const char *key, int otherwise) {
    const char *value = value_of(text, key);
    const long size = value ? strtol(value, nullptr, 10) : otherwise;
    return size > 0 && size <= 1 << 30 ? (int)size : 0;
}

static char flag_of(const char *text, const char *key, const char *letters, bool flip) {
    const char *value = value_of(text, key), *known = value && *value ? strchr(letters, toupper(*value)) : letters;
    if (!known) return '?';
    return flip ? letters[known == letters] : *known;
}

/* A row-major call is timed as the column-major one that does the same work. */
bool parse_call(const char *text, logged_call *parsed) {
    memset(parsed, 0, sizeof *parsed);
    parsed->count = 1;
    call *shape = &parsed->shape;
    if (sscanf(text, "%11s", shape->routine) != 1) return false;
    for (char *c = shape->routine; *c; c++) *c = (char)tolower(*c);
    const char *stem = shape->routine + 1, *last = strrchr(text, '=');
    const bool rows = flag_of(text, "layout", "CR", false) == 'R', product = strcmp(stem, "gemm") == 0;
    const int n = size_of(text, "n", 0), m = size_of(text, "m", n);
    const bool swapped = rows && value_of(text, "m");
    shape->m = swapped ? n : m, shape->n = swapped ? m : n,
    shape->k = size_of(text, "k", size_of(text, "kd", size_of(text, "kl", n)));
    if (last && strchr(last, ' ')) parsed->logged_seconds = 1e-6 * strtod(strchr(last, ' '), nullptr);

    const signature known = describe_call(shape);
    const bool sided = known.flag_names[0] && strcmp(known.flag_names[0], "side") == 0;
    for (int f = 0; f < 4 && known.flag_names[f]; f++) {
        const char *name = known.flag_names[product && rows ? 1 - f : f];
        const bool transposition = *name == 't';
        const char *letters = transposition  ? (stem[0] == 'h' ? "NC" : "NTC")
                              : *name == 's' ? "LR"
                              : *name == 'u' ? "LU"
                                             : "NU";
        shape->flags[f] = flag_of(text, name, letters, rows && *name != 'd' && !(transposition && (product || sided)));
    }
    return strchr("sdcz", shape->routine[0]) && !strchr(shape->flags, '?') && shape->m && shape->n && shape->k &&
           known.arguments && strcmp(stem, "kmeans") != 0;
}

static int by_shape(const void *a, const void *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): parse_call zeroes the padding
    return memcmp(&((const logged_call *)a)->shape, &((const logged_call *)b)->shape, sizeof(call));
}

static int longest_first(const void *a, const void *b) {
    const double x = ((const logged_call *)a)->logged_seconds, y = ((const logged_call *)b)->logged_seconds;
    return (x < y) - (x > y);
}

static int merge_repeats(logged_call *calls, int count) {
    int kept = 0;
    qsort(calls, count, sizeof *calls, by_shape);
    for (int i = 0; i < count; i++) {
        if (kept == 0 || by_shape(&calls[kept - 1], &calls[i]) != 0) calls[kept++] = calls[i];
        else calls[kept - 1].count += calls[i].count, calls[kept - 1].logged_seconds += calls[i].logged_seconds;
    }
    return kept;
}

int read_log(const char *path, logged_call **calls, long *left_out) {
    FILE *file = fopen(path, "re");
    int count = 0, room = 1024;
    if (!file || !(*calls = calloc(room, sizeof **calls))) err(1, "cannot read %s", path);
    for (char line[1024]; fgets(line, sizeof line, file);) {
        const char *entry = strstr(line, "attune: ");
        if (entry && parse_call(entry + strlen("attune: "), &(*calls)[count])) count++;
        else *left_out += entry != nullptr;
        if (count == room && (count = merge_repeats(*calls, count)) > room / 2 &&
            !(*calls = reallocarray(*calls, room *= 2, sizeof **calls)))
            err(1, "cannot read %s", path);
    }
    fclose(file);
    count = merge_repeats(*calls, count);
    qsort(*calls, count, sizeof **calls, longest_first);
    return count;
}
