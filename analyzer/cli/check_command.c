// `gpulint FILE...`: analyses, writes the findings or a dump, and picks the exit status.
#include "cli/commands.h"
#include "cli/fixing.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "frontend/toolchain.h"
#include "ir/print.h"
#include "report/words.h"

#include <stdlib.h>

// What this command can do in place of reporting, or before it.
typedef struct {
    char *baseline; // to write
    gboolean fix, diff, no_fixes;
} Actions;

static int print_version(const Options *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolchain) toolchain = toolchain_new(options->cuda_path, &error);
    if (!toolchain) return fail_with(error);
    g_autofree char *clang = toolchain_clang_version();
    const char *headers = toolchain_cuda_headers(toolchain);
    printf("gpulint %s\nparser: %s\nCUDA headers: %s\n", GPULINT_VERSION, clang,
           headers ? headers : "bundled");
    return EXIT_CLEAN;
}

static void print_dumps(const Run *run, const Options *options, FILE *stream) {
    for (guint i = 0; options->dump_ir && i < run->project->units->len; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        ir_print_unit(text, run->project->units->pdata[i]);
        fputs(text->str, stream);
    }
    if (options->dump_summaries) analysis_print_summaries(run->analysis, stream);
}

static bool write_dumps(const Run *run, const Options *options, GError **error) {
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) g_error("out of memory");
    print_dumps(run, options, stream);
    fclose(stream);
    return report_write_text(options->output, text, error);
}

static int exit_status(const Run *run, const Options *options, bool counts_findings) {
    const Report *report = &run->report;
    bool is_strict = options->strict || run->config->strict;
    if (report_has_failed_file(report) || (is_strict && report_is_incomplete(report))) return EXIT_TROUBLE;
    bool has_findings = report_count(report, LEVEL_WARNING) || report_count(report, LEVEL_ERROR);
    return has_findings && counts_findings && !options->exit_zero ? EXIT_FINDINGS : EXIT_CLEAN;
}

// A file that failed would lose its entries, so then the old baseline stays.
static int record_baseline(const Run *run, const Options *options, const char *path) {
    g_autoptr(GError) error = NULL;
    const Report *report = &run->report;
    run_print_notices(run);
    g_autofree char *text = baseline_render(report->findings, report->finding_count, report->root);
    if (report_has_failed_file(report))
        g_set_error(&error, CLI_ERROR, 0, "the baseline was not written, since a file was not analysed");
    if (error || !run_may_write(run, options, "--write-baseline", path, &error) ||
        !report_write_text(path, text, &error))
        return fail_with(error);
    g_autofree char *shown = report_printable(path);
    fprintf(stderr, "Recorded %zu finding%s in %s\n", report->finding_count, plural(report->finding_count),
            shown);
    return exit_status(run, options, false);
}

static void print_fix_count(const char *verb, const Run *run, const Fixer *fixer) {
    size_t count = fixing_count(run), files = patch_file_count(fixer_patch(fixer));
    fprintf(stderr, "%s %zu finding%s in %zu file%s\n", verb, count, plural(count), files, plural(files));
}

// `fixer` is NULL unless fixes were applied.
static int write_report(const Run *run, const Options *options, ReportStyle style, const Fixer *fixer) {
    g_autoptr(GError) error = NULL;
    bool is_dump = options->dump_ir || options->dump_summaries;
    style.show_notes = options->notes || run->config->notes || format_is_complete(style.format);
    if (is_dump ? !write_dumps(run, options, &error)
                : !report_write(&run->report, style, options->output, &error))
        return fail_with(error);
    run_print_notices(run);
    if (fixer) fixing_print_obstacles(fixer, run);
    if (!is_dump) report_print_summary(&run->report, style.show_notes, stderr);
    return exit_status(run, options, !is_dump);
}

