// `gpulint confirm`: gets the findings, runs the program or reads its traces, and writes the verdicts.
#include "cli/commands.h"
#include "cli/overwriting.h"
#include "cli/pipeline.h"
#include "cli/screening.h"
#include "cli/terminal.h"
#include "confirm/confirm.h"

#include <string.h>

static const char help[] =
    "gpulint confirm runs a program and says of each finding whether it happened, and what it cost.\n"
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
    "  --fail-call N             make the Nth allocation or copy fail, to reach error paths\n"
    "  --attach WAY              auto (default), wrappers or cupti\n"
    "  --format FORMAT           text (default), concise, json, sarif, html, github or gitlab\n"
    "\n"
    "The options of `gpulint --help` apply too.\n"
    "\n"
    "Exit status: 0 if the run was tracked and clean, 1 if it showed a leak or a misuse, 2 for bad usage,\n"
    "a crash, a process that was not seen to its end, or too little tracked to tell.\n";

typedef struct {
    Options common;
    char *trace, *findings, *fail_call, *attach;
    gboolean simulate;
    Launch launch; // its command is NULL without --run
    ConfirmStyle style;
} Request;

static void request_clear(Request *request) {
    options_clear(&request->common);
    char *values[] = {request->trace, request->findings, request->fail_call, request->attach};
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
    bool is_text = request->style.format == CONFIRM_AS_REPORT && request->style.report.format == FORMAT_TEXT;
    launch->output_to_stderr = writes_to_stdout(request) && !is_text;
    return launch_is_possible(launch, error);
}

static bool check_request(Request *request, GError **error) {
    const Options *options = &request->common;
    if (options->dump_ir || options->dump_summaries || options->version)
        return refuse(error, "--dump-ir, --dump-summaries and --version go without `confirm`");
    if (request->findings && *options->inputs)
        return refuse(error, "give either --findings or files to analyse, not both");
    if (!read_style(request, error)) return false;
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

static int confirm(Request *request) {
    const Options *options = &request->common;
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) analysis = pipeline_run(options, &error);
    if (!analysis || !run_may_write(analysis, "-o", options->output, &error)) return fail_with(error);
    if (request->findings && !load_findings(analysis, request->findings, &error)) return fail_with(error);
    run_print_notices(analysis);
    request->style.report.show_notes |= analysis->shows_notes;

    g_autoptr(Execution) execution = request->launch.command ? launch_program(&request->launch, &error)
                                                             : execution_read(request->trace, &error);
    if (!execution) return fail_with(error);
    Screen screen = {analysis->unscreened, screening_keeps, analysis};
    g_autoptr(Confirmation) confirmation = confirm_findings(execution, &analysis->report, &screen);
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
