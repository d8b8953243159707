// overwritten: the last pointer to a live buffer is overwritten.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->overwritten;
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name;
    draft_point_at(draft, step_innermost(incident->overwritten), "the old one has not been released");
    draft->finding.message =
        SAY(draft,
            incident->is_refill ? "`%s` is filled again without releasing what it held (%s)"
                                : "`%s` is overwritten while it is still live (%s)",
            name, phrase_buffers(draft));
    tell_acquisition(draft);
    tell_decisions(draft);
    tell_step(draft, incident->overwritten,
              SAY(draft, "the last pointer to the old `%s` is overwritten", name));
    if (incident->filler) draft_note(draft, SAY(draft, "`%s` has filled it before", incident->filler));
    tell_growth(draft);
    draft->finding.help = SAY(draft, "call `%s` before this store", phrase_release(draft, name));
}

const Rule RULE_OVERWRITTEN = {{"overwritten", "leak", LEVEL_WARNING}, fits, write_finding};
