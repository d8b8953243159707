// escape-accumulates: each iteration adds a buffer to a container that nothing drains.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->accumulated; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->accumulated_name, *buffers = phrase_buffers(draft);
    draft_point_at(draft, incident->accumulated, "one more is added on every iteration");
    draft->finding.subject = name;
    draft->finding.message =
        SAY(draft, "every iteration's `%s` is kept in a container, and none is ever released (%s%s)", name,
            buffers, draft->finding.bytes ? " each time" : "");
    tell_acquisition(draft);
    tell_step(draft, incident->accumulated, "it is added to the container");
    tell_growth(draft);
    draft->finding.help =
        SAY(draft,
            incident->buffers[0].family->is_memory ? "keep a host copy of the value and call `%s`, or "
                                                     "release each element when the container is done"
                                                   : "call `%s` for each element when the container is done",
            phrase_release(draft, name));
}

const Rule RULE_ESCAPE_ACCUMULATES = {{"escape-accumulates", "escape", LEVEL_WARNING}, fits, write_finding};
