// double-free: a buffer is released twice.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_SECOND_RELEASE || incident->kind == INCIDENT_UNRETAINED;
}

static void write_unretained(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *place = incident->source;
    writer_point_at(writer, incident->at, "this place releases what it holds");
    writer->finding.message =
        SAY(writer, "`%s` is put in `%s` with no reference of its own, so it is released once too often",
            name, place);
    tell_acquisition(writer);
    tell_step(writer, incident->at, SAY(writer, "`%s` takes it over", place));
    writer->finding.help = SAY(writer, "retain it for `%s`", place);
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (incident->kind == INCIDENT_UNRETAINED) {
        write_unretained(writer);
        return;
    }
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
