/* attune kmeans and attune predict. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"
#include "cluster_options.h"
#include "commands.h"
#include "fail.h"
#include "plot.h"
#include "summary.h"

static void show_progress(int restart, int iteration) {
    static double shown;
    if (now() - shown > 0.1) fprintf(stderr, "\rrun %d, iteration %d\033[K", restart + 1, iteration), shown = now();
}

static void check_outputs(const cluster_options *o) {
    check_output(o->centers, (const char *[]){o->input, o->labels, o->plot},
                 3); /* it may replace the starting centres */
    check_output(o->labels, (const char *[]){o->input, o->init, o->plot}, 3);
    check_output(o->plot, (const char *[]){o->input, o->init}, 2);
}

/* Where both files name their columns, those of the centres are matched to the data's by name. */
static table read_inputs(cluster_options *o) {
    if (rank_count() > 1 && (strcmp(o->input, "-") == 0 || (o->init && strcmp(o->init, "-") == 0)))
        fail("only one rank can read standard input; name a file");
    const input_file saved = o->init ? open_input(o->init) : (input_file){0};
    table centres = o->init ? parse_table(saved, &(table_options){.centres = true}) : (table){0};
    o->reading.like = o->kmeans.max_iter == 0 ? centres.names : nullptr, o->reading.lazy = rank_count() > 1;
    const table data = read_table(o->input, &o->reading);
    if (!o->init) return data;

    if (centres.names && data.names)
        centres = parse_table(saved, &(table_options){.like = data.names, .centres = true});
    if (centres.points.columns != data.points.columns)
        fail("the centres in %s have %lld columns and the points in %s have %lld; choose with --columns", centres.name,
             (long long)centres.points.columns, data.name, (long long)data.points.columns);
    if (centres.points.rows > INT32_MAX || (o->kmeans.k && o->kmeans.k != centres.points.rows))
        fail("%s has %lld centres, but -k is %d", centres.name, (long long)centres.points.rows, o->kmeans.k);
    o->kmeans.k = (int)centres.points.rows, o->kmeans.init = centres.points.values;
    return data;
}

static int cluster(cluster_options o) {
    if (own_rank() == 0) check_outputs(&o);
    table data = read_inputs(&o);
    const attune_points *points = &data.points;
    /* A k that is too large is refused before any centre is written. */
    double *centres =
        zeroed((o.kmeans.k <= points->rows || o.init ? o.kmeans.k : 1) * points->columns, sizeof *centres);
    int32_t *labels = zeroed(points->rows, sizeof *labels);
    agree_to_go_on();
    peers *group = open_peers(o.order, points->rows);
    if (o.reading.lazy) group->fetch_rows = fetch_rows, group->source = &data;
    if (own_rank() == 0 && isatty(STDERR_FILENO)) o.kmeans.progress = show_progress;

    attune_kmeans_result result;
    const double start = now();
    const attune_status status = attune_kmeans_among(group, points, &o.kmeans, centres, labels, &result);
    if (o.kmeans.progress) fputs("\r\033[K", stderr);
    if (status == ATTUNE_BAD_VALUE)
        fail("%s, row %lld, column %lld: the value is NaN, infinite or so large that its square overflows; mend it or "
             "remove the row",
             data.name, (long long)result.bad_row + 1, (long long)data.source[result.bad_column] + 1);
    if (status != ATTUNE_OK) fail("%s: %s", data.name, result.message);
    collect_labels(labels, points->rows);
    const double seconds = now() - start;

    if (own_rank() == 0) {
        if (o.centers) write_centres(o.centers, &data, o.kmeans.k, centres);
        if (o.labels) write_labels(o.labels, points->rows, labels);
        if (o.plot) write_plot(o.plot, &data, o.kmeans.k, centres, labels);
        print_summary(&o, &data, &result, labels, seconds);
    }
    free(centres), free(labels);
    return 0;
}

int kmeans_command(int argc, char **argv) { return cluster(parse_cluster_options(argc, argv, false)); }
int predict_command(int argc, char **argv) { return cluster(parse_cluster_options(argc, argv, true)); }
