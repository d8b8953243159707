// use-races-allocation: work uses stream-ordered memory on a stream that is not ordered after the allocation.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_ALLOCATION_RACE; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Race *race = incident->race;
    const char *stream = phrase_stream(writer, race->stream), *own = phrase_stream(writer, race->own_stream);
    writer_point_at(writer, incident->at, "this may run before the memory exists");
    writer->finding.message =
        SAY(writer, "`%s` is used on %s, which is not ordered after its allocation on %s (%s)",
            incident->name, own, stream, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_decisions(writer);
    tell_step(writer, incident->at, SAY(writer, "work that uses it is queued on %s", own));
    writer->finding.help =
        SAY(writer, "record an event on %s after %s and make %s wait for it, or queue this work on %s",
            stream, phrase_place(writer, step_location(race->queued)), own, stream);
}

const Rule RULE_USE_RACES_ALLOCATION = {
    {"use-races-allocation", "stream", LEVEL_WARNING}, fits, write_finding};
