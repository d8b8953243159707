// The run's verdict in one sentence, for the top of the HTML page.
#include "confirm/output/details.h"
#include "confirm/output/formats.h"

typedef struct {
    size_t leaks, growths, misuses;
    uint64_t lost_bytes, bytes_per_step;
    const char *broken_limit;
} Tally;

static Tally tally_results(const GArray *results) {
    Tally tally = {0};
    for (size_t i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (!result->fails_the_run) continue;
        if (result->finding.rule == runtime_rule(RULE_RUNTIME_PEAK)) {
            tally.broken_limit = result->finding.message;
        } else if (result->misuses->len) {
            tally.misuses++;
        } else if (result->growing->len) {
            tally.growths++;
            tally.bytes_per_step += result->bytes_per_iteration;
        } else {
            tally.leaks++;
            tally.lost_bytes += result->bytes;
        }
    }
    return tally;
}

static GString *next_clause(GString *text) { return text->len ? g_string_append(text, "; ") : text; }

const char *confirmation_headline(const Confirmation *confirmation, const char **mood) {
    Execution *run = confirmation->run;
    Tally tally = tally_results(confirmation->results);
    g_autoptr(GString) text =
        g_string_new(execution_fits(run, UINT64_MAX) ? "" : "the program ran out of memory");
    if (tally.broken_limit) g_string_append(next_clause(text), tally.broken_limit);
    if (tally.leaks)
        g_string_append_printf(next_clause(text), "%zu leak%s", tally.leaks, plural(tally.leaks));
    if (tally.lost_bytes) g_string_append_printf(text, " lost %s", bytes_text(tally.lost_bytes).text);
    if (tally.growths)
        g_string_append_printf(next_clause(text), "memory grows by %s with every step",
                               bytes_text(tally.bytes_per_step).text);
    if (tally.misuses)
        g_string_append_printf(next_clause(text), "%zu line%s misused a buffer", tally.misuses,
                               plural(tally.misuses));
    bool is_in_doubt =
        confirmation_is_incomplete(confirmation) || !execution_was_tracked(run) || run->is_stale;
    for (size_t i = 0; i < run->processes->len; i++)
        is_in_doubt |= !process_ended_well(run->processes->pdata[i]);
    *mood = verdict_name(text->len     ? VERDICT_CONFIRMED
                         : is_in_doubt ? VERDICT_NOT_EXERCISED
                                       : VERDICT_NOT_REPRODUCED);
    if (!text->len)
        return is_in_doubt ? "This run shows too little to be called clean"
                           : "This run showed no leak, growth or misuse";
    text->str[0] = g_ascii_toupper(text->str[0]);
    return arena_strdup(run->arena, text->str);
}
