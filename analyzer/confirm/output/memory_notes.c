// The peak's largest lines and each shortage as findings, for the formats that have nothing but findings.
#include "confirm/judge/runtime_findings.h"
#include "confirm/output/details.h"
#include "confirm/output/formats.h"
#include "confirm/output/memory_words.h"

enum { LINES_SHOWN = 5 };

static void add_note(GArray *findings, Finding finding, Level level, const char *message) {
    finding.level = level;
    finding.message = message;
    if (finding.where.path) g_array_append_val(findings, finding);
}

static void add_peak(const Confirmation *confirmation, const Peak *peak, GArray *findings) {
    Execution *run = confirmation->run;
    g_autoptr(GArray) shares = shares_of_peak(confirmation, peak);
    for (size_t i = 0; i < MIN(shares->len, LINES_SHOWN); i++) {
        const Share *share = &g_array_index(shares, Share, i);
        add_note(findings, finding_at_user_line(runtime_rule(RULE_RUNTIME_PEAK), share->stack), LEVEL_NOTE,
                 arena_printf(run->arena, "this line holds %s%s, in %s, at the peak of %s",
                              bytes_text(share->bytes).text, share->is_cache ? " of cache" : "",
                              buffers_text(share->count, share->line->kind).text, peak_text(run, peak)));
    }
}

static void add_shortage(const Confirmation *confirmation, const Shortage *shortage, GArray *findings) {
    Execution *run = confirmation->run;
    g_autoptr(GArray) shares = shares_of_shortage(confirmation, shortage);
    g_autoptr(GPtrArray) details = shortage_details(run, shortage, shares);
    g_autoptr(GString) message = g_string_new("out of memory: ");
    g_string_append(message, shortage_text(run, shortage));
    for (size_t i = 0; i < details->len; i++)
        g_string_append_printf(message, "; %s", (const char *)details->pdata[i]);
    add_note(findings, finding_at_call(runtime_rule(RULE_RUNTIME_PEAK), shortage->stack),
             run->launch.device_bytes ? LEVEL_ERROR : LEVEL_NOTE, arena_strdup(run->arena, message->str));
}

void memory_notes_append(const Confirmation *confirmation, GArray *findings) {
    g_autoptr(GPtrArray) shortages = shortages_to_show(confirmation->run);
    for (size_t i = 0; i < shortages->len; i++) add_shortage(confirmation, shortages->pdata[i], findings);
    const Peak *peak = execution_peak(confirmation->run);
    if (peak) add_peak(confirmation, peak, findings);
}
