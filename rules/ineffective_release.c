// ineffective-release: the buffer is handed to a helper that only clears its own copy of the pointer.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LOST && incident->cleared; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *helper = step_callee_name(incident->cleared);
    writer_point_at(writer, incident->cleared, "this releases nothing");
    writer->finding.message = SAY(writer, "`%s` only clears its own copy of `%s`, which is then lost (%s)",
                                  helper, name, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->cleared, "only the helper's own parameter is set to null");
    tell_exits(writer, SAY(writer, "`%s` is lost here", name));
    tell_growth(writer);
    if (incident->verdict.obstacle.kind == OBSTACLE_IN_USE && writer_withholds_release(writer)) return;
    writer->finding.help =
        SAY(writer, "setting a pointer to null frees nothing: make `%s` release what it is given", helper);
}

const Rule RULE_INEFFECTIVE_RELEASE = {{"ineffective-release", "leak", LEVEL_WARNING}, fits, write_finding};
