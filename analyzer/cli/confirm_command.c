// `gpulint confirm`: gets the findings, runs the program or reads its traces, and writes the verdicts.
#include "cli/commands.h"
#include "cli/overwriting.h"
#include "cli/pipeline.h"
#include "cli/quantities.h"
#include "cli/screening.h"
#include "cli/terminal.h"
#include "confirm/confirm.h"
#include "runtime/trace_format.h"

#include <inttypes.h>
#include <string.h>

static const char help[] =
    "gpulint confirm runs a program. It says who holds its memory at the peak, what grows, and of each\n"
    "finding whether it happened.\n"
    "\n"
    "Usage:\n"
    "  gpulint confirm [OPTION...] [FILE|DIR... [-- COMPILER FLAGS]] --run PROGRAM [ARG...]\n"
    "  gpulint confirm [OPTION...] [FILE|DIR... [-- COMPILER FLAGS]] --trace DIR\n"
    "\n"
    "Build the program with -g. With no files, only what the run itself shows is reported.\n"
    "\n"
    "  --run PROGRAM [ARG...]    run this; it comes last\n"
    "  --trace DIR               read the traces of an earlier run; with --run, keep the traces there\n"
    "  --findings FILE.sarif     confirm a saved report in place of analysing\n"
    "  --simulate                run on host memory, with no GPU; kernels do not run\n"
    "  --max-peak SIZE           exit with 1 if live device memory goes above SIZE, such as 24GiB\n"
    "  --device-memory SIZE      the simulated device's size (default: 8GiB); exit with 1 if that is too "
    "little\n"
    "  --fit LOW..HIGH           print the largest number that fits the simulated device, when it is put\n"
    "                            for {} in the program's arguments\n"
    "  --fail-call N             make the Nth allocation or copy fail, to reach error paths\n"
    "  --attach WAY              auto (default), wrappers or cupti\n"
    "  --format FORMAT           text (default), concise, json, sarif, html, snapshot, github or gitlab\n"
    "  --steps FIRST..LAST       the marked steps that a snapshot covers (default: all)\n"
    "\n"
    "The options of `gpulint --help` apply too.\n"
    "\n"
    "Exit status: 0 if the run was tracked and clean, 1 if it showed a leak, growth or a misuse or did not\n"
    "fit, 2 for bad usage, a crash, a process that was not seen to its end, or too little tracked to tell.\n";

typedef struct {
    Options common;
    char *trace, *findings, *fail_call, *attach, *max_peak, *device_memory, *fit, *steps;
    gboolean simulate;
    Launch launch; // its command is NULL without --run
    ConfirmStyle style;
    FitSearch search; // its limit on the peak holds without --fit too
    StepRange step_range;
} Request;

