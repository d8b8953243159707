// move-discarded: a move's result is dropped, or lands only in the callee's by-value parameter.
#include "rules/rule.h"

static bool fits(const Incident *incident) {
    return incident->kind == INCIDENT_LOST && incident->is_move_result;
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const char *move = step_callee_name(incident->moved), *source = incident->source;
    draft_point_at(draft, incident->moved, "this makes a new copy, which nothing keeps");
    draft->finding.subject = source;
    draft->finding.message =
        SAY(draft, "the copy that `%s` makes of `%s` is dropped (%s)", move, source, phrase_buffers(draft));
    tell_acquisition(draft);
    if (incident->stored) {
        const char *place = phrase_place(draft, step_location(incident->stored));
        tell_step(draft, incident->stored, "the copy is stored in a parameter, which the caller never sees");
        draft->finding.help =
            SAY(draft, "the store at %s only changes a parameter: return the copy, and keep it here", place);
    } else {
        draft->finding.help =
            SAY(draft,
                "a move leaves its argument where it was: keep what `%s` returns, and release it when done",
                move);
    }
    if (incident->is_consumed) {
        draft->finding.level = LEVEL_ERROR;
        tell_step(draft, incident->at, SAY(draft, "`%s` is used, although the move released it", source));
        draft_note(draft, SAY(draft, "the move released `%s`, which is used again at %s", source,
                              phrase_place(draft, step_location(incident->at))));
    }
    tell_growth(draft);
}

const Rule RULE_MOVE_DISCARDED = {{"move-discarded", "move", LEVEL_WARNING}, fits, write_finding};
