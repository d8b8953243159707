// double-free: a buffer is released twice.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_SECOND_RELEASE; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *first = phrase_call(draft, incident->released);
    bool is_same_call = incident->at->instruction == incident->released->instruction;
    draft_point_at(draft, incident->at, "released again here");
    draft->finding.message = SAY(draft, "`%s` is released twice (%s)", name, phrase_buffers(draft));
    tell_acquisition(draft);
    tell_step(draft, incident->released, "it is released");
    tell_decisions(draft);
    tell_step(draft, incident->at, "it is released again");
    draft_note(draft, is_same_call ? "this same call has released it before"
                                   : SAY(draft, "first released by %s", first));
    draft->finding.help = "release it once, or set every pointer to it to null after the first release";
}

const Rule RULE_DOUBLE_FREE = {{"double-free", "release", LEVEL_ERROR}, fits, write_finding};
