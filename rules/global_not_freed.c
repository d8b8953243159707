// global-not-freed: a shutdown releases the other buffers in a file's globals, and no code releases this one.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LEFT; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Destructor *shutdown = &incident->destructor;
    writer_point_at(writer, incident->buffers[0].acquired, "kept in a global from here on");
    writer->finding.message =
        SAY(writer, "`%s` is not released by `%s`, which releases the file's other globals (%s)",
            incident->name, shutdown->name, phrase_buffers(writer));
    tell_acquisition(writer);
    TraceStep end = {
        .where = shutdown->where, .text = SAY(writer, "`%s` leaves it out", shutdown->name), .is_key = true};
    g_array_append_val(writer->trace, end);
    writer->finding.growth = GROWTH_ONCE;
    writer_note(writer, "stays allocated after the shutdown");
    if (writer_withholds_release(writer)) return;
    writer->finding.help =
        SAY(writer, "release it with `%s` in `%s` (%s), and set it and any size kept with it to zero",
            phrase_releaser(writer), shutdown->name, phrase_place(writer, shutdown->where));
}

const Rule RULE_GLOBAL_NOT_FREED = {{"global-not-freed", "leak", LEVEL_WARNING}, fits, write_finding};
