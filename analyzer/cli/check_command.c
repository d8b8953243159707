// `gpulint FILE...`: analyses, writes the findings or a dump, and picks the exit status.
#include "cli/baselines.h"
#include "cli/commands.h"
#include "cli/fixing.h"
#include "cli/overwriting.h"
#include "cli/pipeline.h"
#include "cli/recording.h"
#include "cli/terminal.h"
#include "frontend/toolchain.h"
#include "ir/print.h"
#include "report/words.h"

#include <stdlib.h>

// What this command can do in place of reporting, or before it.
typedef struct {
    gboolean fix, diff, no_fixes, statistics;
    ReportStyle style;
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

// ---- Output

// Returns false if no function has the name that was asked for.
static bool print_dumps(const Run *run, FILE *stream) {
    for (guint i = 0; run->options->dump_ir && i < run->units->len; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        ir_print_unit(text, run->units->pdata[i]);
        fputs(text->str, stream);
    }
    const char *name = run->options->contract_of;
    bool is_found = !name;
    for (guint i = 0; run->options->dump_summaries && i < run->subprojects->len; i++) {
        const Analysis *analysis = ((const Subproject *)run->subprojects->pdata[i])->analysis;
        if (name)
            is_found |= analysis_print_contracts(analysis, name, stream);
        else
            analysis_print_summaries(analysis, stream);
    }
    return is_found;
}

static int exit_status(const Run *run, bool counts_findings) {
    const Report *report = &run->report;
    if (run_is_in_trouble(run)) return EXIT_TROUBLE;
    bool fails =
        report_count(report, LEVEL_WARNING) || report_count(report, LEVEL_ERROR) || baselines_fail(run);
    return fails && counts_findings && !run->options->exit_zero ? EXIT_FINDINGS : EXIT_CLEAN;
}

static int write_dumps(const Run *run) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) g_error("out of memory");
    if (!print_dumps(run, stream))
        g_set_error(&error, CLI_ERROR, 0, "none of these files defines a function `%s`",
                    run->options->contract_of);
    fclose(stream);
    if (error) return fail_with(error);
    if (!report_write_text(run->options->output, text, &error)) return fail_with(error);
    run_print_notices(run);
    return exit_status(run, false);
}

// The counts take the place of the formats for people, and go beside those for programs.
static bool write_findings(const Run *run, const Actions *actions, ReportStyle style, GError **error) {
    const char *output = run->options->output;
    if (!actions->statistics) return report_write(&run->report, style, output, error);
    bool is_in_place = style.format == FORMAT_TEXT || style.format == FORMAT_CONCISE;
    g_autofree char *table =
        report_statistics(&run->report, is_in_place ? style.colour && !output : report_wants_colour(stderr));
    if (is_in_place) return report_write_text(output, table, error);
    fputs(table, stderr);
    return report_write(&run->report, style, output, error);
}

// `fixes` is NULL unless they were asked for.
static void print_closing(const Run *run, const Fixes *fixes, bool notes_shown) {
    run_print_notices(run);
    if (run->options->quiet) return;
    if (fixes) fixes_print_notices(fixes, run);
    report_print_summary(&run->report, notes_shown, stderr);
}

// ---- Actions

// Stale entries are dropped, or fail a run, only once that is sure.
static bool settle_stale_entries(Run *run, bool may_prune, GError **error) {
    if (may_prune && run->options->prune_baseline && !report_has_failed_file(&run->report))
        return recording_prune(run, error);
    return !baselines_fail(run) || recording_verify_stale(run, error);
}

static int write_report(Run *run, const Actions *actions, const Fixes *fixes) {
    g_autoptr(GError) error = NULL;
    ReportStyle style = actions->style;
    style.show_notes = run->shows_notes || format_is_complete(style.format);
    if (!settle_stale_entries(run, true, &error) || !write_findings(run, actions, style, &error))
        return fail_with(error);
    print_closing(run, fixes, style.show_notes);
    if (!run->options->prune_baseline || !report_has_failed_file(&run->report)) return exit_status(run, true);
    g_set_error(&error, CLI_ERROR, 0, "the baseline was not pruned, since a file was not analysed");
    return fail_with(error);
}

static int record_baseline(Run *run) {
    g_autoptr(GError) error = NULL;
    run->report.stale_count = 0; // they are about to go
    run_print_notices(run);
    return recording_write(run, &error) ? exit_status(run, false) : fail_with(error);
}

static void print_fix_count(const char *verb, const Run *run, const Fixes *fixes) {
    size_t count = fixes_finding_count(fixes), files = fixes_file_count(fixes);
    if (!run->options->quiet)
        fprintf(stderr, "%s %zu finding%s in %zu file%s\n", verb, count, plural(count), files, plural(files));
}

static int print_diff(Run *run) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Fixes) fixes = fixes_find(run, FIXES_AS_EDITS);
    g_autofree char *diff = fixes_diff(fixes, run->report.root);
    if (!settle_stale_entries(run, false, &error) || !report_write_text(run->options->output, diff, &error))
        return fail_with(error);
    print_closing(run, fixes, true);
    print_fix_count("Would fix", run, fixes);
    return exit_status(run, true);
}