static void request_clear(Request *request) {
    options_clear(&request->common);
    char *values[] = {request->trace,    request->findings,      request->fail_call, request->attach,
                      request->max_peak, request->device_memory, request->fit,       request->steps};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) g_free(values[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool refuse(GError **error, const char *message) {
    g_set_error_literal(error, CLI_ERROR, 0, message);
    return false;
}

// Like --run, a last `--trace DIR` may follow the compiler's flags.
static GPtrArray *words_before_run(char *const *arguments, Launch *launch) {
    GPtrArray *words = g_ptr_array_new();
    for (; *arguments && strcmp(*arguments, "--run") != 0; arguments++) g_ptr_array_add(words, *arguments);
    if (*arguments) launch->command = arguments + 1;
    if (words->len >= 2 && strcmp(words->pdata[words->len - 2], "--trace") == 0)
        for (int i = 0; i < 2; i++)
            g_ptr_array_insert(words, 0, g_ptr_array_steal_index(words, words->len - 1));
    g_ptr_array_add(words, NULL);
    return words;
}

static bool parse(Request *request, char *const *arguments, GError **error) {
    const GOptionEntry entries[] = {
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &request->trace, NULL, NULL},
        {"findings", 0, 0, G_OPTION_ARG_FILENAME, &request->findings, NULL, NULL},
        {"fail-call", 0, 0, G_OPTION_ARG_FILENAME, &request->fail_call, NULL, NULL},
        {"attach", 0, 0, G_OPTION_ARG_FILENAME, &request->attach, NULL, NULL},
        {"max-peak", 0, 0, G_OPTION_ARG_FILENAME, &request->max_peak, NULL, NULL},
        {"device-memory", 0, 0, G_OPTION_ARG_FILENAME, &request->device_memory, NULL, NULL},
        {"fit", 0, 0, G_OPTION_ARG_FILENAME, &request->fit, NULL, NULL},
        {"steps", 0, 0, G_OPTION_ARG_FILENAME, &request->steps, NULL, NULL},
        {"simulate", 0, 0, G_OPTION_ARG_NONE, &request->simulate, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GPtrArray) words = words_before_run(arguments, &request->launch);
    return options_parse(&request->common, (char *const *)words->pdata, entries, error);
}

static bool writes_to_stdout(const Request *request) {
    return !request->common.output || strcmp(request->common.output, "-") == 0;
}

static bool read_style(Request *request, GError **error) {
    const Options *options = &request->common;
    request->style.report =
        (ReportStyle){FORMAT_TEXT, options->notes, writes_to_stdout(request) && report_wants_colour(stdout)};
    return !options->format || confirm_format_from_name(options->format, &request->style, error);
}

static bool is_text(const Request *request) {
    return request->style.format == CONFIRM_AS_REPORT && request->style.report.format == FORMAT_TEXT;
}

static bool read_steps(Request *request, GError **error) {
    StepRange *range = &request->step_range;
    *range = (StepRange){0, UINT64_MAX};
    if (request->style.format == CONFIRM_AS_SNAPSHOT) request->launch.lives = range;
    if (request->steps && !request->launch.lives) return refuse(error, "--steps goes with --format snapshot");
    return !request->steps ||
           quantity_read_range("--steps", request->steps, &range->first, &range->last, error);
}

static bool read_sizes(Request *request, GError **error) {
    uint64_t *device_bytes = &request->launch.device_bytes;
    request->search.most_bytes = UINT64_MAX;
    if (request->max_peak &&
        !quantity_read_size("--max-peak", request->max_peak, &request->search.most_bytes, error))
        return false;
    if (!request->device_memory) return true;
    if (!request->simulate)
        return refuse(error, "--device-memory needs --simulate; --max-peak sets a limit for any run");
    if (!quantity_read_size("--device-memory", request->device_memory, device_bytes, error)) return false;
    return (*device_bytes >= 1024 && *device_bytes <= TRACE_MOST_DEVICE_BYTES) ||
           refuse(error, "--device-memory takes a size from 1KiB to 1TiB, with its unit, as in 24GiB");
}

static bool read_fit(Request *request, GError **error) {
    if (!request->fit) return true;
    if (!request->simulate || !request->launch.command)
        return refuse(error, "--fit needs --simulate and --run");
    if (request->trace || request->fail_call)
        return refuse(error,
                      "--fit runs the program several times, and cannot go with --trace or --fail-call");
    if (!quantity_read_range("--fit", request->fit, &request->search.low, &request->search.high, error))
        return false;
    request->search.report = fit_print_trial;
    for (char *const *word = request->launch.command; *word; word++)
        if (word != request->launch.command && strstr(*word, FIT_PLACEHOLDER)) return true;
    return refuse(error, "--fit needs {} among the program's arguments, as in `--run ./train --batch {}`");
}

static bool read_launch(Request *request, GError **error) {
    Launch *launch = &request->launch;
    if (!*launch->command) return refuse(error, "--run needs a program, as in `--run ./train --epochs 2`");
    guint64 fail_call = 0;
    if (request->fail_call &&
        !g_ascii_string_to_unsigned(request->fail_call, 10, 1, G_MAXUINT64, &fail_call, NULL))
        return refuse(error, "--fail-call takes a whole number, from 1 for the first allocation or copy");
    const char *way = request->attach ? request->attach : "auto";
    launch->attach = g_str_equal(way, "wrappers") ? ATTACH_WRAPPERS
                     : g_str_equal(way, "cupti")  ? ATTACH_CUPTI
                                                  : ATTACH_AUTO;
    if (launch->attach == ATTACH_AUTO && !g_str_equal(way, "auto"))
        return refuse(error, "--attach takes auto, wrappers or cupti");
    if (launch->attach == ATTACH_CUPTI && request->simulate)
        return refuse(error, "CUPTI needs a GPU, and cannot go with --simulate");
    launch->trace_folder = request->trace;
    launch->simulate = request->simulate;
    launch->fail_call = fail_call;
    launch->output = request->fit                                     ? OUTPUT_DROPPED
                     : writes_to_stdout(request) && !is_text(request) ? OUTPUT_TO_STDERR
                                                                      : OUTPUT_KEPT;
    return launch_is_possible(launch, error);
}

static bool check_request(Request *request, GError **error) {
    const Options *options = &request->common;
    if (options->dump_ir || options->dump_summaries || options->version)
        return refuse(error, "--dump-ir, --dump-summaries and --version go without `confirm`");
    if (request->findings && *options->inputs)
        return refuse(error, "give either --findings or files to analyse, not both");
    if (!read_style(request, error) || !read_steps(request, error) || !read_sizes(request, error) ||
        !read_fit(request, error))
        return false;
    if (request->launch.command) return read_launch(request, error);
    if (!request->trace)
        return refuse(error,
                      "name a program with --run, or traces with --trace; see `gpulint confirm --help`");
    if (request->simulate || request->fail_call || request->attach)
        return refuse(error,
                      "--simulate, --fail-call and --attach need --run; --trace only reads an earlier run");
    return true;
}

static bool load_findings(Run *analysis, const char *path, GError **error) {
    GArray *saved = saved_findings_read(path, analysis->report.root, analysis->arena, error);
    if (!saved) return false;
    findings_sort(saved);
    g_array_unref(analysis->findings);
    analysis->findings = saved;
    screening_apply(analysis);
    return true;
}

// A run may have taken hours, so a report that cannot go to its file goes to standard output.
static bool write_verdicts(const Confirmation *confirmation, const Request *request, GError **error) {
    g_autofree char *text = confirmation_render(confirmation, request->style);
    if (!writes_to_stdout(request) && report_write_file(request->common.output, text, error)) return true;
    fputs(text, stdout);
    return fflush(stdout) == 0 ? writes_to_stdout(request)
                               : !*error && refuse(error, "cannot write to standard output");
}

static Confirmation *judge(const Request *request, Run *analysis, Execution *execution) {
    Screen screen = {analysis->unscreened, screening_keeps, analysis};
    return confirm_findings(execution, &analysis->report, &screen, request->search.most_bytes);
}

// As text on standard output the answer stands alone, for scripts. Any other report is of the answer's run.
static int search_for_fit(const Request *request, Run *analysis) {
    g_autoptr(GError) error = NULL;
    uint64_t size = 0;
    bool fits = false;
    g_autoptr(Execution) execution = fit_search(&request->launch, &request->search, &size, &fits, &error);
    if (!execution) return fail_with(error);
    fit_print_answer(execution, size, fits, size == request->search.high);
    bool has_report = !is_text(request) || !writes_to_stdout(request);
    if (fits && (!has_report || !writes_to_stdout(request)) &&
        (printf("%" PRIu64 "\n", size) < 0 || fflush(stdout) != 0))
        refuse(&error, "cannot write to standard output");
    g_autoptr(Confirmation) confirmation = judge(request, analysis, execution);
    if (error || (has_report && !write_verdicts(confirmation, request, &error))) return fail_with(error);
    return fits || request->common.exit_zero ? EXIT_CLEAN : EXIT_FINDINGS;
}

static int confirm(Request *request) {
    const Options *options = &request->common;
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) analysis = pipeline_run(options, &error);
    if (!analysis || !run_may_write(analysis, "-o", options->output, &error)) return fail_with(error);
    if (request->findings && !load_findings(analysis, request->findings, &error)) return fail_with(error);
    run_print_notices(analysis);
    request->style.report.show_notes |= analysis->shows_notes;
    if (request->fit) return search_for_fit(request, analysis);

    g_autoptr(Execution) execution =
        request->launch.command ? launch_program(&request->launch, &error)
                                : execution_read_lives(request->trace, request->launch.lives, &error);
    if (!execution) return fail_with(error);
    g_autoptr(Confirmation) confirmation = judge(request, analysis, execution);
    bool was_written = write_verdicts(confirmation, request, &error);
    confirmation_print_summary(confirmation, stderr);
    if (!was_written) return fail_with(error);

    bool is_strict = options->strict || run_top(analysis)->config->strict;
    if (run_is_in_trouble(analysis) || (is_strict && confirmation_is_stale(confirmation)))
        return EXIT_TROUBLE;
    if (confirmation_shows_fault(confirmation) && !options->exit_zero) return EXIT_FINDINGS;
    return confirmation_is_incomplete(confirmation) ? EXIT_TROUBLE : EXIT_CLEAN;
}

int confirm_command(char *const *arguments) {
    g_auto(Request) request = {0};
    g_autoptr(GError) error = NULL;
    if (!parse(&request, arguments, &error)) return fail_with(error);
    if (request.common.help) {
        fputs(help, stdout);
        return EXIT_CLEAN;
    }
    return check_request(&request, &error) ? confirm(&request) : fail_with(error);
}
