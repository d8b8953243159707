// leak-in-loop: acquired in a loop, and lost when the next iteration starts.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LOST && incident->is_in_loop; }

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *name = incident->name, *buffers = phrase_buffers(draft);
    const char *how_often =
        incident->decision_count || incident->needs_failure ? "some iterations" : "every iteration";
    draft_point_at(draft, incident->buffers[0].acquired,
                   incident->overwritten ? SAY(draft, "the previous iteration's %s is still live here", name)
                                         : "still live when the iteration ends");
    draft->finding.message = SAY(draft, "`%s` is lost on %s (%s%s)", name, how_often, buffers,
                                 draft->finding.bytes ? " each time" : "");
    tell_acquisition(draft);
    tell_decisions(draft);
    tell_step(draft, incident->overwritten, SAY(draft, "the next iteration overwrites `%s`", name));
    tell_exits(draft, SAY(draft, "the iteration ends with `%s` still live", name));
    tell_growth(draft);
    draft->finding.help = SAY(draft, "call `%s` before the next iteration", phrase_release(draft, name));
}

const Rule RULE_LEAK_IN_LOOP = {{"leak-in-loop", "leak", LEVEL_WARNING}, fits, write_finding};
