// Two summaries are of a kind if they release, give away and store the same pointers. What they only use, and
// the numbers that they write, are left out; one that does any of this under a condition is of a kind of its
// own.
#include "engine/execute/targets.h"

#include "engine/state/value.h"
#include "engine/summary/summary.h"

static bool is_same_term(const Summary *a, uint32_t in_a, const Summary *b, uint32_t in_b) {
    if (!in_a || !in_b) return in_a == in_b;
    const SavedTerm *one = &a->terms[in_a], *other = &b->terms[in_b];
    return one->kind == other->kind && one->kind != TERM_OBJECT && one->kind != TERM_FRESH &&
           one->number == other->number && one->entity == other->entity &&
           is_same_term(a, one->left, b, other->left) && is_same_term(a, one->right, b, other->right);
}

static bool has_effect(const Summary *summary, const Summary *from, const SavedEffect *wanted) {
    for (const SavedEffect *effect = summary->effects; effect < summary->effects + summary->effect_count;
         effect++)
        if (effect->kind == wanted->kind && effect->effect == wanted->effect &&
            effect->guard == GUARD_ALWAYS && is_same_term(summary, effect->subject, from, wanted->subject))
            return true;
    return false;
}

static bool has_write(const Summary *summary, const Summary *from, const SavedWrite *wanted) {
    for (const SavedWrite *write = summary->writes; write < summary->writes + summary->write_count; write++) {
        const SavedChoice *choice = &summary->choices[write->first_choice];
        if (write->choice_count == 1 && choice->guard == GUARD_ALWAYS &&
            is_same_term(summary, write->address, from, wanted->address) &&
            is_same_term(summary, choice->term, from, from->choices[wanted->first_choice].term))
            return true;
    }
    return false;
}

static bool may_move_pointer(const Summary *summary, const SavedWrite *write) {
    const SavedTerm *address = &summary->terms[write->address];
    if (write->is_result) return !summary->returns_status;
    return !write->is_scribble &&
           !(address->kind == TERM_FIELD && ((const Field *)address->entity)->is_number);
}

// All that `part` does to pointers, `whole` does.
static bool is_covered(const Summary *part, const Summary *whole) {
    for (const SavedEffect *effect = part->effects; effect < part->effects + part->effect_count; effect++)
        if (effect->kind >= SAVED_RETAIN && !has_effect(whole, part, effect)) return false;
    for (const SavedWrite *write = part->writes; write < part->writes + part->write_count; write++)
        if (may_move_pointer(part, write) && !has_write(whole, part, write)) return false;
    return (part->returns == GUARD_NEVER) == (whole->returns == GUARD_NEVER);
}

static bool has_alike(const Frame *frame, const FunctionList *kinds, const Summary *summary) {
    for (; kinds; kinds = kinds->next) {
        const Summary *other = frame_summary_of(frame, kinds->function);
        if (is_covered(summary, other) && is_covered(other, summary)) return true;
    }
    return false;
}

const FunctionList *targets_distinct(Frame *frame, const FunctionList *targets, uint32_t limit) {
    FunctionList *kinds = NULL;
    uint64_t kept = 0;
    for (uint32_t count = 0; targets; targets = targets->next) {
        const Summary *summary = frame_summary_of(frame, targets->function);
        if (!summary) return NULL;
        kept |= summary->kept_parameters;
        if (has_alike(frame, kinds, summary)) continue;
        if (++count > limit) return NULL;
        function_list_add(frame->arena, &kinds, targets->function);
    }
    return kept ? kinds : NULL;
}

Function *targets_own_override(const Frame *frame, const FunctionList *targets) {
    const Term *object =
        frame->now.instruction->argument_count ? value_single(frame->now.arguments[0]) : NULL;
    const Record *class = object && track_is_object(object->track) ? object->track->lineage.made_as : NULL;
    while (class && targets && !function_is_method_of(targets->function, class)) targets = targets->next;
    return class && targets ? targets->function : NULL;
}

// The result is an object that the function made, and that it has put nowhere else.
static bool gives_new_buffer(const Summary *summary) {
    uint32_t result = 0, stores = 0;
    bool has_buffer = false;
    for (const SavedWrite *write = summary->writes; write < summary->writes + summary->write_count; write++)
        if (write->is_result && write->choice_count) result = summary->choices[write->first_choice].term;
    if (summary->terms[result].kind != TERM_OBJECT) return false;
    for (uint32_t i = 0; i < summary->choice_count; i++) stores += summary->choices[i].term == result;
    for (uint32_t i = 1; i < summary->term_count; i++)
        has_buffer |= summary->terms[i].kind == TERM_OBJECT &&
                      !((const SavedObject *)summary->terms[i].entity)->lineage.family->is_quiet;
    return stores == 1 && has_buffer;
}

static bool releases_any(const Summary *summary) {
    for (uint32_t i = 0; i < summary->effect_count; i++)
        if (summary->effects[i].kind == SAVED_RELEASE) return true;
    return false;
}

// What only a sample releases must not be held against the call.
const FunctionList *targets_by_result(Frame *frame, const FunctionList *targets) {
    Function *samples[2] = {NULL, NULL};
    bool has_other = false;
    for (; frame->now.instruction->is_virtual && targets; targets = targets->next) {
        const Summary *summary = frame_summary_of(frame, targets->function);
        if (!summary || targets->function->ir->only_throws) return NULL;
        bool is_new = gives_new_buffer(summary);
        has_other |= !is_new;
        if (!samples[is_new] && summary->returns && !releases_any(summary))
            samples[is_new] = targets->function;
    }
    if (!samples[true] || (has_other && !samples[false])) return NULL;
    FunctionList *list = NULL;
    if (has_other) function_list_add(frame->arena, &list, samples[false]);
    function_list_add(frame->arena, &list, samples[true]);
    return list;
}
