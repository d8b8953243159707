// Writes down how `confirm` can know an incident in a run.
#include "rules/rule.h"

static Acquisition acquisition_of(const Buffer *buffer, Arena *arena) {
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Location));
    for (const Step *step = buffer->acquired; step; step = step->inner) {
        Location where = step_location(step);
        if (where.line) g_array_append_val(calls, where);
    }
    const Family *family = buffer->family;
    // A run sees only the library's calls.
    if (family && family->is_inferred) family = family->source;
    return (Acquisition){family ? family->id : NULL, family && family->is_memory,
                         arena_copy(arena, calls->data, calls->len * sizeof(Location)), calls->len};
}

static bool is_loss(const Incident *incident) {
    return incident->kind == INCIDENT_LOST || incident->kind == INCIDENT_OMITTED;
}

// A release beside a loss is one that covers the buffer only some of the time.
static Precondition condition_of(const Incident *incident) {
    if (incident->needs_failure) return PRECONDITION_FAILED_CALL;
    bool is_conditional = incident->decision_count || incident->is_kept_elsewhere || incident->is_refill ||
                          (is_loss(incident) && incident->released);
    return is_conditional ? PRECONDITION_BRANCH : PRECONDITION_NONE;
}

void signature_add(Signature *signature, const Incident *incident, Arena *arena) {
    size_t known = signature->acquisition_count;
    Acquisition *all = ARENA_ARRAY(arena, Acquisition, known + incident->buffer_count + 1);
    for (size_t i = 0; i < known; i++) all[i] = signature->acquisitions[i];
    for (size_t i = 0; i < incident->buffer_count; i++)
        all[known + i] = acquisition_of(&incident->buffers[i], arena);
    signature->acquisitions = all;
    signature->acquisition_count += incident->buffer_count;
    // What a lost object keeps alive may come from any call under its line.
    if (incident->retained && incident->buffer_count)
        all[signature->acquisition_count++] = (Acquisition){all[known].family, all[known].is_memory, NULL, 0};
    signature->condition = known ? MIN(signature->condition, condition_of(incident)) : condition_of(incident);
    if (known) return;
    if (incident->released && !is_loss(incident)) signature->release = step_location(incident->released);
    if (incident->kind == INCIDENT_OMITTED && !incident->accumulated)
        signature->destructor = incident->destructor.name;
    signature->filler = incident->filler;
}
