// use-after-move: a move consumed the buffer, and the old pointer is used or released.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return (incident->kind == INCIDENT_LATE_USE || incident->kind == INCIDENT_SECOND_RELEASE) &&
           incident->is_consumed;
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *verb = incident->kind == INCIDENT_LATE_USE ? "used" : "released";
    writer_point_at(writer, incident->at, "this is the old pointer");
    writer->finding.message = SAY(writer, "`%s` is %s after `%s` moved it and released the original (%s)",
                                  name, verb, step_callee_name(incident->moved), phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->released, "the move releases the original");
    tell_decisions(writer);
    tell_step(writer, incident->at, SAY(writer, "`%s` is %s", name, verb));
    writer->finding.help = SAY(writer, "assign the result of %s to `%s`, or use the result here",
                               phrase_call(writer, incident->moved), name);
}

const Rule RULE_USE_AFTER_MOVE = {{"use-after-move", "move", LEVEL_ERROR}, fits, write_finding};