// What is left is reported from a new analysis, so that its lines are those of the fixed files.
static int apply_fixes(Run *run, const Actions *actions) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Fixes) fixes = fixes_find(run, FIXES_AS_EDITS);
    if (!fixes_write(fixes, &error)) return fail_with(error);
    g_autoptr(Run) again = fixes_finding_count(fixes) ? pipeline_run(run->options, &error) : NULL;
    int status = error ? fail_with(error) : write_report(again ? again : run, actions, fixes);
    print_fix_count("Fixed", run, fixes);
    return status;
}

// ---- The request

static bool refuse_pair(const char *first, const char *how, const char *second, GError **error) {
    if (first && second) g_set_error(error, CLI_ERROR, 0, "%s %s %s", first, how, second);
    return !first || !second;
}

static const char *recording_option(const Options *options) {
    if (options->write_baseline) return "--write-baseline";
    return options->update_baseline ? "--update-baseline" : NULL;
}

// The first of these that is given, or NULL after an error for a second.
static const char *only_action(const Options *options, const Actions *actions, GError **error) {
    const char *given[] = {options->write_baseline ? "--write-baseline" : NULL,
                           options->update_baseline ? "--update-baseline" : NULL,
                           actions->fix ? "--fix" : NULL, actions->diff ? "--diff" : NULL,
                           options->dump_ir || options->dump_summaries ? "a dump" : NULL};
    const char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        if (first && given[i]) {
            g_set_error(error, CLI_ERROR, 0, "%s and %s cannot be used together", first, given[i]);
            return NULL;
        }
        if (given[i]) first = given[i];
    }
    return first;
}

// An option that would do nothing beside the action, or NULL.
static const char *idle_option(const Options *options, const Actions *actions) {
    if (actions->fix) return NULL;
    if (options->format) return "--format";
    if (actions->statistics) return "--statistics";
    if (options->prune_baseline && !actions->diff) return "--prune-baseline";
    return recording_option(options) && options->output ? "-o" : NULL;
}

static bool check_request(const Options *options, Actions *actions, GError **error) {
    actions->style = (ReportStyle){.format = FORMAT_TEXT, .colour = report_wants_colour(stdout)};
    if (options->format && !format_from_name(options->format, &actions->style.format, error)) return false;
    const char *action = only_action(options, actions, error);
    if (*error || !refuse_pair(idle_option(options, actions), "has no effect with", action, error))
        return false;
    return format_is_complete(actions->style.format) ||
           refuse_pair(options->show_suppressed ? "--show-suppressed" : NULL, "needs",
                       "`--format sarif` or `--format json`", error);
}

static bool has_baseline_if_needed(const Run *run, GError **error) {
    const Options *options = run->options;
    const char *option = options->prune_baseline  ? "--prune-baseline"
                         : options->fail_on_stale ? "--fail-on-stale"
                                                  : recording_option(options);
    return run->baselines->len ||
           refuse_pair(option, "needs", "a baseline: name one in the settings, or with `--baseline FILE`",
                       error);
}

static int check(const Options *options, Actions *actions) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = check_request(options, actions, &error) ? pipeline_run(options, &error) : NULL;
    if (!run || !run_may_write(run, "-o", options->output, &error) || !has_baseline_if_needed(run, &error))
        return fail_with(error);
    if (options->dump_ir || options->dump_summaries) return write_dumps(run);
    if (recording_option(options)) return record_baseline(run);
    if (actions->diff) return print_diff(run);
    if (actions->fix) return apply_fixes(run, actions);
    bool carries_fixes = format_is_complete(actions->style.format) && !actions->no_fixes;
    g_autoptr(Fixes) fixes = carries_fixes ? fixes_find(run, FIXES_FOR_REPORT) : NULL;
    return write_report(run, actions, NULL);
}

#define SWITCH(name, place) {name, 0, 0, G_OPTION_ARG_NONE, place, NULL, NULL}

int check_command(char *const *arguments) {
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    Actions actions = {0};
    const GOptionEntry entries[] = {
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options.write_baseline, NULL, NULL},
        SWITCH("update-baseline", &options.update_baseline),
        SWITCH("prune-baseline", &options.prune_baseline),
        SWITCH("fail-on-stale", &options.fail_on_stale),
        SWITCH("show-suppressed", &options.show_suppressed),
        SWITCH("statistics", &actions.statistics),
        SWITCH("fix", &actions.fix),
        SWITCH("diff", &actions.diff),
        SWITCH("no-fixes", &actions.no_fixes),
        G_OPTION_ENTRY_NULL,
    };
    if (!options_parse(&options, arguments, entries, &error)) return fail_with(error);
    if (options.help) {
        fputs(options_help(), stdout);
        return EXIT_CLEAN;
    }
    if (options.version) return print_version(&options);
    options.takes_database = !*options.inputs && options.database;
    if (*options.inputs || options.takes_database) return check(&options, &actions);
    g_set_error(&error, CLI_ERROR, 0,
                "name the files or folders to analyse, as in `gpulint src/`; see `gpulint --help`");
    return fail_with(error);
}
