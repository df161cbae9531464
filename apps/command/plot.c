#include "plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cblas.h"
#include "fail.h"
#include "random.h"

constexpr int MOST_POINTS = 4000;
constexpr int MOST_VALUES = 4 << 20;
constexpr int MOST_NUMBERED = 100;
constexpr int SIZE = 640;
constexpr int MARGIN = 70;

/* Power iteration, on rows that are already centred. `axes` gets two unit vectors. */
static void find_main_axes(const double *sample, int count, int d, double *axes) {
    double *along = zeroed(count, sizeof *along);
    uint64_t seed = 0;
    for (double *axis = axes; axis < axes + 2 * d; axis += d) {
        for (int j = 0; j < d; j++) axis[j] = random_fraction(&seed);
        for (int round = 0; round < 30; round++) {
            cblas_dgemv(CblasRowMajor, CblasNoTrans, count, d, 1, sample, d, axis, 1, 0, along, 1);
            cblas_dscal(count, 1 / fmax(1e-300, cblas_dnrm2(count, along, 1)), along, 1);
            cblas_dgemv(CblasRowMajor, CblasTrans, count, d, 1, sample, d, along, 1, 0, axis, 1);
            if (axis > axes) cblas_daxpy(d, -cblas_ddot(d, axes, 1, axis, 1), axes, 1, axis, 1);
            cblas_dscal(d, 1 / fmax(1e-300, cblas_dnrm2(d, axis, 1)), axis, 1);
        }
    }
    free(along);
}

/* The first `count` rows are points, and the rest centres. Returns two coordinates for each. */
static double *project(double *rows, int count, int all, int d, const int32_t *clusters) {
    double *places = zeroed(2LL * all, sizeof *places), *axes = zeroed(2LL * d, sizeof *axes);
    for (int j = 0; d > 2 && j < d; j++) {
        const double mean = cblas_ddot(count, rows + j, d, &(double){1}, 0) / count;
        cblas_daxpy(all, -1, &mean, 0, rows + j, d);
    }
    if (d > 2) find_main_axes(rows, count, d, axes);
    else axes[0] = 1, axes[2 * d - 1] = d == 2;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, all, 2, d, 1, rows, d, axes, d, 0, places, 2);
    for (int i = 0; d == 1 && i < all; i++) places[2 * i + 1] = clusters[i];
    free(axes);
    return places;
}

/* Bytes that may not be UTF-8 are shown as Latin-1. */
static void write_text(FILE *out, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const int more = *c >= 0xf0 ? 3 : *c >= 0xe0 ? 2 : *c >= 0xc2;
        int code = more ? *c & 0x3f >> more : *c, taken = 0;
        while (taken < more && (c[taken + 1] & 0xc0) == 0x80) code = code << 6 | (c[++taken] & 0x3f);
        if (taken == more) c += taken;
        else code = *c;
        fprintf(out, code >= '0' && code <= 'z' && code != '<' && code != '>' ? "%c" : "&#%d;",
                code < ' ' || (code >= 0xd800 && code < 0xe000) || code > 0x10ffff || (code | 1) == 0xffff ? ' '
                                                                                                           : code);
    }
}

