// leak-on-path: some paths release the buffer or hand it on, and another loses it.
#include "rules/rule.h"

#include <string.h>

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->is_kept_elsewhere;
}

// A decision is about the operand of a `!`, but the reader of a note sees the whole condition.
static bool is_negated(FindingWriter *writer, Location operand) {
    SourceLine line;
    if (!sources_line(writer->sources, operand.path, operand.line, &line)) return false;
    bool negated = false;
    for (size_t at = source_line_offset(line, operand.column); at > 0 && strchr("!( \t", line.text[at - 1]);
         at--)
        negated ^= line.text[at - 1] == '!';
    return negated;
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name;
    writer_point_at(writer, incident->buffers[0].acquired, "released or handed on only on some paths");
    writer->finding.message = SAY(writer, "`%s` is lost on some paths through `%s` (%s)", name,
                                  writer->finding.function, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_decisions(writer);
    tell_exits(writer, SAY(writer, "`%s` is lost here", name));
    if (incident->decision_count) {
        const Decision *last = &incident->decisions[incident->decision_count - 1];
        writer_note(writer,
                    SAY(writer, "lost when the condition at %s is %s", phrase_place(writer, last->where),
                        last->is_taken != is_negated(writer, last->where) ? "true" : "false"));
    }
    tell_growth(writer);
    if (writer_withholds_release(writer)) return;
    writer->finding.help =
        SAY(writer, "call `%s` before leaving at %s", phrase_release(writer), phrase_exits(writer));
}

const Rule RULE_LEAK_ON_PATH = {{"leak-on-path", "leak", LEVEL_WARNING}, fits, write_finding};
