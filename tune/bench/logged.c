#include "logged.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../signatures.h"
#include "runtime/profile.h"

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
    snprintf(parsed->text, sizeof parsed->text, "%.*s", (int)strcspn(text, "\r\n"), text);
    call *shape = &parsed->shape;
    if (sscanf(text, "%11s", shape->routine) != 1) return false;
    for (char *c = shape->routine; *c; c++) *c = (char)tolower(*c);
    const signature known = describe_call(shape);
    const char *stem = shape->routine + 1;
    if (!known.count || strcmp(stem, "kmeans") == 0) return false;
    const bool rows = flag_of(text, "layout", "CR", false) == 'R', product = strncmp(stem, "gemm", 4) == 0;
    const int n = size_of(text, "n", 0), m = size_of(text, "m", n);
    const bool swapped = rows && strstr(known.size_names, " m ");
    shape->m = swapped ? n : m, shape->n = swapped ? m : n, shape->k = n;
    for (const char *const *name = (const char *[]){"k", "kd", "kl", "k2", "nrhs", nullptr}; *name; name++)
        if (value_of(text, *name)) {
            shape->k = size_of(text, *name, 0);
            break;
        }

    const bool sided = known.flags[0].name && strcmp(known.flags[0].name, "side") == 0;
    for (int f = 0; f < 4 && known.flags[f].name; f++) {
        const char *name = known.flags[f].name;
        if (product && rows && *name == 't') name = name[5] == 'a' ? "transb" : "transa";
        const bool transposition = strncmp(name, "trans", 5) == 0,
                   kept = *name == 'd' || (transposition && (product || sided));
        const bool adjoint = transposition && (*stem == 'h' || *stem == 'u');
        shape->flags[f] = flag_of(text, name, adjoint ? "NC" : known.flags[f].letters, rows && !kept);
    }
    /* Reflectors cannot outnumber their rows. */
    const bool reflects = strncmp(stem, "or", 2) == 0 || strncmp(stem, "un", 2) == 0;
    if (reflects && !value_of(text, "k")) shape->k = m < n ? m : n;
    return !strchr(shape->flags, '?') && shape->m && shape->n && shape->k;
}

void spell_call(const call *shape, char text[LONGEST_CALL_TEXT]) {
    const signature known = describe_call(shape);
    int used = snprintf(text, LONGEST_CALL_TEXT, "%s", shape->routine);
    for (int f = 0; f < 4 && known.flags[f].name; f++)
        used += snprintf(text + used, LONGEST_CALL_TEXT - used, " %s=%c", known.flags[f].name, shape->flags[f]);
    char name[8];
    for (int at = 0, length; sscanf(known.size_names + at, "%7s%n", name, &length) == 1; at += length) {
        const int value = *name == 'm' ? shape->m : *name == 'k' || strcmp(name, "nrhs") == 0 ? shape->k : shape->n;
        used += snprintf(text + used, LONGEST_CALL_TEXT - used, " %s=%d", name, value);
    }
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

static void add_call(call_list *list, const char *text, long count, double seconds) {
    logged_call *parsed = &list->calls[list->count];
    list->library_seconds += seconds;
    if (!parse_call(text, parsed)) return (void)(list->left_out += count);
    parsed->count = count, parsed->logged_seconds = seconds;
    if (++list->count == list->room && (list->count = merge_repeats(list->calls, list->count)) > list->room / 2 &&
        !(list->calls = reallocarray(list->calls, list->room *= 2, sizeof *list->calls)))
        err(1, "out of memory");
}

static void read_log_line(call_list *list, char *line) {
    char *entry = strstr(line, "attune: "), *last = entry ? strrchr(entry, '=') : nullptr,
         *time = last ? strchr(last, ' ') : nullptr;
    if (time) *time++ = '\0';
    if (entry) add_call(list, entry + strlen("attune: "), 1, time ? 1e-6 * strtod(time, nullptr) : 0);
}

/* Returns whether it was the last line. */
static bool read_profile_line(call_list *list, const char *line, const char *path, long number) {
    long count;
    double seconds;
    char word[16] = "";
    int used = 0;
    // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): the values are checked here
    if (sscanf(line, "%15s", word) != 1 || *word == '#' || strcasecmp(word, "end") == 0)
        return strcasecmp(word, "end") == 0;
    if (strcasecmp(word, "seconds") == 0 && sscanf(line, "%*s %lf", &seconds) == 1 && seconds >= 0 && seconds < 1e9)
        return list->run_seconds = seconds, false;
    if (sscanf(line, "%ld %lf %n", &count, &seconds, &used) != 2 || count < 1 || count > 1e15 ||
        !(seconds >= 0 && seconds < 1e9) || !isalpha(line[used]))
        errx(1, "the profile %s is damaged: line %ld is not a count, a time and a call", path, number);
    // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
    return add_call(list, line + used, count, seconds), false;
}

call_list read_calls(const char *path, bool is_profile) {
    FILE *file = fopen(path, "re");
    call_list list = {.room = 1024, .calls = calloc(1024, sizeof *list.calls)};
    if (!file || !list.calls) err(1, "cannot read %s", path);
    char *line = nullptr;
    size_t length = 0;
    bool begun = false, ended = false;
    for (long number = 1; getline(&line, &length, file) >= 0; number++) {
        const char *heading = strcasestr(line, PROFILE_HEADING);
        if (!is_profile) read_log_line(&list, line);
        else if (ended && line[strspn(line, " \t\r\n")])
            errx(1, "the profile %s is damaged: line %ld follows its end", path, number);
        else if (begun) ended |= read_profile_line(&list, line, path, number);
        else if ((begun = heading) && strtol(heading + strlen(PROFILE_HEADING), nullptr, 10) != PROFILE_VERSION)
            errx(1, "the profile %s has a format version other than %d, which is all that this release reads", path,
                 PROFILE_VERSION);
    }
    if (ferror(file)) err(1, "cannot read %s", path);
    if (is_profile && !begun) errx(1, "%s is not a profile; make one with attune run --profile FILE COMMAND", path);
    if (is_profile && !ended) errx(1, "the profile %s is damaged: it is cut short, with no line that says end", path);
    free(line), fclose(file);
    list.count = merge_repeats(list.calls, list.count);
    qsort(list.calls, list.count, sizeof *list.calls, longest_first);
    return list;
}
