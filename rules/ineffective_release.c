// ineffective-release: the buffer is handed to a helper that only clears its own copy of the pointer.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LOST && incident->cleared; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *helper = step_callee_name(incident->cleared);
    draft_point_at(draft, incident->cleared, "this releases nothing");
    draft->finding.message = SAY(draft, "`%s` only clears its own copy of `%s`, which is then lost (%s)",
                                 helper, name, phrase_buffers(draft));
    tell_acquisition(draft);
    tell_step(draft, incident->cleared, "only the helper's own parameter is set to null");
    tell_exits(draft, SAY(draft, "`%s` is lost here", name));
    tell_growth(draft);
    draft->finding.help = SAY(draft, "setting a pointer to null frees nothing: make `%s` do `%s`", helper,
                              phrase_release(draft, name));
}

const Rule RULE_INEFFECTIVE_RELEASE = {{"ineffective-release", "leak", LEVEL_WARNING}, fits, write_finding};
