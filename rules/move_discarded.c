// move-discarded: a move's result is dropped, or lands only in the callee's by-value parameter.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->is_move_result;
}

static void write_finding(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    const char *move = step_callee_name(incident->moved), *source = incident->source;
    writer_point_at(writer, incident->moved, "this makes a new copy, which nothing keeps");
    writer->finding.subject = source;
    writer->finding.message =
        SAY(writer, "the copy that `%s` makes of `%s` is dropped (%s)", move, source, phrase_buffers(writer));
    tell_acquisition(writer);
    if (incident->stored) {
        const char *place = phrase_place(writer, step_location(incident->stored));
        tell_step(writer, incident->stored, "the copy is stored in a parameter, which the caller never sees");
        writer->finding.help =
            SAY(writer, "the store at %s only changes a parameter: return the copy, and keep it here", place);
    } else {
        writer->finding.help =
            SAY(writer,
                "a move leaves its argument where it was: keep what `%s` returns, and release it when done",
                move);
    }
    if (incident->is_consumed) {
        writer->finding.level = LEVEL_ERROR;
        tell_step(writer, incident->at, SAY(writer, "`%s` is used, although the move released it", source));
        writer_note(writer, SAY(writer, "the move released `%s`, which is used again at %s", source,
                                phrase_place(writer, step_location(incident->at))));
    }
    tell_growth(writer);
}

const Rule RULE_MOVE_DISCARDED = {{"move-discarded", "move", LEVEL_WARNING}, fits, write_finding};
