// escape-dangling: a function leaves a pointer where it outlives the call, and releases the buffer.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_DANGLING; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *buffers = phrase_buffers(draft), *place = incident->source;
    draft_point_at(draft, incident->stored, "this pointer outlives the buffer");
    const char *function = draft->finding.function, *release = phrase_call(draft, incident->released);
    draft->finding.message =
        place ? SAY(draft, "`%s` still points to `%s` when `%s` returns, but that is released (%s)", place,
                    name, function, buffers)
              : SAY(draft, "`%s` returns `%s`, which it has released (%s)", function, name, buffers);
    tell_acquisition(draft);
    if (place) tell_step(draft, incident->stored, SAY(draft, "`%s` is made to point to it", place));
    tell_decisions(draft);
    tell_step(draft, incident->released, SAY(draft, "`%s` is released", name));
    if (!place) tell_step(draft, incident->stored, "the released pointer is returned");
    draft_note(draft, SAY(draft, "released by %s", release));
    draft->finding.help =
        place ? SAY(draft, "give `%s` a buffer of its own, or set it to null before returning", place)
              : "leave the release to the caller, or return a copy";
}

const Rule RULE_ESCAPE_DANGLING = {{"escape-dangling", "escape", LEVEL_ERROR}, fits, write_finding};
