#include "record.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "classes.h"
#include "instruction_sets.h"
#include "plan_text.h"
#include "progress.h"

constexpr int FORMAT_VERSION = 2;

static const char *letter(int precision) { return (const char *[]){"d", "s", "z", "c"}[precision]; }

static void write_from_make(json *out, const char *key, const char *variable) {
    const char *value = getenv(variable);
    json_text(out, key, value ? value : "");
}

static void write_identity(json *out) {
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(nullptr)}));
    json_text(out, "format", "attune-record");
    json_integer(out, "version", FORMAT_VERSION);
    json_text(out, "date", date);
    write_from_make(out, "processor", "ATTUNE_PROCESSOR");
    write_from_make(out, "compiler", "ATTUNE_COMPILER");
    write_from_make(out, "flags", "ATTUNE_FLAGS");
    json_text(out, "isa", BUILT_FOR);
}

static void write_trial(json *out, const trial *t) {
    const question *asked = &t->asked;
    json_row(out, nullptr);
    json_text(out, "stage", asked->shapes == SEARCH_SHAPES ? stages[asked->stage].name : "confirmation");
    json_text(out, "precision", letter(asked->precision));
    json_text(out, "workload", family_name(asked->kind));
    json_object(out, "changes");
    write_settings(out, &asked->candidate, &asked->incumbent);
    json_end(out);
    json_text(out, "verdict", verdict_names[t->found]);
    if (asked->shapes == FRESH_SHAPES) json_boolean(out, "kept", t->kept);
    if (t->found <= SLOWER) {
        json_number(out, "seconds", t->candidate_seconds);
        json_number(out, "incumbent_seconds", t->incumbent_seconds);
        json_number(out, "gain", expm1(t->gain));
        json_number(out, "noise", expm1(t->noise));
        json_integer(out, "rounds", t->rounds);
        json_number(out, "cpu_share", t->cpu_share);
    }
    json_end(out);
}

static void write_names(json *out, const char *key, unsigned bits, const char *const *names) {
    json_list(out, key);
    for (int bit = 0; bits >> bit; bit++)
        if (bits >> bit & 1) json_text(out, nullptr, names[bit]);
    json_end(out);
}

void write_class(json *out, const char *key, const measured_class *c, double gain) {
    json_row(out, key);
    json_text(out, "operation", operation_names[c->op]), write_names(out, "layout", c->layout, layout_names);
    json_list(out, "sizes");
    for (int d = 0; d < 3; d++)
        json_list(out, nullptr), json_integer(out, nullptr, c->least[d]), json_integer(out, nullptr, c->most[d]),
            json_end(out);
    json_end(out);
    json_object(out, "plan");
    json_text(out, "method", method_names[c->winner.way]), json_integer(out, "height", c->winner.height);
    write_names(out, "options", c->winner.options, option_names),
        json_integer(out, "block", c->winner.block * BLOCK_UNIT);
    json_end(out);
    json_number(out, "gain", round(1000 * gain) / 1000);
    json_end(out);
}

static void write_plans(json *out, const search *s) {
    json_object(out, "costs");
    for (int p = 0; p < PRECISIONS; p++) {
        json_row(out, letter(p));
        for (int c = 0; c < COSTS; c++) json_integer(out, cost_names[c], s->plans[p].costs[c]);
        json_end(out);
    }
    json_end(out);
    json_object(out, "plans");
    for (int p = 0; p < PRECISIONS; p++) {
        json_list(out, letter(p));
        for (int i = 0; i < s->plans[p].count; i++)
            write_class(out, nullptr, &s->plans[p].classes[i], s->plans[p].gains[i]);
        json_end(out);
    }
    json_end(out);
}

/* In nanoseconds. */
static void write_thread_costs(json *out, const search *s) {
    const thread_costs *t = &s->threads;
    const index_t *costs = s->plans[0].costs;
    const double step = 1e-12 * (double)(3 * costs[COST_MULTIPLY_ADD] + 2 * costs[COST_OPERAND_LOAD]) / (3);
    const double seconds[] = {step * (double)s->winners[0].values[SET_thread_work], t->share, t->wake, t->arrival,
                              t->start};
    const char *const names[] = {"grain", "share", "wake", "arrival", "start"};
    json_row(out, "threads");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (seconds[i] > 0) json_integer(out, names[i], (long long)fmin(1e9, ceil(1e9 * seconds[i])));
    json_end(out);
}

