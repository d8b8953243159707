// Tells a finding's story: the steps of its trace, and the notes under it.
#include "rules/rule.h"

enum { MAX_LISTED_BUFFERS = 6 };

void writer_point_at(FindingWriter *writer, const Step *step, const char *label) {
    writer->finding.where = step_location(step);
    writer->finding.function = step_function_name(step);
    writer->finding.label = label;
}

void writer_note(FindingWriter *writer, const char *note) { g_ptr_array_add(writer->notes, (char *)note); }

static void add_step(FindingWriter *writer, TraceStep step) {
    if (step.where.line) g_array_append_val(writer->trace, step);
}

static void tell_chain(FindingWriter *writer, const Step *step, const char *what, bool is_acquisition) {
    for (unsigned depth = 0; step; step = step->inner, depth++) {
        const char *text = step->inner ? SAY(writer, "calls `%s`", step_callee_name(step)) : what;
        add_step(writer, (TraceStep){step_location(step), text, depth, !step->inner, is_acquisition});
    }
}

void tell_step(FindingWriter *writer, const Step *step, const char *what) {
    tell_chain(writer, step, what, false);
}

static void note_origin(FindingWriter *writer, const Step *acquired) {
    const Step *api = step_innermost(acquired);
    const char *callee = step_callee_name(api), *place = phrase_place(writer, step_location(api));
    Location here = writer->finding.where, there = step_location(acquired);
    if (!callee) return;
    if (acquired->inner && acquired->inner != api)
        writer_note(writer,
                    SAY(writer, "allocated in %s (%s), by %s (%s)", step_function_name(acquired->inner),
                        phrase_place(writer, step_location(acquired->inner)), callee, place));
    else if (acquired->inner)
        writer_note(writer,
                    SAY(writer, "allocated in %s, by %s (%s)", step_function_name(api), callee, place));
    else if (here.line != there.line || here.path != there.path)
        writer_note(writer, SAY(writer, "allocated by %s (%s)", callee, place));
}

static void note_contents(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    g_autoptr(GString) list =
        g_string_new(incident->buffer_count > 1 ? "its buffers are " : "its buffer is ");
    for (uint32_t i = 0; i < MIN(incident->buffer_count, MAX_LISTED_BUFFERS); i++)
        g_string_append_printf(list, "%s`%s`", i ? ", " : "", incident->buffers[i].name);
    if (incident->buffer_count > MAX_LISTED_BUFFERS)
        g_string_append_printf(list, " and %u more", incident->buffer_count - MAX_LISTED_BUFFERS);
    writer_note(writer, arena_strdup(writer->arena, list->str));
}

void tell_acquisition(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    if (!incident->buffer_count || !incident->buffers[0].acquired) return;
    for (uint32_t i = 0; i < MIN(incident->buffer_count, MAX_LISTED_BUFFERS); i++) {
        const Buffer *buffer = &incident->buffers[i];
        const char *noun = phrase_noun(writer, buffer);
        const char *what = incident->is_owner || incident->is_sub_object
                               ? SAY(writer, "`%s` gets this %s", incident->name, noun)
                               : SAY(writer, "the %s `%s` is acquired", noun, buffer->name);
        tell_chain(writer, buffer->acquired, what, true);
    }
    note_origin(writer, incident->buffers[0].acquired);
    if (incident->buffers[0].keeps && incident->kind <= INCIDENT_CYCLE)
        writer_note(writer, SAY(writer, "keeps memory alive through `%s` → %s", incident->buffers[0].name,
                                incident->buffers[0].keeps));
    if (incident->buffer_count > 1 || incident->is_owner || incident->is_sub_object) note_contents(writer);
}

void tell_decisions(FindingWriter *writer) {
    for (uint32_t i = 0; i < writer->incident->decision_count; i++) {
        const Decision *decision = &writer->incident->decisions[i];
        add_step(writer, (TraceStep){.where = decision->where,
                                     .text = decision->is_taken ? "this condition is true"
                                                                : "this condition is false"});
    }
}

void tell_exits(FindingWriter *writer, const char *what) {
    for (uint32_t i = 0; i < writer->incident->exit_count; i++)
        add_step(writer, (TraceStep){.where = writer->incident->exits[i], .text = what, .is_key = true});
}

void tell_growth(FindingWriter *writer) {
    const Incident *incident = writer->incident;
    Finding *finding = &writer->finding;
    if (incident->kind == INCIDENT_OMITTED && !incident->accumulated) {
        finding->growth = GROWTH_PER_OBJECT;
        writer_note(writer, "grows per object: once for each that is destroyed");
    } else if (incident->loop.line && (incident->kind != INCIDENT_KEPT || incident->accumulated)) {
        finding->growth = GROWTH_PER_ITERATION;
        finding->loop = incident->loop;
        writer_note(writer, SAY(writer, "grows per iteration of the loop at %s",
                                phrase_place(writer, incident->loop)));
    } else if (incident->happens_once || incident->kind == INCIDENT_KEPT) {
        finding->growth = GROWTH_ONCE;
        writer_note(writer, "happens once in a run");
    } else {
        finding->growth = GROWTH_PER_CALL;
        writer_note(writer, SAY(writer, "happens once for each call of `%s`", finding->function));
    }
}
