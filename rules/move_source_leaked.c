// move-source-leaked: `t = move(t)`, where the move copies, leaves the source unreachable.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->moved && incident->overwritten;
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const Step *store = incident->overwritten, *call = incident->moved;
    // Both may lie in a callee that moves its caller's fields.
    for (; store->inner && call->inner && store->instruction == call->instruction; store = store->inner)
        call = call->inner;
    const char *name = incident->name, *move = step_callee_name(call);
    draft_point_at(draft, store, "the original is still live, and now has no name");
    draft->finding.message =
        SAY(draft, "`%s` is replaced by the copy that `%s` makes, and the original is lost (%s)", name, move,
            phrase_buffers(draft));
    tell_acquisition(draft);
    tell_step(draft, incident->moved, "the copy is made; the original is not released");
    tell_step(draft, incident->overwritten, "the copy replaces the last pointer to the original");
    tell_growth(draft);
    draft->finding.help = SAY(draft, "put the copy in another variable, and call `%s` before assigning it",
                              phrase_release(draft, name));
}

const Rule RULE_MOVE_SOURCE_LEAKED = {{"move-source-leaked", "move", LEVEL_WARNING}, fits, write_finding};
