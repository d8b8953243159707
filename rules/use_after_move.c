// use-after-move: a move consumed the buffer, and the old pointer is used or released.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return (incident->kind == INCIDENT_LATE_USE || incident->kind == INCIDENT_SECOND_RELEASE) &&
           incident->is_consumed;
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *verb = incident->kind == INCIDENT_LATE_USE ? "used" : "released";
    draft_point_at(draft, incident->at, "this is the old pointer");
    draft->finding.message = SAY(draft, "`%s` is %s after `%s` moved it and released the original (%s)", name,
                                 verb, step_callee_name(incident->moved), phrase_buffers(draft));
    tell_acquisition(draft);
    tell_step(draft, incident->released, "the move releases the original");
    tell_decisions(draft);
    tell_step(draft, incident->at, SAY(draft, "`%s` is %s", name, verb));
    draft->finding.help = SAY(draft, "assign the result of %s to `%s`, or use the result here",
                              phrase_call(draft, incident->moved), name);
}

const Rule RULE_USE_AFTER_MOVE = {{"use-after-move", "move", LEVEL_ERROR}, fits, write_finding};
