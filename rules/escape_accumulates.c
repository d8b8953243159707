// escape-accumulates: each iteration adds a buffer to a container that nothing drains.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->accumulated; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->accumulated_name, *buffers = phrase_buffers(writer);
    writer_point_at(writer, incident->accumulated, "one more is added on every iteration");
    writer->finding.subject = name;
    writer->finding.message =
        SAY(writer, "every iteration's `%s` is kept in a container, and none is ever released (%s%s)", name,
            buffers, writer->finding.bytes ? " each time" : "");
    tell_acquisition(writer);
    tell_step(writer, incident->accumulated, "it is added to the container");
    tell_growth(writer);
    if (writer_withholds_release(writer)) return;
    const char *other_way =
        incident->buffers[0].family->is_memory ? ", or keep a host copy of the value instead" : "";
    writer->finding.help = SAY(writer, "release each element with `%s` when the container is done%s",
                               phrase_releaser(writer), other_way);
}

const Rule RULE_ESCAPE_ACCUMULATES = {{"escape-accumulates", "escape", LEVEL_WARNING}, fits, write_finding};