static int print_diff(Run *run, const Options *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Fixer) fixer = fixing_run(run, options, FIXES_AS_EDITS);
    g_autofree char *diff = patch_diff(fixer_patch(fixer), run->report.root);
    if (!report_write_text(options->output, diff, &error)) return fail_with(error);
    run_print_notices(run);
    fixing_print_obstacles(fixer, run);
    report_print_summary(&run->report, true, stderr);
    print_fix_count("Would fix", run, fixer);
    return exit_status(run, options, true);
}

// What is left is reported from a new analysis, so that its lines are those of the fixed files.
static int apply_fixes(Run *run, const Options *options, ReportStyle style) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Fixer) fixer = fixing_run(run, options, FIXES_AS_EDITS);
    if (!patch_write(fixer_patch(fixer), &error)) return fail_with(error);
    g_autoptr(Run) again = fixing_count(run) ? pipeline_run(options, &error) : NULL;
    int status = error ? fail_with(error) : write_report(again ? again : run, options, style, fixer);
    print_fix_count("Fixed", run, fixer);
    return status;
}

static bool check_actions(const Options *options, const Actions *actions, GError **error) {
    const char *given[] = {actions->baseline ? "--write-baseline" : NULL, actions->fix ? "--fix" : NULL,
                           actions->diff ? "--diff" : NULL,
                           options->dump_ir || options->dump_summaries ? "a dump" : NULL};
    const char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        if (first && given[i]) {
            g_set_error(error, CLI_ERROR, 0, "%s and %s cannot be used together", first, given[i]);
            return false;
        }
        if (given[i]) first = given[i];
    }
    const char *idle = first && !actions->fix && options->format ? "--format" : NULL;
    if (actions->baseline && options->output) idle = "-o";
    if (idle) {
        g_set_error(error, CLI_ERROR, 0, "%s has no effect with %s", idle, first);
        return false;
    }
    if (!actions->baseline || !options->context) return true;
    g_set_error(error, CLI_ERROR, 0,
                "--write-baseline records the whole project; name its folder, without --context");
    return false;
}

static int check(const Options *options, const Actions *actions) {
    g_autoptr(GError) error = NULL;
    ReportStyle style = {.format = FORMAT_TEXT, .colour = report_wants_colour(stdout)};
    if (options->format && !format_from_name(options->format, &style.format, &error)) return fail_with(error);
    if (!check_actions(options, actions, &error)) return fail_with(error);
    g_autoptr(Run) run = pipeline_run(options, &error);
    if (!run || !run_may_write(run, options, "-o", options->output, &error)) return fail_with(error);
    if (actions->baseline) return record_baseline(run, options, actions->baseline);
    if (actions->diff) return print_diff(run, options);
    if (actions->fix) return apply_fixes(run, options, style);
    bool carries_fixes = format_is_complete(style.format) && run->analysis && !actions->no_fixes;
    g_autoptr(Fixer) fixer = carries_fixes ? fixing_run(run, options, FIXES_FOR_REPORT) : NULL;
    return write_report(run, options, style, NULL);
}

int check_command(char *const *arguments) {
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    Actions actions = {0};
    const GOptionEntry entries[] = {
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&actions.baseline, NULL, NULL},
        {"fix", 0, 0, G_OPTION_ARG_NONE, &actions.fix, NULL, NULL},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &actions.diff, NULL, NULL},
        {"no-fixes", 0, 0, G_OPTION_ARG_NONE, &actions.no_fixes, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    bool is_valid = options_parse(&options, arguments, entries, &error);
    g_autofree char *owned = actions.baseline;
    if (!is_valid) return fail_with(error);
    options.no_baseline |= owned != NULL;
    if (options.help) {
        fputs(options_help(), stdout);
        return EXIT_CLEAN;
    }
    if (options.version) return print_version(&options);
    if (*options.inputs) return check(&options, &actions);
    g_set_error(&error, CLI_ERROR, 0,
                "name the files or folders to analyse, as in `gpulint src/`; see `gpulint --help`");
    return fail_with(error);
}
