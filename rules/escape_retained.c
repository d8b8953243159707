// escape-retained: the code drops its reference to a buffer, but a result that is never released holds
// another.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LOST && incident->retained; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name;
    draft_point_at(draft, incident->received, SAY(draft, "this holds a reference to %s", incident->retained));
    draft->finding.message =
        SAY(draft, "`%s` is never released, and keeps `%s` alive although that was released (%s)", name,
            incident->retained, phrase_buffers(draft));
    tell_acquisition(draft);
    tell_exits(draft, SAY(draft, "`%s` is lost here, with its reference", name));
    tell_growth(draft);
    draft->finding.help = SAY(draft, "call `%s` once its value has been read", phrase_release(draft, name));
}

const Rule RULE_ESCAPE_RETAINED = {{"escape-retained", "escape", LEVEL_WARNING}, fits, write_finding};
