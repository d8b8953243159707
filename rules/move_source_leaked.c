// move-source-leaked: `t = move(t)`, where the move copies, leaves the source unreachable.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->moved && incident->overwritten;
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Step *store = incident->overwritten, *call = incident->moved;
    // Both may lie in a callee that moves its caller's fields.
    for (; store->inner && call->inner && store->instruction == call->instruction; store = store->inner)
        call = call->inner;
    const char *name = incident->name, *move = step_callee_name(call);
    writer_point_at(writer, store, "the original is still live, and now has no name");
    writer->finding.message =
        SAY(writer, "`%s` is replaced by the copy that `%s` makes, and the original is lost (%s)", name, move,
            phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->moved, "the copy is made; the original is not released");
    tell_step(writer, incident->overwritten, "the copy replaces the last pointer to the original");
    tell_growth(writer);
    // The move reads the original, which is why the release cannot simply go before it.
    if (incident->verdict.obstacle.kind != OBSTACLE_READ_THERE && writer_withholds_release(writer)) return;
    writer->finding.help = SAY(
        writer, "put the copy in another variable, and release the original with `%s` before assigning it",
        phrase_releaser(writer));
}

const Rule RULE_MOVE_SOURCE_LEAKED = {{"move-source-leaked", "move", LEVEL_WARNING}, fits, write_finding};
