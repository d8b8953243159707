// Errors, notices and timings.
#include "cli/terminal.h"

#include "cli/options.h"
#include "project/folders.h"
#include "report/report.h"
#include "report/words.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_FOLDERS = 6 };

int fail_with(const GError *error) {
    g_autofree char *message = report_printable(error->message);
    fprintf(stderr, "gpulint: error: %s\n", message);
    return EXIT_TROUBLE;
}

void print_notice(const char *headline, const GPtrArray *lines, guint most, const char *help) {
    if (!lines->len) return;
    g_autoptr(GString) text = g_string_new(NULL);
    Printer out = {text, report_wants_colour(stderr)};
    append_styled(&out, STYLE_CYAN, "notice");
    append_styled(&out, STYLE_BOLD, ": %s", headline);
    end_line(&out);
    for (guint i = 0; i < MIN(lines->len, most); i++) {
        append_styled(&out, STYLE_BLUE, "  -->");
        append_styled(&out, NULL, " %s", (const char *)lines->pdata[i]);
        end_line(&out);
    }
    if (lines->len > most) g_string_append_printf(text, "      and %u more\n", lines->len - most);
    append_styled(&out, STYLE_BLUE, "   =");
    append_styled(&out, STYLE_BOLD, " help:");
    append_styled(&out, NULL, " %s", help);
    fprintf(stderr, "%s\n\n", text->str);
}

static void append_folder(GString *flags, const char *folder) {
    g_autofree char *here = realpath(".", NULL);
    if (here && here[1] && path_is_within(folder, here))
        folder = folder[strlen(here)] ? folder + strlen(here) + 1 : ".";
    g_autofree char *quoted = strpbrk(folder, " \t'\"$&;()*?") ? g_shell_quote(folder) : g_strdup(folder);
    g_string_append_printf(flags, " -I%s", quoted);
}

static void print_root(const Project *project) {
    g_autofree char *here = resolved_folder(NULL);
    g_autofree char *path = path_for_display(project->root, here);
    g_autofree char *shown = report_printable(g_str_equal(project->root, here) ? "." : path);
    fprintf(stderr, " in %s", shown);
}

void print_assumptions(const Project *project, bool names_root) {
    const GPtrArray *macros = project->assumed_macros, *folders = project->assumed_folders;
    if (!macros->len && !folders->len) return;
    g_autoptr(GString) flags = g_string_new(NULL);
    for (guint i = 0; i < macros->len; i++) g_string_append_printf(flags, " -D%s", (char *)macros->pdata[i]);
    for (guint i = 0; i < MIN(folders->len, SHOWN_FOLDERS); i++) append_folder(flags, folders->pdata[i]);
    g_autofree char *shown = report_printable(flags->str + 1);
    bool colour = report_wants_colour(stderr);
    fprintf(stderr, "%s: assumed `%s`", colour ? "\033[1;36mnotice\033[0m" : "notice", shown);
    if (folders->len > SHOWN_FOLDERS) fprintf(stderr, " and %u more -I", folders->len - SHOWN_FOLDERS);
    if (names_root) print_root(project);
    fprintf(stderr, " to %s%s%s\n", macros->len ? "reach the GPU code" : "",
            macros->len && folders->len ? " and " : "", folders->len ? "find the project's headers" : "");
    fputs("   = help: to choose for yourself, pass the build's flags after `--`, or use `-p BUILD_DIR`\n\n",
          stderr);
}

void print_timings(const ProjectWork *work, AnalysisWork functions, gint64 reading, gint64 analysing) {
    fprintf(stderr,
            "timings: reading %.3f s (files parsed: %zu, from the cache: %zu; headers precompiled: %zu), "
            "analysis %.3f s (functions run: %zu, recalled: %zu)\n",
            (double)reading / G_USEC_PER_SEC, work->parsed_files, work->cached_files, work->built_headers,
            (double)analysing / G_USEC_PER_SEC, functions.analysed, functions.recalled);
}
