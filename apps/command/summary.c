#include "summary.h"

#include <stdlib.h>
#include <string.h>

#include "fail.h"

static const char *separator_name(char separator) {
    static const char marks[] = ",;|:\t ", *const names[] = {"comma", "semicolon", "bar", "colon", "tab", "space"};
    return names[strchr(marks, separator) - marks];
}

static void list_left_out(FILE *out, const char *what, const int64_t *numbers, int64_t count) {
    fprintf(out, "; left out %s%s", what, count == 1 ? "" : "s");
    for (int64_t i = 0; i < count && i < MOST_LINES_LISTED; i++)
        fprintf(out, i ? ", %lld" : " %lld", (long long)numbers[i]);
    if (count > MOST_LINES_LISTED) fprintf(out, " and %lld more", (long long)count - MOST_LINES_LISTED);
}

static void print_reading(FILE *out, const table *data, bool json) {
    const text_report *text = &data->text;
    if (!text->separator) return;
    bool *used = zeroed(data->columns_in_file, sizeof *used);
    int64_t unused[MOST_LINES_LISTED], count = 0;
    for (int64_t j = 0; j < data->points.columns; j++) used[data->source[j]] = true;
    for (int64_t c = 0; c < data->columns_in_file; c++)
        if (!used[c] && count++ < MOST_LINES_LISTED) unused[count - 1] = c + 1;
    free(used);
    if (json) {
        fprintf(out,
                ", \"read\": {\"separator\": \"%s\", \"header_line\": %lld, \"lines_left_out\": %lld, "
                "\"columns_left_out\": %lld}",
                separator_name(text->separator), (long long)text->header_line, (long long)text->lines_left_out,
                (long long)count);
        return;
    }
    fprintf(out, "Separator: %s; ", separator_name(text->separator));
    if (text->header_line) fprintf(out, "header on line %lld", (long long)text->header_line);
    else fputs("no header", out);
    if (text->lines_left_out) list_left_out(out, "line", text->first_left_out, text->lines_left_out);
    if (count) list_left_out(out, "column", unused, count);
    fputs(text->lines_left_out || count ? "\n" : "; nothing left out\n", out);
}

void print_summary(const cluster_options *o, const table *data, const attune_kmeans_result *result,
                   const int32_t *labels, double seconds) {
    constexpr int MOST_LISTED = 20;
    const int k = o->kmeans.k;
    const char *const outputs[] = {o->labels, o->centers, o->plot};
    FILE *out = stdout;
    for (int i = 0; i < 3; i++) out = outputs[i] && strcmp(outputs[i], "-") == 0 ? stderr : out;
    long long *sizes = zeroed(k, sizeof *sizes);
    for (int64_t i = 0; i < data->points.rows; i++) sizes[labels[i]]++;
    if (o->json) {
        fprintf(out, "{\"inertia\": %.17g, \"iterations\": %d, \"converged\": %s, \"sizes\": [", result->inertia,
                result->iterations, result->converged ? "true" : "false");
        for (int c = 0; c < k; c++) fprintf(out, c ? ", %lld" : "%lld", sizes[c]);
        fprintf(out, "], \"fit_seconds\": %.6g", seconds);
        print_reading(out, data, true);
        fputs("}\n", out);
    } else {
        fprintf(out, "%lld points, %lld columns, %d clusters; inertia %.8g\n", (long long)data->points.rows,
                (long long)data->points.columns, k, result->inertia);
        print_reading(out, data, false);
        if (o->kmeans.max_iter)
            fprintf(out, "%s after %d iterations, in %.3g s\n", result->converged ? "Converged" : "Not converged",
                    result->iterations, seconds);
        for (int c = 0; c < k && c < MOST_LISTED; c++)
            fprintf(out, "  cluster %-3d %10lld points  %5.1f%%\n", c, sizes[c],
                    100.0 * (double)sizes[c] / (double)data->points.rows);
        if (k > MOST_LISTED) fprintf(out, "  and %d more; --json lists them all\n", k - MOST_LISTED);
    }
    free(sizes);
    if (fflush(out) != 0) fail("cannot write the summary");
}
