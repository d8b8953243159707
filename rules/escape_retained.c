// escape-retained: the code drops its reference to a buffer, but a result that is never released holds
// another.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_CYCLE ||
           (incident->kind == INCIDENT_LOST && incident->retained && !incident->overwritten);
}

static void write_cycle(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    writer_point_at(writer, incident->received, "its count never runs out");
    writer->finding.message =
        SAY(writer, "`%s` is never freed, since it holds a reference to itself through %s (%s)",
            incident->name, incident->chain, phrase_buffers(writer));
    tell_acquisition(writer);
    if (incident->is_by_closure) tell_step(writer, incident->stored, "the closure captures its owner");
    tell_growth(writer);
    writer->finding.help =
        incident->is_by_closure ? "capture a raw pointer or a `weak_ptr` to it"
        : incident->is_shared
            ? "make one of these a `weak_ptr`"
            : "keep a pointer that owns nothing there, or a separate object that shares its memory";
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name;
    if (incident->kind == INCIDENT_CYCLE) {
        write_cycle(writer);
        return;
    }
    writer_point_at(writer, incident->received,
                    SAY(writer, "this holds a reference to %s", incident->retained));
    writer->finding.message =
        SAY(writer, "`%s` is never released, and keeps `%s` alive although that was released (%s)", name,
            incident->retained, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_exits(writer, SAY(writer, "`%s` is lost here, with its reference", name));
    tell_growth(writer);
    if (writer_withholds_release(writer)) return;
    writer->finding.help = SAY(writer, "call `%s` once its value has been read", phrase_release(writer));
}

const Rule RULE_ESCAPE_RETAINED = {{"escape-retained", "escape", LEVEL_WARNING}, fits, write_finding};
