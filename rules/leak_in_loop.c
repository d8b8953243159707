// leak-in-loop: acquired in a loop, and lost when the next iteration starts.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_LOST && incident->is_in_loop; }

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *buffers = phrase_buffers(writer);
    const char *how_often =
        incident->decision_count || incident->needs_failure ? "some iterations" : "every iteration";
    writer_point_at(writer, incident->buffers[0].acquired,
                    incident->overwritten
                        ? SAY(writer, "the previous iteration's %s is still live here", name)
                        : "still live when the iteration ends");
    writer->finding.message = SAY(writer, "`%s` is lost on %s (%s%s)", name, how_often, buffers,
                                  writer->finding.bytes ? " each time" : "");
    tell_acquisition(writer);
    tell_decisions(writer);
    tell_step(writer, incident->overwritten, SAY(writer, "the next iteration overwrites `%s`", name));
    tell_exits(writer, SAY(writer, "the iteration ends with `%s` still live", name));
    tell_growth(writer);
    if (writer_withholds_release(writer)) return;
    const Verdict *verdict = &incident->verdict;
    writer->finding.help = verdict->advice == ADVISE_BEFORE_STORE
                               ? SAY(writer, "call `%s` before the store at %s", phrase_release(writer),
                                     phrase_place(writer, step_location(verdict->step)))
                               : SAY(writer, "call `%s` before the next iteration", phrase_release(writer));
}

const Rule RULE_LEAK_IN_LOOP = {{"leak-in-loop", "leak", LEVEL_WARNING}, fits, write_finding};
