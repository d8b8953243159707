// overwritten: the last pointer to a live buffer is overwritten.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->overwritten;
}

static void write_member_fault(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name;
    bool is_assigned = incident->member_fault != MEMBER_DISCARDED;
    writer_point_at(writer, incident->overwritten, "the old one has not been released");
    writer->finding.message = SAY(writer,
                                  is_assigned ? "`%s` is assigned without releasing what it held (%s)"
                                              : "`%s` lets go of what it owns without releasing it (%s)",
                                  name, phrase_buffers(writer));
    tell_step(writer, incident->overwritten, SAY(writer, "`%s` gives up its pointer", name));
    writer_note(writer, SAY(writer, "`%s` owns it, since `%s` releases it (%s)", name,
                            incident->destructor.name, phrase_place(writer, incident->destructor.where)));
    tell_growth(writer);
    writer->finding.help =
        SAY(writer, "release it first as `%s` does, or hand it on", incident->destructor.name);
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (incident->member_fault) {
        write_member_fault(writer);
        return;
    }
    const char *name = incident->name;
    writer_point_at(writer, step_innermost(incident->overwritten), "the old one has not been released");
    writer->finding.message =
        SAY(writer,
            incident->is_refill ? "`%s` is filled again without releasing what it held (%s)"
                                : "`%s` is overwritten while it is still live (%s)",
            name, phrase_buffers(writer));
    tell_acquisition(writer);
    tell_decisions(writer);
    tell_step(writer, incident->overwritten,
              SAY(writer, "the last pointer to the old `%s` is overwritten", name));
    if (incident->filler) writer_note(writer, SAY(writer, "`%s` has filled it before", incident->filler));
    tell_growth(writer);
    if (writer_withholds_release(writer)) return;
    const Step *store = incident->verdict.step;
    const char *spot = store->inner
                           ? SAY(writer, "the call at %s", phrase_place(writer, step_location(store)))
                           : "this store";
    writer->finding.help = SAY(writer, "call `%s` before %s", phrase_release(writer), spot);
}

const Rule RULE_OVERWRITTEN = {{"overwritten", "leak", LEVEL_WARNING}, fits, write_finding};
