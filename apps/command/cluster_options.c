#include "cluster_options.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"

static const char help[] =
    "Usage: attune kmeans FILE -k K [OPTION]...\n"
    "       attune predict FILE --centers SAVED [OPTION]...\n"
    "FILE is CSV, TSV or .npy, or - for standard input. Outputs are .npy or text, by their extension.\n"
    "  --init FILE       start from these centres instead of k-means++\n"
    "  --max-iter N      at most N iterations [300]\n"
    "  --tol T           stop when the centres move less than T times the mean variance [1e-4]\n"
    "  --restarts N      keep the best of N runs [1]\n"
    "  --seed S          the same seed gives the same result [0]\n"
    "  --columns LIST    names, numbers from 1, or ranges, such as height,3-5\n"
    "  --centers OUT     save the centres\n"
    "  --labels OUT      save each row's cluster, counted from 0; - is standard output\n"
    "  --plot OUT.svg    draw the clusters\n"
    "  --json            print the summary as JSON\n"
    "  --separator C, --decimal C, --header, --no-header    settle what the file leaves unclear\n"
    "  --skip N          leave out the first N lines\n"
    "  --skip-empty      leave out records that have no values; they get no label\n"
    "  --schedule static|push|pull    how attune-mpi shares the rows [static]\n";

static unsigned long long whole_number(const char *option, unsigned long long least, unsigned long long most) {
    char *end = nullptr;
    errno = 0;
    const unsigned long long value = strtoull(optarg, &end, 10);
    if (errno || end == optarg || *end || strchr(optarg, '-') || value < least || value > most)
        fail("%s needs a whole number from %llu to %llu, not '%s'", option, least, most, optarg);
    return value;
}

static double tolerance(void) {
    char *end = nullptr;
    const double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= 0 && value < 1e300))
        fail("--tol needs a number of at least 0, not '%s'", optarg);
    return value;
}

static char one_of(const char *option, const char *allowed) {
    if (strchr(allowed, '\t') && (strcasecmp(optarg, "tab") == 0 || strcmp(optarg, "\\t") == 0)) return '\t';
    if (strlen(optarg) != 1 || !strchr(allowed, *optarg))
        fail("%s needs one of the characters '%s', not '%s'", option, allowed, optarg);
    return *optarg;
}

static schedule named_schedule(void) {
    const char *const names[] = {"static", "push", "pull"};
    for (schedule s = STATIC; s < NO_SCHEDULE; s++)
        if (strcasecmp(optarg, names[s]) == 0) return s;
    fail("--schedule needs static, push or pull, not '%s'", optarg);
}

cluster_options parse_cluster_options(int argc, char **argv, bool predicting) {
    static const struct option known[] = {{"init", 1, nullptr, 'i'},       {"max-iter", 1, nullptr, 'm'},
                                          {"tol", 1, nullptr, 't'},        {"restarts", 1, nullptr, 'r'},
                                          {"seed", 1, nullptr, 's'},       {"columns", 1, nullptr, 'C'},
                                          {"centers", 1, nullptr, 'c'},    {"centres", 1, nullptr, 'c'},
                                          {"labels", 1, nullptr, 'l'},     {"plot", 1, nullptr, 'p'},
                                          {"json", 0, nullptr, 'j'},       {"separator", 1, nullptr, 'S'},
                                          {"decimal", 1, nullptr, 'D'},    {"header", 0, nullptr, 'H'},
                                          {"no-header", 0, nullptr, 'N'},  {"schedule", 1, nullptr, 'o'},
                                          {"help", 0, nullptr, 'h'},       {"skip", 1, nullptr, 'K'},
                                          {"skip-empty", 0, nullptr, 'E'}, {0}};
    cluster_options o = {.kmeans = attune_kmeans_defaults(0), .order = NO_SCHEDULE};
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, ":k:h", known, nullptr)) != -1;) {
        if (predicting && strchr("imtrs", option))
            fail("predict does not iterate, so it takes no --init, --max-iter, --tol, --restarts or --seed");
        switch (option) {
        case 'k': o.kmeans.k = (int)whole_number("-k", 1, ATTUNE_MOST_CLUSTERS); break;
        case 'i': o.init = optarg; break;
        case 'm': o.kmeans.max_iter = (int)whole_number("--max-iter", 1, INT_MAX); break;
        case 't': o.kmeans.tol = tolerance(); break;
        case 'r': o.kmeans.restarts = (int)whole_number("--restarts", 1, INT_MAX); break;
        case 's': o.kmeans.seed = whole_number("--seed", 0, UINT64_MAX); break;
        case 'C': o.reading.columns = optarg; break;
        case 'c': *(predicting ? &o.init : &o.centers) = optarg; break;
        case 'l': o.labels = optarg; break;
        case 'p': o.plot = optarg; break;
        case 'j': o.json = true; break;
        case 'S': o.reading.separator = one_of("--separator", ",;|: \t"); break;
        case 'D': o.reading.decimal = one_of("--decimal", ".,"); break;
        case 'H': o.reading.header = 1; break;
        case 'N': o.reading.header = -1; break;
        case 'K': o.reading.skip = (int64_t)whole_number("--skip", 0, INT_MAX); break;
        case 'E': o.reading.skip_empty = true; break;
        case 'o': o.order = named_schedule(); break;
        case 'h': fputs(own_rank() == 0 ? help : "", stdout), exit(0);
        default:
            fail("%s %s; see attune %s --help", argv[optind - 1], option == ':' ? "needs a value" : "is not an option",
                 argv[0]);
        }
    }
    if (optind != argc - 1) fail("give one file of points; see attune %s --help", argv[0]);
    if (predicting && !o.init) fail("give the saved centres with --centers");
    if (!o.kmeans.k && !o.init) fail("give the number of clusters with -k");
    if (o.plot && !has_extension(o.plot, ".svg") && strcmp(o.plot, "-") != 0)
        fail("a plot is SVG, so give --plot a name that ends in .svg");
    o.input = argv[optind];
    if (predicting) o.kmeans.max_iter = 0;
    if (predicting && !o.labels && !o.json && !o.plot) o.labels = "-";
    return o;
}