/* Draws one axis, and turns that coordinate of every place into pixels. */
static void draw_axis(FILE *out, const table *data, int axis, double *places, int all) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < all; i++) low = fmin(low, places[2 * i + axis]), high = fmax(high, places[2 * i + axis]);
    const double room = high > low ? (high - low) / 25 : fmax(1, fabs(low) / 25),
                 range = (high += room) - (low -= room);
    for (int i = 0; i < all; i++) {
        const double along = MARGIN + (places[2 * i + axis] - low) / range * (SIZE - 2 * MARGIN);
        places[2 * i + axis] = axis ? SIZE - along : along;
    }
    fprintf(out, axis ? "<g transform='rotate(-90) translate(-%d)'>" : "<g>", SIZE);
    const double decade = pow(10, floor(log10(range / 3))), step = decade * (range / decade > 15  ? 5
                                                                             : range / decade > 7 ? 2
                                                                                                  : 1);
    for (int tick = 0; tick < 12 && (ceil(low / step) + tick) * step <= high; tick++) {
        const double value = (ceil(low / step) + tick) * step;
        fprintf(out, "<text x='%.0f' y='%d'>%.10g</text>", MARGIN + (value - low) / range * (SIZE - 2 * MARGIN),
                axis ? MARGIN - 8 : SIZE - MARGIN + 18, value + 0);
    }
    fprintf(out, "<text x='%d' y='%d'>", SIZE / 2, axis ? MARGIN - 34 : SIZE - MARGIN + 44);
    if (data->points.columns > 2) fprintf(out, "principal component %d", axis + 1);
    else if (axis == data->points.columns) fputs("cluster", out);
    else if (data->names) write_text(out, data->names[axis]);
    else fprintf(out, "column %lld", (long long)data->source[axis] + 1);
    fputs("</text></g>\n", out);
}

void write_plot(const char *path, table *data, int k, const double *centres, const int32_t *labels) {
    const attune_points *points = &data->points;
    const int d = (int)points->columns,
              count = (int)fmin((double)points->rows, fmin(MOST_POINTS, (double)MOST_VALUES / d));
    const int numbered = k <= MOST_NUMBERED ? k : 0, all = count + numbered;
    double *rows = zeroed((long long)all * d, sizeof *rows);
    int32_t *clusters = zeroed(all, sizeof *clusters);
    uint64_t seed = 0;
    for (int i = 0; i < count; i++) { /* one row from each stretch, so that no pattern in the file is followed */
        const int64_t first = points->rows * i / count,
                      row = first + (int64_t)(next_random(&seed) % (uint64_t)(points->rows * (i + 1) / count - first));
        fetch_rows(data, row, row + 1);
        for (int j = 0; j < d; j++)
            rows[i * d + j] = points->type == ATTUNE_UINT8   ? ((const uint8_t *)points->values)[row * d + j]
                              : points->type == ATTUNE_FLOAT ? ((const float *)points->values)[row * d + j]
                                                             : ((const double *)points->values)[row * d + j];
        clusters[i] = labels[row];
    }
    memcpy(rows + count * d, centres, (size_t)numbered * d * sizeof *rows);
    for (int i = 0; i < numbered; i++) clusters[count + i] = i;
    double *places = project(rows, count, all, d, clusters);

    output_file file = begin_output(path);
    FILE *out = file.stream;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13' "
            "text-anchor='middle'>\n",
            SIZE, SIZE);
    fprintf(out,
            "<rect width='100%%' height='100%%' fill='white'/><rect x='%d' y='%d' width='%d' height='%d' fill='none' "
            "stroke='gray'/>\n",
            MARGIN, MARGIN, SIZE - 2 * MARGIN, SIZE - 2 * MARGIN);
    fprintf(out, "<text x='%d' y='%d' font-size='17'>%d clusters; %d of %lld points</text>\n", SIZE / 2, MARGIN - 20, k,
            count, (long long)points->rows);
    draw_axis(out, data, 0, places, all), draw_axis(out, data, 1, places, all);
    for (int i = 0; i < all; i++) {
        const double x = places[2 * i], y = places[2 * i + 1];
        const int hue = (int)fmod(210 + 137.5 * clusters[i], 360);
        if (i < count)
            fprintf(out, "<circle cx='%.0f' cy='%.0f' r='%d' fill='hsl(%d,70%%,45%%)'/>\n", x, y, count > 500 ? 2 : 3,
                    hue);
        else
            fprintf(
                out,
                "<circle cx='%.0f' cy='%.0f' r='10' fill='white' stroke='black'/><text x='%.0f' y='%.0f'>%d</text>\n",
                x, y, x, y + 5, clusters[i]);
    }
    fputs("</svg>\n", out);
    finish_output(&file);
    free(rows), free(clusters), free(places);
}
