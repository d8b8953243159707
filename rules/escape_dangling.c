// escape-dangling: a function leaves a pointer where it outlives the call, and releases the buffer.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_DANGLING || incident->kind == INCIDENT_CALLBACK_DANGLING;
}

static void write_callback_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *stream = phrase_stream(writer, incident->race->stream);
    writer_point_at(writer, incident->at, "this pointer outlives the variable");
    writer->finding.message =
        SAY(writer, "a host function on %s gets the address of `%s`, and may run after `%s` returns", stream,
            incident->name, writer->finding.function);
    tell_step(writer, incident->race->queued, SAY(writer, "the host function is queued on %s", stream));
    tell_decisions(writer);
    writer->finding.help =
        SAY(writer, "synchronise %s before returning, or give the host function a copy on the heap to free",
            stream);
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (incident->race) {
        write_callback_finding(writer);
        return;
    }
    const char *name = incident->name, *buffers = phrase_buffers(writer), *place = incident->source;
    writer_point_at(writer, incident->stored, "this pointer outlives the buffer");
    const char *function = writer->finding.function, *release = phrase_call(writer, incident->released);
    writer->finding.message =
        place ? SAY(writer, "`%s` still points to `%s` when `%s` returns, but that is released (%s)", place,
                    name, function, buffers)
              : SAY(writer, "`%s` returns `%s`, which it has released (%s)", function, name, buffers);
    tell_acquisition(writer);
    if (place) tell_step(writer, incident->stored, SAY(writer, "`%s` is made to point to it", place));
    tell_decisions(writer);
    tell_step(writer, incident->released, SAY(writer, "`%s` is released", name));
    if (!place) tell_step(writer, incident->stored, "the released pointer is returned");
    writer_note(writer, SAY(writer, "released by %s", release));
    writer->finding.help =
        place ? SAY(writer, "give `%s` a buffer of its own, or set it to null before returning", place)
              : "leave the release to the caller, or return a copy";
}

const Rule RULE_ESCAPE_DANGLING = {{"escape-dangling", "escape", LEVEL_ERROR}, fits, write_finding};
