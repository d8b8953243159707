// never-freed: no path releases the buffer or hands it on. One that a global holds at exit is only a note.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST || incident->kind == INCIDENT_KEPT;
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *buffers = phrase_buffers(draft),
               *release = phrase_release(draft, name);
    if (incident->kind == INCIDENT_KEPT) {
        draft_point_at(draft, incident->stored, "kept for the life of the process");
        draft->finding.level = LEVEL_NOTE;
        draft->finding.message = SAY(draft, "`%s` is still held when the program ends (%s)", name, buffers);
        draft->finding.help = SAY(draft, "call `%s` at shutdown", release);
    } else if (incident->released) {
        draft_point_at(draft, incident->buffers[0].acquired, "only some of these are released");
        draft->finding.message = SAY(draft, "one `%s` is never released (%s)", name, buffers);
        draft->finding.help = SAY(draft, "make %s reach every one", phrase_call(draft, incident->released));
    } else {
        draft_point_at(draft, incident->buffers[0].acquired, "nothing releases this or hands it on");
        draft->finding.message = SAY(draft, "`%s` is never released (%s)", name, buffers);
        draft->finding.help =
            SAY(draft, "call `%s` after its last use in `%s`", release, draft->finding.function);
    }
    tell_acquisition(draft);
    tell_decisions(draft);
    tell_exits(draft, SAY(draft, "`%s` is lost here", name));
    tell_growth(draft);
}

const Rule RULE_NEVER_FREED = {{"never-freed", "leak", LEVEL_WARNING}, fits, write_finding};
