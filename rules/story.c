// Tells a finding's story: the steps of its trace, and the notes under it.
#include "rules/rule.h"

enum { MAX_LISTED_BUFFERS = 6 };

void draft_point_at(Draft *draft, const Step *step, const char *label) {
    draft->finding.where = step_location(step);
    draft->finding.function = step_function_name(step);
    draft->finding.label = label;
}

void draft_note(Draft *draft, const char *note) { g_ptr_array_add(draft->notes, (char *)note); }

static void add_step(Draft *draft, TraceStep step) {
    if (step.where.line) g_array_append_val(draft->trace, step);
}

static void tell_chain(Draft *draft, const Step *step, const char *what, bool is_acquisition) {
    for (unsigned depth = 0; step; step = step->inner, depth++) {
        const char *text = step->inner ? SAY(draft, "calls `%s`", step_callee_name(step)) : what;
        add_step(draft, (TraceStep){step_location(step), text, depth, !step->inner, is_acquisition});
    }
}

void tell_step(Draft *draft, const Step *step, const char *what) { tell_chain(draft, step, what, false); }

// These findings have a release as their remedy. A dropped move needs its result kept instead.
static bool needs_release(const Incident *incident) {
    bool is_leak = incident->kind == INCIDENT_LOST || incident->kind == INCIDENT_OMITTED;
    return is_leak && !incident->is_move_result;
}

void draft_withhold_release(Draft *draft) {
    const Incident *incident = draft->incident;
    if (!incident->lasting_use || !needs_release(incident)) return;
    const Step *use = step_innermost(incident->lasting_use);
    const char *user = step_callee_name(use)
                           ? phrase_call(draft, use)
                           : SAY(draft, "the code at %s", phrase_place(draft, step_location(use)));
    draft->finding.omission = (Omission){0};
    draft->finding.help = SAY(
        draft,
        "`%s` may still be in use after %s, which can keep it: its life must end only after that use does",
        draft->finding.subject, user);
}

static void note_origin(Draft *draft, const Step *acquired) {
    const Step *api = step_innermost(acquired);
    const char *callee = step_callee_name(api), *place = phrase_place(draft, step_location(api));
    Location here = draft->finding.where, there = step_location(acquired);
    if (!callee) return;
    if (acquired->inner && acquired->inner != api)
        draft_note(draft, SAY(draft, "allocated in %s (%s), by %s (%s)", step_function_name(acquired->inner),
                              phrase_place(draft, step_location(acquired->inner)), callee, place));
    else if (acquired->inner)
        draft_note(draft, SAY(draft, "allocated in %s, by %s (%s)", step_function_name(api), callee, place));
    else if (here.line != there.line || here.path != there.path)
        draft_note(draft, SAY(draft, "allocated by %s (%s)", callee, place));
}

static void note_contents(Draft *draft) {
    const Incident *incident = draft->incident;
    g_autoptr(GString) list =
        g_string_new(incident->buffer_count > 1 ? "its buffers are " : "its buffer is ");
    for (uint32_t i = 0; i < MIN(incident->buffer_count, MAX_LISTED_BUFFERS); i++)
        g_string_append_printf(list, "%s`%s`", i ? ", " : "", incident->buffers[i].name);
    if (incident->buffer_count > MAX_LISTED_BUFFERS)
        g_string_append_printf(list, " and %u more", incident->buffer_count - MAX_LISTED_BUFFERS);
    draft_note(draft, arena_strdup(draft->arena, list->str));
}

void tell_acquisition(Draft *draft) {
    const Incident *incident = draft->incident;
    if (!incident->buffer_count || !incident->buffers[0].acquired) return;
    for (uint32_t i = 0; i < MIN(incident->buffer_count, MAX_LISTED_BUFFERS); i++) {
        const Buffer *buffer = &incident->buffers[i];
        const char *noun = buffer->family->noun;
        const char *what = incident->is_owner || incident->is_sub_object
                               ? SAY(draft, "`%s` gets this %s", incident->name, noun)
                               : SAY(draft, "the %s `%s` is acquired", noun, buffer->name);
        tell_chain(draft, buffer->acquired, what, true);
    }
    note_origin(draft, incident->buffers[0].acquired);
    if (incident->buffer_count > 1 || incident->is_owner || incident->is_sub_object) note_contents(draft);
}

void tell_decisions(Draft *draft) {
    for (uint32_t i = 0; i < draft->incident->decision_count; i++) {
        const Decision *decision = &draft->incident->decisions[i];
        add_step(draft, (TraceStep){.where = decision->where,
                                    .text = decision->is_taken ? "this condition is true"
                                                               : "this condition is false"});
    }
}

void tell_exits(Draft *draft, const char *what) {
    for (uint32_t i = 0; i < draft->incident->exit_count; i++)
        add_step(draft, (TraceStep){.where = draft->incident->exits[i], .text = what, .is_key = true});
}

void tell_growth(Draft *draft) {
    const Incident *incident = draft->incident;
    Finding *finding = &draft->finding;
    if (incident->kind == INCIDENT_OMITTED && !incident->accumulated) {
        finding->growth = GROWTH_PER_OBJECT;
        draft_note(draft, "grows per object: once for each that is destroyed");
    } else if (incident->loop.line && (incident->kind != INCIDENT_KEPT || incident->accumulated)) {
        finding->growth = GROWTH_PER_ITERATION;
        finding->loop = incident->loop;
        draft_note(draft,
                   SAY(draft, "grows per iteration of the loop at %s", phrase_place(draft, incident->loop)));
    } else if (incident->happens_once || incident->kind == INCIDENT_KEPT) {
        finding->growth = GROWTH_ONCE;
        draft_note(draft, "happens once in a run");
    } else {
        finding->growth = GROWTH_PER_CALL;
        draft_note(draft, SAY(draft, "happens once for each call of `%s`", finding->function));
    }
}
