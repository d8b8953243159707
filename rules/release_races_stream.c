// release-races-stream: a buffer is released, or goes back to a pool, while queued work may still use it.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_RELEASE_RACE; }

static const char *help(FindingWriter *writer, const Race *race) {
    const char *stream = phrase_stream(writer, race->stream), *own = phrase_stream(writer, race->own_stream);
    const char *place = phrase_place(writer, step_location(race->queued));
    if (race->is_by_host)
        return SAY(writer, "synchronise %s first, or an event that is recorded on it after %s", stream,
                   place);
    const char *wait =
        SAY(writer, "record an event on %s after %s and make %s wait for it", stream, place, own);
    return race->reused ? SAY(writer, "%s, or synchronise %s first", wait, stream)
                        : SAY(writer, "%s, or release it on %s if no other stream uses it", wait, stream);
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const Race *race = incident->race;
    const char *stream = phrase_stream(writer, race->stream);
    const char *side =
        race->is_by_host ? "by the host" : SAY(writer, "on %s", phrase_stream(writer, race->own_stream));
    const char *what = race->reused ? "goes back to its pool" : SAY(writer, "is released %s", side);
    writer_point_at(writer, incident->at, "nothing orders this after the queued work");
    writer->finding.message =
        race->is_allocation ? SAY(writer, "`%s` %s, which is not ordered after its allocation on %s (%s)",
                                  incident->name, what, stream, phrase_buffers(writer))
                            : SAY(writer, "`%s` %s while work on %s may still use it (%s)", incident->name,
                                  what, stream, phrase_buffers(writer));
    tell_acquisition(writer);
    if (!race->is_allocation) {
        tell_step(writer, race->queued, SAY(writer, "work that uses it is queued on %s", stream));
        writer_note(writer, SAY(writer, "the work is %s, on %s", phrase_call(writer, race->queued), stream));
    }
    tell_decisions(writer);
    tell_step(writer, incident->at, SAY(writer, "it %s", what));
    if (race->reused) {
        tell_step(writer, race->reused, SAY(writer, "the pool's next block is used %s", side));
        writer_note(writer, SAY(writer, "the pool's next block is used %s, at %s", side,
                                phrase_place(writer, step_location(step_innermost(race->reused)))));
    }
    writer->finding.help = help(writer, race);
}

const Rule RULE_RELEASE_RACES_STREAM = {
    {"release-races-stream", "stream", LEVEL_WARNING}, fits, write_finding};
