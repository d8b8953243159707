// churn-in-loop: each iteration allocates and frees the same size, or trims a pool.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_CHURN || incident->kind == INCIDENT_TRIM;
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *loop = phrase_place(draft, incident->loop);
    draft->finding.loop = incident->loop;
    if (incident->kind == INCIDENT_TRIM) {
        const char *api = step_callee_name(step_innermost(incident->at));
        draft_point_at(draft, incident->at, "the next iteration has to allocate it all again");
        draft->finding.subject = api;
        draft->finding.message =
            SAY(draft, "`%s` empties the pool on every iteration, which is slow and lowers no peak", api);
        draft->finding.help = SAY(draft, "trim once, after the loop at %s", loop);
        tell_step(draft, incident->at, "the pool is trimmed");
        return;
    }
    draft_point_at(draft, incident->at, "the same size every time");
    draft->finding.message =
        SAY(draft, "`%s` is allocated and released on every iteration, which is slow (%s)", incident->name,
            phrase_buffers(draft));
    draft->finding.help = SAY(draft, "allocate it once before the loop at %s, and release it after", loop);
    tell_acquisition(draft);
    tell_step(draft, incident->released, "it is released");
}

const Rule RULE_CHURN_IN_LOOP = {{"churn-in-loop", "advice", LEVEL_NOTE}, fits, write_finding};
