// The last stage: chooses and sorts findings, and writes them, the notices and the summary.
#ifndef GPULINT_REPORT_REPORT_H
#define GPULINT_REPORT_REPORT_H

#include "base/gap.h"
#include "report/finding.h"

#include "base/not_followed.h"
#include <cJSON.h>
#include <glib.h>
#include <stdio.h>

// The domain of the errors set here. Their messages are fit to print after "gpulint: error: ".
#define REPORT_ERROR g_quark_from_static_string("gpulint-report")

// ---- Choosing rules (selection.c)

typedef struct Selection Selection;

// `select` and `ignore` are NULL, or NULL-terminated lists whose items are rule ids and groups, separated by
// commas. With no `select`, every group but `advice` is on; selecting only `advice` adds it to those. An id
// wins over a group, and `ignore` wins a tie. Returns NULL for an unknown name.
Selection *selection_new(const RuleInfo *const *rules, size_t rule_count, const char *const *select,
                         const char *const *ignore, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

bool selection_has(const Selection *selection, const RuleInfo *rule);

// ---- A run's results (report.c)

// Sorts an array of Finding by file, line, column, rule and text, so that every run gives the same order.
void findings_sort(GArray *findings);

// Additions to a SARIF log. Either function may be NULL; `properties` is a JSON object to add members to.
typedef struct {
    void (*result)(cJSON *properties, const Finding *finding, size_t index, void *context);
    void (*run)(cJSON *properties, void *context);
    void *context;
} SarifProperties;

// An entry of a baseline whose finding is gone.
typedef struct {
    Location where;   // in the baseline
    const char *text; // what it recorded
    Level level;      // an error if it fails the run, else a note
} StaleEntry;

// Borrows everything that it points to.
typedef struct {
    const Finding *findings; // sorted, notes included
    size_t finding_count;
    const Gap *gaps; // in any order; repeats are dropped
    size_t gap_count;
    const RuleInfo *const *rules; // the selected ones; SARIF adds any other that a finding has
    size_t rule_count;
    const char *root;       // the project's; NULL for the working folder
    const char *repository; // where paths start for CI services; NULL for the root
    size_t file_count;      // the files to analyse, with those that failed
    size_t buffers_followed, buffers_not_followed;
    const NotFollowed *not_followed; // that many, by file and line
    SarifProperties properties;
    size_t suppressed_count, known_count; // findings left out by comments, and by the baseline
    const Finding *hidden;                // those of them that the chosen rules would report, sorted
    size_t hidden_count;
    bool lists_hidden; // in SARIF and JSON
    bool has_baseline;
    const StaleEntry *stale;
    size_t stale_count;
} Report;

size_t report_count(const Report *report, Level level);
// Whether a file could not be analysed at all, which calls for exit status 2.
bool report_has_failed_file(const Report *report);
const char *level_name(Level level);

// ---- Writing (output.c, and one file for each format)

typedef enum { FORMAT_TEXT, FORMAT_CONCISE, FORMAT_SARIF, FORMAT_JSON, FORMAT_GITHUB, FORMAT_GITLAB } Format;

bool format_from_name(const char *name, Format *format, GError **error);
// Whether it always has the notes, and can carry fixes.
bool format_is_complete(Format format);

typedef struct {
    Format format;
    bool show_notes; // SARIF and JSON always have them
    bool colour;
} ReportStyle;

// True on a terminal. NO_COLOR and TERM=dumb turn it off, and FORCE_COLOR turns it on anywhere.
bool report_wants_colour(FILE *stream);

// Returns the findings in a format; free with g_free. Text paths are relative to the working folder.
char *report_render(const Report *report, ReportStyle style);
// Writes the findings to standard output if `path` is NULL or "-", and otherwise as report_write_file does,
// without colour.
bool report_write(const Report *report, ReportStyle style, const char *path, GError **error);
// Replaces a regular file whole or not at all, and keeps its mode. A device or a pipe is written to.
bool report_write_file(const char *path, const char *text, GError **error);
// Likewise, but to standard output if `path` is NULL or "-".
bool report_write_text(const char *path, const char *text, GError **error);

// ---- For standard error (notices.c, summary.c)

// One notice for each cause of a gap, with what to do about it.
void report_print_notices(const Report *report, FILE *stream);
// One notice for each of gpulint's own limits that cost a buffer. With `all`, every buffer that was not
// followed.
void report_print_not_followed(const Report *report, bool all, FILE *stream);
// One line: files, buffers and findings. `notes_shown` is false if the output left notes out.
void report_print_summary(const Report *report, bool notes_shown, FILE *stream);

// A table of the counts by rule; free with g_free.
char *report_statistics(const Report *report, bool colour);

// Returns text with control characters and invalid UTF-8 made visible and harmless; free with g_free.
char *report_printable(const char *text);

// ---- The rules' pages (pages.c)

// For `gpulint explain`: the page of a rule or of each rule of a group, or the list of rules if `id` is NULL.
// Free with g_free. Returns NULL for an unknown name.
char *report_explain(const RuleInfo *const *rules, size_t rule_count, const char *id, bool colour,
                     GError **error);

#endif
