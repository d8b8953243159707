// double-free: a buffer is released twice.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_SECOND_RELEASE; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *first = phrase_call(writer, incident->released);
    bool is_same_call = incident->at->instruction == incident->released->instruction;
    writer_point_at(writer, incident->at, "released again here");
    writer->finding.message = SAY(writer, "`%s` is released twice (%s)", name, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->released, "it is released");
    tell_decisions(writer);
    tell_step(writer, incident->at, "it is released again");
    writer_note(writer, is_same_call ? "this same call has released it before"
                                     : SAY(writer, "first released by %s", first));
    writer->finding.help = "release it once, or set every pointer to it to null after the first release";
}

const Rule RULE_DOUBLE_FREE = {{"double-free", "release", LEVEL_ERROR}, fits, write_finding};
