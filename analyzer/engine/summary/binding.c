// Instantiates saved terms and guards, each once for a call.
#include "engine/summary/binding.h"

#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/tangles.h"
#include "engine/state/value.h"

void binding_init(Binding *binding, Frame *frame, const Summary *summary) {
    guards_spend(frame->guards, (summary->term_count + summary->guard_count) / 16);
    *binding = (Binding){
        frame, summary, g_new0(const Value *, summary->term_count), g_new0(Guard, summary->guard_count),
        false, false};
}

void binding_clear(Binding *binding) {
    g_free((void *)binding->terms);
    g_free(binding->guards);
}

int binding_parameter(const Binding *binding, uint32_t address) {
    const SavedTerm *saved = &binding->summary->terms[address];
    return saved->kind == TERM_LOCAL && (saved->flags & TERM_IS_ENTRY)
               ? (int)saved->number - IR_FIRST_PARAMETER
               : -1;
}

static bool has_argument(const Binding *binding, int index) {
    return binding->is_call && index >= 0 &&
           (uint32_t)index < binding->frame->now.instruction->argument_count;
}

// A struct parameter is the caller's struct, since the callee's writes to it are not in the summary.
static const Value *read_variable(Binding *binding, uint32_t index) {
    Frame *frame = binding->frame;
    int parameter = binding_parameter(binding, index);
    if (has_argument(binding, parameter) && call_argument_is_aggregate(frame, parameter))
        return frame->now.arguments[parameter];
    bool is_result = binding->is_call && binding->summary->terms[index].number == IR_RESULT;
    return is_result && frame->now.target ? frame->now.target : value_vague(frame);
}

static const Value *read_initial(Binding *binding, const SavedTerm *saved) {
    Frame *frame = binding->frame;
    int parameter = binding_parameter(binding, saved->left);
    if (has_argument(binding, parameter) && !call_argument_is_aggregate(frame, parameter))
        return frame->now.arguments[parameter];
    const Value *addresses = binding_term(binding, saved->left);
    if (saved->kind == TERM_CONTENTS) return value_combine(frame, TERM_CONTENTS, addresses, NULL, 0, NULL);
    return memory_load_value(frame, addresses);
}

static const Value *read_unknown(Binding *binding, const SavedTerm *saved) {
    if (binding->assumes_success && (saved->flags & TERM_IS_STATUS)) return value_constant(binding->frame, 0);
    Term *low = saved->left ? value_single(binding_term(binding, saved->left)) : NULL;
    Term *limit = saved->right ? value_single(binding_term(binding, saved->right)) : NULL;
    Term *unknown = frame_fresh(binding->frame, saved->flags);
    unknown->cause = saved->cause;
    unknown->left = low;
    unknown->right = limit;
    return unknown->alone;
}

// Where the caller asks for no bytes, there is no buffer to account for.
static void read_size(Binding *binding, Track *track, uint32_t index) {
    Frame *frame = binding->frame;
    const Value *size = binding_term(binding, index);
    track->size = value_single(size);
    track->sizes = size;
    EACH_CHOICE(choice, size) {
        if (!term_is_null(choice->term) || !track_is_buffer(track) || !track->lineage.family->is_memory)
            continue;
        doors_restore(frame, track, on_path(frame, choice->guard), HANDED_OVER);
    }
}

static void read_fate(Binding *binding, Track *track, const SavedObject *saved) {
    Frame *frame = binding->frame;
    Cause cause = saved->cause;
    doors_restore(frame, track, on_path(frame, binding_guard(binding, saved->handed)), HANDED_OVER);
    cause.is_loan = false;
    doors_restore(frame, track, on_path(frame, binding_guard(binding, saved->kept)), cause);
    cause.is_loan = true;
    doors_restore(frame, track, on_path(frame, binding_guard(binding, saved->gone)), cause);
}

static const Value *read_object(Binding *binding, uint32_t index) {
    Frame *frame = binding->frame;
    const SavedObject *saved = binding->summary->terms[index].entity;
    // The object's own guard can mention it.
    binding->terms[index] = value_vague(frame);
    Guard acquired = binding->is_call ? binding_guard(binding, saved->acquired) : GUARD_NEVER;
    if (!overlap(frame, acquired, frame->path)) return binding->terms[index];
    Track *track = lifetime_acquire(frame, saved->lineage, acquired, saved->acquired_at);
    binding->terms[index] = track->term->alone;
    if (saved->gone) read_fate(binding, track, saved);
    if (saved->size) read_size(binding, track, saved->size);
    if (saved->copy_of)
        lifetime_note_copy(frame, track->term->alone, binding_term(binding, saved->copy_of),
                           saved->is_gpu_copy);
    track->released = both(frame, track->acquired, binding_guard(binding, saved->released));
    track->shared = both(frame, track->acquired, binding_guard(binding, saved->shared));
    if (track_is_counted(track)) track->unreferenced = track->released;
    if (track->released)
        frame_log(frame, track, EVENT_RELEASED, track->released, saved->released_at)->effect = saved->release;
    if (saved->lineage.accumulation)
        track->contained = unless(frame, track->acquired, either(frame, track->released, track->gone));
    return track->term->alone;
}

static const Value *read_term(Binding *binding, uint32_t index) {
    const SavedTerm *saved = &binding->summary->terms[index];
    Frame *frame = binding->frame;
    guards_spend(frame->guards, 1);
    switch ((TermKind)saved->kind) {
    case TERM_LOCAL: return read_variable(binding, index);
    case TERM_OBJECT: return read_object(binding, index);
    case TERM_FRESH: return read_unknown(binding, saved);
    case TERM_INITIAL:
    case TERM_CONTENTS: return read_initial(binding, saved);
    default: break;
    }
    if (!saved->left)
        return term_make(&frame->terms, saved->kind, NULL, NULL, saved->number, saved->entity)->alone;
    const Value *left = binding_term(binding, saved->left);
    const Value *right = saved->right ? binding_term(binding, saved->right) : NULL;
    return value_combine(frame, saved->kind, left, right, saved->number, saved->entity);
}

const Value *binding_term(Binding *binding, uint32_t term) {
    if (binding->terms[term]) return binding->terms[term];
    const Value *value = read_term(binding, term);
    value_note_possible(value, binding->summary->terms[term].possible);
    // The guard of an object within the term may have read the term already, and all guards must agree on it.
    if (!binding->terms[term]) binding->terms[term] = value;
    return binding->terms[term];
}

Guard binding_guard(Binding *binding, Guard guard) {
    if (guard <= GUARD_ALWAYS) return guard;
    if (binding->guards[guard]) return binding->guards[guard] - 1;
    const GuardNode *node = &binding->summary->guards[guard];
    Guard test = value_at_most(binding->frame, binding_term(binding, node->symbol), node->bound);
    test = tangles_cut_test(binding->frame, test);
    Guard low = test == GUARD_NEVER ? GUARD_NEVER : binding_guard(binding, node->low);
    Guard high = test == GUARD_ALWAYS ? GUARD_NEVER : binding_guard(binding, node->high);
    Guard result = guard_choose(binding->frame->guards, test, low, high);
    binding->guards[guard] = result + 1;
    return result;
}
