/* Measures this machine and prints the result as JSON. The argument is the largest working set, in MB. */
#include <stdlib.h>

#include "clock.h"
#include "instruction_sets.h"
#include "memory.h"
#include "rates.h"
#include "topology.h"

static void write_point(json *out, const memory_point *point, size_t bytes) {
    json_row(out, nullptr);
    json_integer(out, "bytes", (long long)bytes);
    json_number(out, "latency_ns", point->latency_ns);
    json_number(out, "read_gb_per_s", point->read_gb_per_s);
}

static void write_memory(json *out, const memory_curve *curve) {
    memory_level levels[MOST_LEVELS];
    const int count = find_levels(curve, levels);
    json_integer(out, "line_bytes", (long long)curve->line_bytes);
    json_list(out, "levels");
    for (int level = 0; level < count; level++) {
        write_point(out, &levels[level].typical, levels[level].bytes);
        write_counts(out, "per_load", levels[level].typical.per_load);
        json_end(out);
    }
    json_end(out);
    json_list(out, "curve");
    for (int i = 0; i < curve->count; i++) {
        write_point(out, &curve->points[i], curve->points[i].bytes);
        json_end(out);
    }
    json_end(out);
}

static void write_rate(json *out, const char *letter, double gflops, double word_bytes, double memory_gb_per_s) {
    json_row(out, letter);
    json_number(out, "peak_gflops", gflops);
    json_number(out, "tflop_ns", 1 / gflops);
    json_number(out, "tmem_ns", word_bytes / memory_gb_per_s);
    json_number(out, "tmem_over_tflop", word_bytes / memory_gb_per_s * gflops);
    json_end(out);
}

int main(int argc, char **argv) {
    const long megabytes = argc > 1 ? strtol(argv[1], nullptr, 10) : 256;
    if (megabytes < 2) return fputs("usage: probe [MEGABYTES, at least 2]\n", stderr), 2;
    json out = {.file = stdout};
    json_object(&out, nullptr);
    json_list(&out, "instruction_sets");
#define WRITE_IF_USABLE(name)                                                                                          \
    if (USABLE_##name) json_text(&out, nullptr, #name);
    EACH_INSTRUCTION_SET(WRITE_IF_USABLE)
    json_end(&out);
    write_topology(&out, "declared");
    bind_to_fastest_cores();

    const char *no_counters = open_counters();
    static memory_curve curve;
    if (!measure_memory(&curve, (size_t)megabytes << 20)) return fputs("attune: no memory for the probe\n", stderr), 1;
    write_memory(&out, &curve);

    const double single = attune_s_peak_gflops(), start = now();
    start_counters();
    const double twice = attune_d_peak_gflops();
    const counts at_peak = stop_counters(1e9 * (now() - start));
    const double memory = curve.points[curve.count - 1].read_gb_per_s;
    json_object(&out, "rates");
    write_rate(&out, "s", single, 4, memory);
    write_rate(&out, "d", twice, 8, memory);
    write_rate(&out, "c", single, 8, memory);
    write_rate(&out, "z", twice, 16, memory);
    json_end(&out);

    json_object(&out, "counters");
    if (no_counters) json_text(&out, "unavailable", no_counters);
    else write_counts(&out, "per_ns_at_peak", at_peak);
    json_end(&out);
    json_end(&out);
    return fflush(stdout) != 0 || ferror(stdout);
}
