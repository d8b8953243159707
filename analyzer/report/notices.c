// Tells the user what was not analysed and what to do about it, once for each cause.
#include "report/notices.h"

#include "report/formats.h"
#include "report/order.h"

#include <string.h>

// A header or a macro explains all of its places, so a few will do. Other places each have their own story.
enum { PLACES_OF_ONE_CAUSE = 3, PLACES_OF_MANY_CAUSES = 12, CAUSES_IN_FULL = 4 };

static bool subject_is_cause(GapKind kind) { return kind == GAP_MISSING_HEADER || kind == GAP_SKIPPED_CODE; }

static bool is_identifier(const char *text) {
    if (!text || !*text) return false;
    while (g_ascii_isalnum(*text) || *text == '_') text++;
    return !*text;
}

const char *gap_id(GapKind kind) {
    static const char *const ids[] = {
        [GAP_FILE_FAILED] = "file-failed",   [GAP_MISSING_HEADER] = "missing-header",
        [GAP_LOST_CODE] = "lost-code",       [GAP_SKIPPED_CODE] = "skipped-code",
        [GAP_SKIPPED_FILE] = "skipped-file", [GAP_UNUSED_INPUT] = "unused-input",
        [GAP_BUDGET] = "budget-exhausted",
    };
    return ids[kind];
}

char *gap_headline(const Gap *gap) {
    switch (gap->kind) {
    case GAP_FILE_FAILED: return g_strdup("not analysed");
    case GAP_MISSING_HEADER:
        if (!gap->subject) return g_strdup("a header was not found, so code that needs it may be left out");
        return g_strdup_printf("header `%s` was not found, so code that needs it may be left out",
                               gap->subject);
    case GAP_LOST_CODE: return g_strdup("some code did not parse, and the buffers in it were not followed");
    case GAP_SKIPPED_CODE:
        if (!gap->subject) return g_strdup("the preprocessor left out GPU code, which was not analysed");
        return g_strdup_printf("GPU code that depends on `%s` was not analysed", gap->subject);
    case GAP_SKIPPED_FILE: return g_strdup("some files with GPU code were passed over");
    case GAP_UNUSED_INPUT: return g_strdup("some settings or compiler flags were not applied");
    case GAP_BUDGET: break;
    }
    return g_strdup("some code was too large or too tangled to follow to its end");
}

char *gap_detail(const Gap *gap) {
    if (!gap->subject || subject_is_cause(gap->kind) || gap->kind == GAP_FILE_FAILED)
        return g_strdup(gap->cause);
    return g_strdup_printf("in `%s`%s%s", gap->subject, gap->cause ? ": " : "", gap->cause ? gap->cause : "");
}

char *gap_problem(const Gap *gap) {
    g_autofree char *headline = gap_headline(gap);
    g_autofree char *detail = gap_detail(gap);
    return detail ? g_strdup_printf("%s (%s)", headline, detail) : g_steal_pointer(&headline);
}

static char *advice_on_skipped_code(const Gap *gap) {
    bool needs_undefined = gap->subject && gap->subject[0] == '!';
    const char *macro = needs_undefined ? gap->subject + 1 : gap->subject;
    if (!is_identifier(macro)) return g_strdup("pass the GPU build's `-D` flags after `--`");
    g_autofree char *example =
        gap->cause ? g_strdup("")
                   : g_strdup_printf(", such as `-- -%c%s`", needs_undefined ? 'U' : 'D', macro);
    return g_strdup_printf("run again with that build's flags%s; or list `%s` under `ignore-branches` in the "
                           "settings",
                           example, macro);
}

char *gap_advice(const Gap *gap) {
    switch (gap->kind) {
    case GAP_FILE_FAILED: return g_strdup("correct the cause, or leave the file out");
    case GAP_MISSING_HEADER:
        return g_strdup(
            "add its folder with `-- -I DIR`, or name the folder of compile_commands.json with `-p`");
    case GAP_LOST_CODE:
        return g_strdup("correct the error, or pass the build's flags after `--` or through `-p BUILD_DIR`");
    case GAP_SKIPPED_CODE: return advice_on_skipped_code(gap);
    case GAP_SKIPPED_FILE:
        return g_strdup("name them to have them analysed, or list them under `exclude` in the settings");
    case GAP_UNUSED_INPUT:
        return g_strdup("do as each line says, or choose with `--config FILE` and `-p BUILD_DIR`");
    case GAP_BUDGET: break;
    }
    return g_strdup("split the function, or check it at run time with `gpulint confirm`");
}

char *stale_problem(const StaleEntry *entry) {
    return g_strdup_printf("this entry of the baseline is stale: %s", entry->text);
}

