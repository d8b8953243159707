// release-in-callback: a stream's host function makes a CUDA release, which is not allowed there.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_CALLBACK_RELEASE; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Race *race = incident->race;
    const char *stream = phrase_stream(writer, race->stream);
    writer_point_at(writer, incident->at, "a host function may not call the GPU's API");
    writer->finding.message = SAY(writer, "`%s` runs as a stream's host function, where `%s` is not allowed",
                                  race->callback, step_callee_name(step_innermost(incident->at)));
    tell_acquisition(writer);
    tell_step(writer, race->queued, SAY(writer, "`%s` is queued on %s", race->callback, stream));
    tell_step(writer, incident->at, "it makes the release");
    writer_note(writer, SAY(writer, "queued on %s by %s", stream, phrase_call(writer, race->queued)));
    writer->finding.help = SAY(writer,
                               "record an event on %s in place of the host function, and release the buffer "
                               "once that event is complete",
                               stream);
}

const Rule RULE_RELEASE_IN_CALLBACK = {{"release-in-callback", "stream", LEVEL_ERROR}, fits, write_finding};
