// mismatched-free: a release that cannot release this buffer, or that is given the wrong pointer.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_WRONG_RELEASE; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *buffers = phrase_buffers(draft);
    const char *api = step_callee_name(step_innermost(incident->at));
    draft_point_at(draft, incident->at, "this does not release it");
    if (incident->wrong == WRONG_FAMILY) {
        draft->finding.message =
            SAY(draft, "`%s` is given to `%s`, which cannot release it (%s)", name, api, buffers);
        draft->finding.help = SAY(draft, "release it with `%s`",
                                  phrase_family_release(draft, incident->buffers[0].family, name));
    } else if (incident->wrong == WRONG_INTERIOR) {
        draft->finding.message =
            SAY(draft, "`%s` is given a pointer into the middle of `%s` (%s)", api, name, buffers);
        draft->finding.help = "release the pointer that the allocation gave";
    } else {
        draft->finding.message =
            SAY(draft, "`%s` is given the address of `%s`, not its value (%s)", api, name, buffers);
        draft->finding.help = SAY(draft, "pass `%s` without the `&`", name);
    }
    tell_acquisition(draft);
    tell_decisions(draft);
    tell_step(draft, incident->at, SAY(draft, "`%s` cannot release it", api));
}

const Rule RULE_MISMATCHED_FREE = {{"mismatched-free", "release", LEVEL_ERROR}, fits, write_finding};
