// Looks beside the function that acquired the buffer, or beside its owner's destructor.
#include "engine/ownership/releasers.h"

#include "engine/ownership/owners.h"
#include "engine/state/lifetime.h"

bool releaser_suits(const Function *function, const Family *family) {
    const Summary *summary = function->summary;
    if (!summary || function->ir->parameter_count != 1) return false;
    bool releases = false;
    for (uint32_t i = 0; i < summary->effect_count; i++) {
        const SavedEffect *effect = &summary->effects[i];
        if (effect->kind != SAVED_RELEASE) continue;
        if (!effect_accepts(effect->effect, family) ||
            summary->terms[summary->terms[effect->subject].left].kind != TERM_LOCAL)
            return false;
        releases = true;
    }
    return releases;
}

static bool is_plain_releaser(const Function *function, const void *family) {
    return releaser_suits(function, family);
}

typedef bool FunctionTest(const Function *function, const void *context);

// The first by name among the functions of the neighbour's unit, or NULL.
static const Function *find_beside(const Function *neighbour, FunctionTest *test, const void *context) {
    const Function *found = NULL;
    for (IrId i = 0; i < neighbour->unit->ir->function_count; i++) {
        const Function *function = neighbour->unit->functions[i];
        if (neighbour->unit->ir->functions[i].span.file == neighbour->ir->span.file &&
            (!found || function < found) && test(function, context))
            found = function;
    }
    return found;
}

static bool is_plain_form_of(const Function *function, const void *destructor) {
    bool only_calls_it =
        function->callees && function->callees->function == destructor && !function->callees->next;
    return only_calls_it && function->ir->parameter_count == 1 && function->outcome &&
           function->outcome->is_destructor;
}

// A destructor with options often has a plain form beside it.
static const Function *plain_destructor(const Record *record) {
    const Function *destructor = record->owner ? record->owner->destructor : NULL;
    if (!destructor || destructor->ir->parameter_count <= 1) return destructor;
    const Function *plain = find_beside(destructor, is_plain_form_of, destructor);
    return plain ? plain : destructor;
}

const Function *releaser_for(const Incident *incident) {
    if (incident->owner) return plain_destructor(incident->owner);
    const Buffer *buffer = incident->buffers;
    if (!buffer || !buffer->acquired || !buffer->acquired->inner) return NULL;
    return find_beside(step_innermost(buffer->acquired)->function, is_plain_releaser, buffer->family);
}