static bool share_a_notice(const Gap *a, const Gap *b) {
    return a->kind == b->kind && (!subject_is_cause(a->kind) || g_strcmp0(a->subject, b->subject) == 0);
}

static size_t count_in_same_file(const Gap *gaps, size_t count) {
    size_t same = 1;
    while (same < count && g_strcmp0(gaps[same].where.path, gaps->where.path) == 0) same++;
    return same;
}

static size_t count_files(const Gap *gaps, size_t count) {
    size_t files = 0;
    for (size_t i = 0; i < count; i += count_in_same_file(gaps + i, count - i)) files++;
    return files;
}

static void print_place(Printer *out, const Gap *gap, size_t others, const char *folder) {
    g_autofree char *place = location_for_display(gap->where, folder);
    g_autofree char *detail = gap_detail(gap);
    append_styled(out, STYLE_BLUE, "  -->");
    append_styled(out, NULL, " %s%s%s", place, detail ? ": " : "", detail ? detail : "");
    if (others) append_styled(out, NULL, " (and %zu more in this file)", others);
    end_line(out);
}

static void print_places(Printer *out, const Gap *gaps, size_t count, const char *folder) {
    size_t limit = subject_is_cause(gaps->kind) ? PLACES_OF_ONE_CAUSE : PLACES_OF_MANY_CAUSES;
    size_t at = 0;
    for (size_t shown = 0; shown < limit && at < count; shown++) {
        size_t in_file = count_in_same_file(gaps + at, count - at);
        print_place(out, gaps + at, in_file - 1, folder);
        at += in_file;
    }
    size_t rest = count_files(gaps + at, count - at);
    if (!rest) return;
    append_styled(out, NULL, "      and %zu more file%s (`--format sarif` lists every place)", rest,
                  plural(rest));
    end_line(out);
}

// Failed files change the exit status, so none of them is left off the list.
static void print_failures(Printer *out, const Gap *gaps, size_t count, const char *folder) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = path_for_display(gaps[i].where.path, folder);
        append_styled(out, STYLE_RED, "error");
        append_styled(out, STYLE_BOLD, ": %s was not analysed", path);
        if (gaps[i].cause) append_styled(out, STYLE_BOLD, ": %s", gaps[i].cause);
        end_line(out);
    }
}

static void print_notice(Printer *out, const Gap *gaps, size_t count, const char *folder) {
    if (gaps->kind == GAP_FILE_FAILED) {
        print_failures(out, gaps, count, folder);
    } else {
        g_autofree char *headline = gap_headline(gaps);
        size_t files = count_files(gaps, count);
        append_styled(out, STYLE_CYAN, "notice");
        append_styled(out, STYLE_BOLD, ": %s", headline);
        if (files > 1) append_styled(out, STYLE_BOLD, " (%zu files)", files);
        end_line(out);
        print_places(out, gaps, count, folder);
    }
    g_autofree char *advice = gap_advice(gaps);
    append_styled(out, STYLE_BLUE, "   =");
    append_styled(out, STYLE_BOLD, " help:");
    append_styled(out, NULL, " %s", advice);
    end_line(out);
    end_line(out);
}

static size_t count_in_notice(const Gap *gaps, size_t count) {
    size_t same = 1;
    while (same < count && share_a_notice(gaps, gaps + same)) same++;
    return same;
}

// The rest of a long list of headers or macros is only named. Returns how many gaps that covers.
static size_t print_further_causes(Printer *out, const Gap *gaps, size_t count) {
    append_styled(out, STYLE_CYAN, "notice");
    append_styled(out, STYLE_BOLD, ": the same goes for");
    size_t at = 0;
    for (; at < count && gaps[at].kind == gaps->kind; at += count_in_notice(gaps + at, count - at))
        append_styled(out, NULL, "%s `%s`", at ? "," : "", gaps[at].subject ? gaps[at].subject : "?");
    end_line(out);
    end_line(out);
    return at;
}

void report_print_notices(const Report *report, FILE *stream) {
    g_autoptr(GArray) gaps = report_sorted_gaps(report);
    g_autofree char *folder = resolved_folder(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Printer out = {text, report_wants_colour(stream)};
    const Gap *all = (const Gap *)gaps->data;
    for (size_t at = 0, causes = 0; at < gaps->len; causes++) {
        if (at && all[at].kind != all[at - 1].kind) causes = 0;
        size_t count = count_in_notice(all + at, gaps->len - at);
        if (causes < CAUSES_IN_FULL)
            print_notice(&out, all + at, count, folder);
        else
            count = print_further_causes(&out, all + at, gaps->len - at);
        at += count;
    }
    fputs(text->str, stream);
}
