#include "environment.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "json.h"
#include "text.h"

void list_settings(bool preload, setting settings[MOST_SETTINGS]) {
    char *folder = install_folder(), *build = library_folder(), *lapack = formatted("%s/liblapack.so.3", build);
    if (strpbrk(folder, ":;")) errx(1, "a search path cannot name %s, because of its ':' or ';'", folder);
    /* LD_PRELOAD cannot hold a space, so there the search path must find the file. */
    const bool spaced = strchr(folder, ' '), complete = access(lapack, R_OK) == 0;
    if (preload && spaced) errx(1, "LD_PRELOAD cannot name %s, because of its space", folder);
    settings[0] = (setting){"LD_LIBRARY_PATH", folder};
    settings[1] = (setting){"LD_AUDIT", formatted("%s/attune-first.so", folder)};
    settings[2] = (setting){"LD_PRELOAD", preload  ? formatted("%s/libblas.so.3%s%s:%s/attune-wheels.so", build,
                                                               complete ? ":" : "", complete ? lapack : "", folder)
                                          : spaced ? formatted("attune-wheels.so")
                                                   : formatted("%s/attune-wheels.so", folder)};
    /* A program built with the address sanitizer would stop, on finding a library ahead of that. */
    settings[3] = (setting){"ASAN_OPTIONS", formatted("verify_asan_link_order=0")};
    settings[4] = (setting){};
    free(build), free(lapack);
}

static void print_for_a_shell(const setting *s) {
    printf("export %s='", s->variable);
    for (const char *c = s->entry; *c; c++) printf(*c == '\'' ? "'\\''" : "%c", *c);
    printf("'\"${%s:+:$%s}\"\n", s->variable, s->variable);
}

int env_command(int argc, char **argv) {
    const bool as_json = argc == 2 && strcmp(argv[1], "--json") == 0;
    if (argc > 1 + as_json) errx(2, "usage: attune env [--json]");
    setting settings[MOST_SETTINGS];
    list_settings(false, settings);
    json out = {.file = stdout};
    if (as_json) json_object(&out, nullptr);
    for (const setting *s = settings; s->variable; free(s++->entry))
        if (as_json) json_text(&out, s->variable, s->entry);
        else print_for_a_shell(s);
    if (as_json) json_end(&out);
    return 0;
}
