// never-freed: no path releases the buffer or hands it on. One that a global holds at exit is only a note.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST || incident->kind == INCIDENT_KEPT;
}

static void write_help(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    Finding *finding = &writer->finding;
    if (incident->kind == INCIDENT_LOST && incident->released)
        finding->help = SAY(writer, "make %s reach every one", phrase_call(writer, incident->released));
    else if (writer_withholds_release(writer))
        return;
    else if (incident->kind == INCIDENT_KEPT)
        finding->help = SAY(writer, "release it with `%s` at shutdown", phrase_releaser(writer));
    else
        finding->help =
            SAY(writer, "call `%s` after its last use in `%s`", phrase_release(writer), finding->function);
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *buffers = phrase_buffers(writer);
    if (incident->kind == INCIDENT_KEPT) {
        writer_point_at(writer, incident->stored, "kept for the life of the process");
        writer->finding.level = LEVEL_NOTE;
        writer->finding.message = SAY(writer, "`%s` is still held when the program ends (%s)", name, buffers);
    } else if (incident->released) {
        writer_point_at(writer, incident->buffers[0].acquired, "only some of these are released");
        writer->finding.message = SAY(writer, "one `%s` is never released (%s)", name, buffers);
    } else {
        writer_point_at(writer, incident->buffers[0].acquired, "nothing releases this or hands it on");
        writer->finding.message = SAY(writer, "`%s` is never released (%s)", name, buffers);
    }
    tell_acquisition(writer);
    tell_decisions(writer);
    tell_exits(writer, SAY(writer, "`%s` is lost here", name));
    tell_growth(writer);
    write_help(writer);
}

const Rule RULE_NEVER_FREED = {{"never-freed", "leak", LEVEL_WARNING}, fits, write_finding};