static void write_class_outcomes(json *out, const search *s) {
    const char *const names[CLASS_OUTCOMES] = {"sure", "upheld", "kept", "thrown_away", "failed", "not_visited"};
    json_list(out, "classes");
    for (int family = 0; family < class_family_count; family++)
        for (int p = 0; p < PRECISIONS; p++) {
            json_row(out, nullptr);
            json_text(out, "family", class_family_name(family)), json_text(out, "precision", letter(p));
            for (int o = 0; o < CLASS_OUTCOMES; o++) json_integer(out, names[o], s->plans[p].outcomes[family][o]);
            json_end(out);
        }
    json_end(out);
}

static void write_fresh_shapes(json *out, const search *s) {
    json_list(out, "fresh");
    for (int p = 0; p < PRECISIONS; p++)
        for (const fresh_shape *f = s->fresh[p].shapes; f < s->fresh[p].shapes + s->fresh[p].count; f++) {
            json_row(out, nullptr);
            json_text(out, "precision", letter(p)), json_text(out, "family", class_family_name(f->family));
            json_text(out, "flags", f->shape.flags);
            json_integer(out, "m", f->shape.m), json_integer(out, "n", f->shape.n), json_integer(out, "k", f->shape.k);
            json_integer(out, "plans", f->plans), json_number(out, "gain", f->gain);
            json_number(out, "regret_before", f->regret_before), json_number(out, "regret", f->regret_after);
            json_end(out);
        }
    json_end(out);
}

static void write_search(json *out, const tune_run *run) {
    const search *s = &run->outcome;
    json_object(out, "search");
    json_boolean(out, "ran", run->searched);
    json_number(out, "budget_seconds", run->budget_seconds);
    json_number(out, "seconds", round(seconds_spent()));
    json_integer(out, "untried", s->untried);
    json_row(out, "fit_error");
    for (int p = 0; p < PRECISIONS; p++) json_number(out, letter(p), s->plans[p].fit_error);
    json_end(out);
    write_class_outcomes(out, s);
    json_list(out, "candidates");
    for (int i = 0; i < s->trial_count; i++) write_trial(out, &s->trials[i]);
    json_end(out);
    json_end(out);
}

static void write_speeds(json *out, const measurements *speeds) {
    json_row(out, "peak_gflops");
    for (int p = 0; p < PRECISIONS && speeds->count; p++) json_number(out, letter(p), speeds->peak_gflops[p]);
    json_end(out);
    json_list(out, "rivals");
    for (const rival *r = speeds->rivals; r < speeds->rivals + speeds->rival_count; r++) {
        json_row(out, nullptr);
        json_text(out, "name", r->name), json_boolean(out, "system", r->system);
        json_end(out);
    }
    json_end(out);
    json_list(out, "speeds");
    for (const sample *s = speeds->samples; s < speeds->samples + speeds->count; s++) {
        json_row(out, nullptr);
        json_text(out, "study", s->study), json_text(out, "version", s->version),
            json_text(out, "routine", s->shape.routine);
        json_integer(out, "m", s->shape.m), json_integer(out, "n", s->shape.n), json_integer(out, "k", s->shape.k);
        json_integer(out, "threads", s->threads);
        if (s->block) json_integer(out, "block", s->block);
        json_number(out, "seconds", s->seconds), json_number(out, "gflops", 1e-9 * call_flops(&s->shape) / s->seconds);
        json_end(out);
    }
    json_end(out);
}

json open_json(const char *path) {
    const json out = {.file = fopen(path, "we")};
    if (!out.file) err(1, "cannot write %s", path);
    return out;
}

void close_json(json *out, const char *path) {
    if (fflush(out->file) != 0 || ferror(out->file) || fsync(fileno(out->file)) != 0 || fclose(out->file) != 0)
        err(1, "cannot write %s", path);
}

void write_record(const char *path, const tune_run *run) {
    json out = open_json(path);
    json_object(&out, nullptr);
    write_identity(&out);
    json_object(&out, "winners");
    for (int p = 0; p < PRECISIONS; p++) {
        json_object(&out, letter(p));
        write_settings(&out, &run->outcome.winners[p], nullptr);
        json_end(&out);
    }
    json_end(&out);
    write_thread_costs(&out, &run->outcome);
    write_plans(&out, &run->outcome);
    char *probes = run->searched ? read_text("build/tune/probe.json") : nullptr;
    json_verbatim(&out, "probes", probes ? probes : "null");
    free(probes);
    write_search(&out, run);
    write_fresh_shapes(&out, &run->outcome);
    write_speeds(&out, &run->speeds);
    json_end(&out);
    close_json(&out, path);
}
