// use-after-free: a buffer is used after its release.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LATE_USE; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *release = phrase_call(writer, incident->released);
    writer_point_at(writer, incident->at, "used here");
    writer->finding.message =
        SAY(writer, "`%s` is used after it was released (%s)", name, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_step(writer, incident->released, "it is released");
    tell_decisions(writer);
    tell_step(writer, incident->at, "it is used");
    writer->finding.help = SAY(writer, "move the release, %s, after the last use", release);
}

const Rule RULE_USE_AFTER_FREE = {{"use-after-free", "release", LEVEL_ERROR}, fits, write_finding};
