// use-after-free: a buffer is used after its release.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LATE_USE; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *release = phrase_call(draft, incident->released);
    draft_point_at(draft, incident->at, "used here");
    draft->finding.message =
        SAY(draft, "`%s` is used after it was released (%s)", name, phrase_buffers(draft));
    tell_acquisition(draft);
    tell_step(draft, incident->released, "it is released");
    tell_decisions(draft);
    tell_step(draft, incident->at, "it is used");
    draft->finding.help = SAY(draft, "move the release, %s, after the last use", release);
}

const Rule RULE_USE_AFTER_FREE = {{"use-after-free", "release", LEVEL_ERROR}, fits, write_finding};
