// The last line of a run. It says how much was looked at, so that no findings is not mistaken for no bugs.
#include "report/causes.h"
#include "report/formats.h"

static size_t count_failed_files(const Report *report) {
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < report->gap_count; i++) {
        const Gap *gap = &report->gaps[i];
        if (gap->kind == GAP_FILE_FAILED && gap->where.path) g_hash_table_add(paths, (void *)gap->where.path);
    }
    return g_hash_table_size(paths);
}

static void append_coverage(Printer *out, const Report *report) {
    size_t files = report->file_count, failed = MIN(count_failed_files(report), files);
    append_styled(out, NULL, "Analysed ");
    if (failed) append_styled(out, NULL, "%zu of ", files - failed);
    append_styled(out, NULL, "%zu file%s (%zu buffer%s followed, %zu not followed): ", files, plural(files),
                  report->buffers_followed, plural(report->buffers_followed), report->buffers_not_followed);
}

static void append_findings(Printer *out, const Report *report, bool notes_shown) {
    static const Level worst_first[] = {LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTE};
    const char *separator = "";
    for (size_t i = 0; i < G_N_ELEMENTS(worst_first); i++) {
        Level level = worst_first[i];
        size_t count = report_count(report, level);
        if (!count) continue;
        append_styled(out, NULL, "%s", separator);
        append_styled(out, level_style(level), "%zu %s%s", count, level_name(level), plural(count));
        if (level == LEVEL_NOTE && !notes_shown)
            append_styled(out, NULL, " (--notes shows %s)", count == 1 ? "it" : "them");
        separator = ", ";
    }
    g_autoptr(GPtrArray) causes = report_causes(report, true);
    if (causes->len < report->finding_count)
        append_styled(out, NULL, "; %u cause%s in all", causes->len, plural(causes->len));
    if (!report->finding_count)
        append_styled(out, report->gap_count || report->buffers_not_followed ? NULL : STYLE_GREEN,
                      report->known_count ? "no new findings" : "no findings");
    if (report->known_count) append_styled(out, NULL, "; %zu in the baseline", report->known_count);
    if (report->stale_count) append_styled(out, NULL, "; %zu stale", report->stale_count);
    if (report->suppressed_count) append_styled(out, NULL, "; %zu suppressed", report->suppressed_count);
}

void report_print_summary(const Report *report, bool notes_shown, FILE *stream) {
    g_autoptr(GString) text = g_string_new(NULL);
    Printer out = {text, report_wants_colour(stream)};
    append_coverage(&out, report);
    append_findings(&out, report, notes_shown);
    if (report->gap_count) {
        append_styled(&out, NULL, "; ");
        append_styled(&out, STYLE_YELLOW, "some code was not analysed (see above)");
    }
    end_line(&out);
    fputs(text->str, stream);
}
