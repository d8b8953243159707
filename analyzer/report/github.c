// GitHub Actions' workflow commands, which put each cause on its line of a pull request. GitHub silently
// drops a step's annotations after the tenth of a level, so those past that are plain lines of the log.
#include "report/causes.h"
#include "report/formats.h"
#include "report/identity.h"
#include "report/notices.h"
#include "report/order.h"
#include "report/sarif_parts.h"

#include <string.h>

#define LINE_BREAK "%0A"

enum { MOST_ANNOTATIONS = 10, MOST_LISTED_BUFFERS = 30 };

typedef struct {
    Level level;
    const char *id;
    Location where;
    char *message;
    GPtrArray *details; // further lines
} Annotation;

// The runner decodes these escapes, so the user's text cannot end a property or start another command.
static void append_escaped(Printer *out, const char *text, const char *special) {
    g_autofree char *safe = report_printable(text);
    for (const char *at = safe; *at; at++) {
        if (strchr(special, *at))
            g_string_append_printf(out->text, "%%%02X", *at);
        else
            g_string_append_c(out->text, *at);
    }
}

static void append_line(Printer *out, const char *lead, const char *text) {
    if (!text) return;
    g_string_append(out->text, lead);
    append_escaped(out, text, "%");
}

static void append_place(Printer *out, const SarifPlaces *places, Location where) {
    g_autofree char *path = path_in_project(where.path, places->root);
    g_string_append(out->text, ",file=");
    append_escaped(out, path, "%:,");
    if (!where.line) return;
    Location shown = editor_location(places->sources, where);
    g_string_append_printf(out->text, ",line=%u,endLine=%u", shown.line, shown.end_line);
    // GitHub refuses columns on an annotation of several lines.
    if (shown.line == shown.end_line)
        g_string_append_printf(out->text, ",col=%u,endColumn=%u", shown.column, shown.end_column);
}

// The log shows only the message, so that repeats the place.
static void print_command(Printer *out, const SarifPlaces *places, const Annotation *annotation) {
    g_string_append_printf(out->text, "::%s title=gpulint (%s)",
                           annotation->level == LEVEL_NOTE ? "notice" : level_name(annotation->level),
                           annotation->id);
    if (annotation->where.path) append_place(out, places, annotation->where);
    g_autofree char *place = location_for_display(annotation->where, places->root);
    append_line(out, "::", place);
    append_line(out, ": ", annotation->message);
    for (guint i = 0; i < annotation->details->len; i++)
        append_line(out, LINE_BREAK, annotation->details->pdata[i]);
    end_line(out);
}

// The runner also takes `##[` anywhere in a plain line for a command.
static void print_plainly(Printer *out, const SarifPlaces *places, const Annotation *annotation) {
    g_autofree char *place = location_for_display(annotation->where, places->root);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s[%s]: %s: %s", level_name(annotation->level), annotation->id, place,
                    annotation->message);
    g_string_replace(line, "##[", "## [", 0);
    append_styled(out, NULL, "%s", line->str);
    end_line(out);
}

// ---- What to annotate

static void clear_annotation(void *data) {
    g_free(((Annotation *)data)->message);
    g_ptr_array_unref(((Annotation *)data)->details);
}

// Takes the message, and returns the annotation's details.
static GPtrArray *add(GArray *annotations, Level level, const char *id, Location where, char *message) {
    Annotation annotation = {level, id, where, message, g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(annotations, annotation);
    return annotation.details;
}

static void add_help(GPtrArray *details, const char *help) {
    g_ptr_array_add(details, g_strconcat("help: ", help, NULL));
}

static void add_cause(GArray *annotations, const GPtrArray *cause, const char *root) {
    const Finding *first = cause->pdata[0];
    GPtrArray *details =
        add(annotations, first->level, first->rule->id, cause_place(cause), cause_headline(cause));
    for (size_t i = 0; cause->len == 1 && i < first->note_count; i++)
        g_ptr_array_add(details, g_strdup(first->notes[i]));
    for (guint i = 0; cause->len > 1 && i < MIN(cause->len, MOST_LISTED_BUFFERS); i++)
        g_ptr_array_add(details, cause_member(cause->pdata[i], root));
    if (cause->len > MOST_LISTED_BUFFERS)
        g_ptr_array_add(details, g_strdup_printf("and %u more", cause->len - MOST_LISTED_BUFFERS));
    g_autoptr(GPtrArray) helps = cause_helps(cause);
    for (guint i = 0; i < MIN(helps->len, MOST_LISTED_BUFFERS); i++) add_help(details, helps->pdata[i]);
}

static void add_gaps(GArray *annotations, const GArray *gaps, Level level) {
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        if (level != (gap->kind == GAP_FILE_FAILED ? LEVEL_ERROR : LEVEL_NOTE)) continue;
        g_autofree char *advice = gap_advice(gap);
        add_help(add(annotations, level, gap_id(gap->kind), gap->where, gap_problem(gap)), advice);
    }
}

// In order of importance: a file that was not analysed may hide anything.
static GArray *annotations_for(const Report *report, bool show_notes, const char *root) {
    GArray *annotations = g_array_new(false, false, sizeof(Annotation));
    g_array_set_clear_func(annotations, clear_annotation);
    g_autoptr(GArray) gaps = report_sorted_gaps(report);
    add_gaps(annotations, gaps, LEVEL_ERROR);
    g_autoptr(GPtrArray) causes = report_causes(report, show_notes);
    for (guint i = 0; i < causes->len; i++) add_cause(annotations, causes->pdata[i], root);
    for (const StaleEntry *entry = report->stale; entry < report->stale + report->stale_count; entry++)
        add_help(add(annotations, entry->level, STALE_ID, entry->where, stale_problem(entry)), STALE_ADVICE);
    add_gaps(annotations, gaps, LEVEL_NOTE);
    return annotations;
}

// ---- The limit

// Turns the number of each level into how many fit, and returns how many do not. Saying so takes a notice.
static size_t fit(size_t *counts) {
    size_t cut = 0;
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--) {
        bool needs_notice = level == LEVEL_NOTE && (cut || counts[level] > MOST_ANNOTATIONS);
        size_t room = MIN(counts[level], (size_t)MOST_ANNOTATIONS - needs_notice);
        cut += counts[level] - room;
        counts[level] = room;
    }
    return cut;
}

void github_render(const Report *report, bool show_notes, Printer *out) {
    g_autoptr(Sources) sources = sources_new();
    g_autofree char *root = report_repository(report);
    SarifPlaces places = {sources, root};
    g_autoptr(GArray) annotations = annotations_for(report, show_notes, root);
    size_t room[LEVEL_ERROR + 1] = {0};
    for (guint i = 0; i < annotations->len; i++) room[g_array_index(annotations, Annotation, i).level]++;
    size_t cut = fit(room);
    for (guint i = 0; i < annotations->len; i++) {
        const Annotation *annotation = &g_array_index(annotations, Annotation, i);
        (room[annotation->level] ? print_command : print_plainly)(out, &places, annotation);
        room[annotation->level] -= room[annotation->level] > 0;
    }
    if (cut)
        g_string_append_printf(
            out->text,
            "::notice title=gpulint::%zu more of %u %s only in this step's log, since GitHub "
            "shows %d annotations of each level\n",
            cut, annotations->len, cut == 1 ? "is" : "are", MOST_ANNOTATIONS);
}
