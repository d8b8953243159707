// leak-on-path: some paths release the buffer or hand it on, and another loses it.
#include "rules/rule.h"

#include <string.h>

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->is_kept_elsewhere;
}

static const char *list_exits(Draft *draft) {
    const Incident *incident = draft->incident;
    if (!incident->exit_count) return "the end of its scope";
    const char *list = phrase_place(draft, incident->exits[0]);
    for (uint32_t i = 1; i < incident->exit_count; i++)
        if (incident->exits[i].line != incident->exits[i - 1].line)
            list = SAY(draft, "%s, %u", list, incident->exits[i].line);
    return list;
}

// A decision is about the operand of a `!`, but the reader of a note sees the whole condition.
static bool is_negated(Draft *draft, Location operand) {
    SourceLine line;
    if (!sources_line(draft->sources, operand.path, operand.line, &line)) return false;
    bool negated = false;
    for (size_t at = source_line_offset(line, operand.column); at > 0 && strchr("!( \t", line.text[at - 1]);
         at--)
        negated ^= line.text[at - 1] == '!';
    return negated;
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *release = phrase_release(draft, name);
    draft_point_at(draft, incident->buffers[0].acquired, "released or handed on only on some paths");
    draft->finding.message = SAY(draft, "`%s` is lost on some paths through `%s` (%s)", name,
                                 draft->finding.function, phrase_buffers(draft));
    tell_acquisition(draft);
    tell_decisions(draft);
    tell_exits(draft, SAY(draft, "`%s` is lost here", name));
    if (incident->decision_count) {
        const Decision *last = &incident->decisions[incident->decision_count - 1];
        draft_note(draft, SAY(draft, "lost when the condition at %s is %s", phrase_place(draft, last->where),
                              last->is_taken != is_negated(draft, last->where) ? "true" : "false"));
    }
    tell_growth(draft);
    draft->finding.help = SAY(draft, "call `%s` before leaving at %s", release, list_exits(draft));
}

const Rule RULE_LEAK_ON_PATH = {{"leak-on-path", "leak", LEVEL_WARNING}, fits, write_finding};
