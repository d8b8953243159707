// field-not-freed: a struct owns the buffer, and the struct's destructor leaves it out.
#include "rules/rule.h"

static bool fits(const Incident *incident) { return incident->kind == INCIDENT_OMITTED; }

static const char *missing_call(Draft *draft) {
    const Incident *incident = draft->incident;
    const Destructor *destructor = &incident->destructor;
    const char *place =
        g_str_has_suffix(incident->name, "]") ? SAY(draft, "%s[i]", destructor->place) : destructor->place;
    if (destructor->releaser) return SAY(draft, "%s(%s)", destructor->releaser, place);
    return phrase_family_release(draft, incident->buffers[0].family, place);
}

static void write_finding(Draft *draft) {
    const Incident *incident = draft->incident;
    const Destructor *destructor = &incident->destructor;
    const char *name = incident->name, *release = missing_call(draft);
    draft_point_at(draft, incident->stored, "owned from here on");
    draft->finding.message =
        SAY(draft, "`%s` is not %sreleased by `%s` (%s)", name, incident->released ? "always " : "",
            destructor->name, phrase_buffers(draft));
    tell_acquisition(draft);
    tell_step(draft, incident->stored, SAY(draft, "`%s` takes ownership", name));
    tell_step(draft, incident->released, "this release does not cover it");
    TraceStep end = {.where = destructor->where,
                     .text = SAY(draft, "`%s` leaves it out", destructor->name),
                     .is_key = true};
    g_array_append_val(draft->trace, end);
    tell_growth(draft);
    if (incident->released) {
        draft->finding.help =
            SAY(draft, "make sure that %s is reached for it too", phrase_call(draft, incident->released));
        return;
    }
    if (incident->is_sub_object && !destructor->releaser) {
        draft->finding.help = SAY(draft, "release what `%s` holds in `%s` (%s)", destructor->place,
                                  destructor->name, phrase_place(draft, destructor->where));
        return;
    }
    draft->finding.omission = (Omission){destructor->name, destructor->where, SAY(draft, "%s;", release)};
    draft->finding.help = SAY(draft, "call `%s` in `%s` (%s)", release, destructor->name,
                              phrase_place(draft, destructor->where));
}

const Rule RULE_FIELD_NOT_FREED = {{"field-not-freed", "leak", LEVEL_WARNING}, fits, write_finding};
