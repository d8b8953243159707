// mismatched-free: a release that cannot release this buffer, or that is given the wrong pointer.
#include "rules/rule.h"
#include "rules/rules.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_WRONG_RELEASE; }

static const char *help_for_family(FindingWriter *writer) {
    const Verdict *verdict = &writer->incident->verdict;
    const char *release = phrase_release(writer);
    if (release && verdict->step == writer->incident->at) return SAY(writer, "release it with `%s`", release);
    if (release)
        return SAY(writer, "release it with `%s` at %s", release,
                   phrase_place(writer, step_location(verdict->step)));
    if (!*phrase_releaser(writer)) return "drop the reference with the project's own release";
    const char *needed =
        SAY(writer, "a %s needs `%s`", writer->incident->buffers->family->noun, phrase_releaser(writer));
    bool varies =
        verdict->obstacle.kind == OBSTACLE_OTHER_FAMILY || verdict->obstacle.kind == OBSTACLE_BORROWED;
    return varies ? SAY(writer, "%s, but %s", needed, rules_obstacle(writer->incident, writer->arena))
                  : needed;
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *name = incident->name, *buffers = phrase_buffers(writer);
    const char *api = step_callee_name(step_innermost(incident->at));
    writer_point_at(writer, incident->at, "this does not release it");
    if (incident->wrong == WRONG_FAMILY) {
        writer->finding.message =
            SAY(writer, "`%s` is given to `%s`, which cannot release it (%s)", name, api, buffers);
        writer->finding.help = help_for_family(writer);
    } else if (incident->wrong == WRONG_INTERIOR) {
        writer->finding.message =
            SAY(writer, "`%s` is given a pointer into the middle of `%s` (%s)", api, name, buffers);
        writer->finding.help = "release the pointer that the allocation gave";
    } else {
        writer->finding.message =
            SAY(writer, "`%s` is given the address of `%s`, not its value (%s)", api, name, buffers);
        writer->finding.help = SAY(writer, "pass `%s` without the `&`", name);
    }
    tell_acquisition(writer);
    tell_decisions(writer);
    tell_step(writer, incident->at, SAY(writer, "`%s` cannot release it", api));
}

const Rule RULE_MISMATCHED_FREE = {{"mismatched-free", "release", LEVEL_ERROR}, fits, write_finding};
