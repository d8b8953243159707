// churn-in-loop: each iteration allocates and frees the same size, or trims a pool.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_CHURN || incident->kind == INCIDENT_TRIM;
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *loop = phrase_place(writer, incident->loop);
    writer->finding.loop = incident->loop;
    if (incident->kind == INCIDENT_TRIM) {
        const char *api = step_callee_name(step_innermost(incident->at));
        writer_point_at(writer, incident->at, "the next iteration has to allocate it all again");
        writer->finding.subject = api;
        writer->finding.message =
            SAY(writer, "`%s` empties the pool on every iteration, which is slow and lowers no peak", api);
        writer->finding.help = SAY(writer, "trim once, after the loop at %s", loop);
        tell_step(writer, incident->at, "the pool is trimmed");
        return;
    }
    writer_point_at(writer, incident->at, "the same size every time");
    writer->finding.message =
        SAY(writer, "`%s` is allocated and released on every iteration, which is slow (%s)", incident->name,
            phrase_buffers(writer));
    writer->finding.help = SAY(writer, "allocate it once before the loop at %s, and release it after", loop);
    tell_acquisition(writer);
    tell_step(writer, incident->released, "it is released");
}

const Rule RULE_CHURN_IN_LOOP = {{"churn-in-loop", "advice", LEVEL_NOTE}, fits, write_finding};
