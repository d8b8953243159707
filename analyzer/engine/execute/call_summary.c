// Runs a call by the callee's summary. Everything is read before anything is written.
#include "engine/execute/call_summary.h"
#include "engine/execute/handed_block.h"
#include "engine/execute/operands.h"
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/lasting.h"
#include "engine/state/lifetime.h"
#include "engine/state/loans.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/references.h"
#include "engine/state/spell.h"
#include "engine/state/streams.h"
#include "engine/state/value.h"
#include "engine/summary/aliasing.h"
#include "engine/summary/binding.h"
#include "engine/summary/stream_log.h"

enum { MAX_STEPS_OF_CALL = 10000, STEPS_PER_EFFECT = 50 };

static uint32_t count_fields(const Summary *summary, uint32_t term) {
    uint32_t count = 0;
    for (; term && summary->terms[term].kind != TERM_FRESH; term = summary->terms[term].left)
        count += summary->terms[term].kind == TERM_FIELD;
    return count;
}

static Term *source_of(Binding *binding, uint32_t subject) {
    const SavedTerm *saved = &binding->summary->terms[subject];
    if (saved->kind != TERM_INITIAL) return NULL;
    int parameter = binding_parameter(binding, saved->left);
    return parameter >= 0 ? call_argument_source(binding->frame, parameter)
                          : value_single(binding_term(binding, saved->left));
}

static void log_escape(Binding *binding, const SavedEffect *effect, Term *term, Guard guard) {
    if (!effect->is_logged || !term_has(term, TERM_IS_ENTRY)) return;
    if (term->kind != TERM_INITIAL && term->kind != TERM_CONTENTS) return;
    Event *event = frame_log(binding->frame, frame_track(binding->frame, term), EVENT_LENT, guard, NULL);
    // Only a destructor has put its loans on record.
    event->known_fields =
        binding->summary->is_destructor ? count_fields(binding->summary, effect->subject) : 0;
}

static void apply_escape(Binding *binding, const SavedEffect *effect, const Value *subjects, Guard guard) {
    Frame *frame = binding->frame;

    EACH_CHOICE(choice, subjects) {
        if (choice->term->root->kind < TERM_LOCAL) continue;
        Guard here = on_path(frame, both(frame, guard, choice->guard));
        log_escape(binding, effect, choice->term, here);
        if (!effect->cause.reason) handed_block_take_references(frame, choice->term, here);
        if (choice->term->kind == TERM_CONTENTS)
            give_up_contents(frame, choice->term->left, here, effect->cause);
        else
            give_up(frame, choice->term, here, effect->cause);
    }
}

static void apply_lasting_use(Frame *frame, const Value *subjects, const Step *use) {
    EACH_CHOICE(choice, subjects) {
        if (choice->term->kind == TERM_CONTENTS)
            lasting_mark_contents(frame, choice->term->left, use);
        else
            lasting_mark(frame, choice->term->alone, use);
    }
}

static void apply_clear(Binding *binding, const SavedEffect *effect, const Value *subjects) {
    Frame *frame = binding->frame;
    EACH_CHOICE(choice, subjects) {
        if (choice->term->kind == TERM_OBJECT || choice->term->kind == TERM_INITIAL)
            frame_log(frame, frame_track(frame, choice->term), EVENT_CLEARED, on_path(frame, choice->guard),
                      effect->step)
                ->known_fields = count_fields(binding->summary, effect->subject);
    }
}

// Nothing that is followed can be reached from an unknown, so what the callee does there needs no working
// out.
static bool is_reached_from_unknown(const Binding *binding, uint32_t term) {
    const Frame *frame = binding->frame;
    int parameter =
        binding_parameter(binding, summary_anchor(binding->summary, term) - binding->summary->terms);
    if (parameter < 0 || (uint32_t)parameter >= frame->now.instruction->argument_count) return false;
    const Term *argument = value_single(frame->now.arguments[parameter]);
    const Term *anchor = argument ? term_anchor(argument) : NULL;
    return anchor && anchor->kind == TERM_FRESH && !anchor->candidates && !argument->root->is_listed &&
           !(argument->root->track && argument->root->track->references);
}

static bool may_be_followed(const Value *pointers) {
    EACH_CHOICE(choice, pointers) {
        const Term *root = choice->term->root;
        if (root->kind >= TERM_LOCAL && (!term_is_blank(choice->term) || root->track)) return true;
    }
    return false;
}

// Once a call has cost too much, what it might still release is given up on.
static void give_up_effect(Binding *binding, const SavedEffect *effect) {
    if (effect->kind == SAVED_RETAIN || effect->kind == SAVED_SHARE)
        give_up_value(binding->frame, binding_term(binding, effect->subject), binding->frame->path,
                      because(REASON_TOO_LARGE));
    if (effect->kind == SAVED_LASTING_USE)
        apply_lasting_use(binding->frame, binding_term(binding, effect->subject), effect->step);
    if (effect->kind < SAVED_RELEASE || is_reached_from_unknown(binding, effect->subject)) return;
    SavedEffect keep = {.kind = SAVED_KEEP,
                        .is_logged = true,
                        .cause = because(REASON_TOO_LARGE),
                        .subject = effect->subject};
    apply_escape(binding, &keep, binding_term(binding, effect->subject), GUARD_ALWAYS);
}

static void apply_retain(Binding *binding, const SavedEffect *effect) {
    Frame *frame = binding->frame;
    Guard guard = on_path(frame, binding_guard(binding, effect->guard));
    const Value *subjects = guard ? binding_term(binding, effect->subject) : NULL;
    for (uint32_t i = 0; subjects && i < subjects->count; i++)
        references_retain(frame, subjects->choices[i].term, both(frame, guard, subjects->choices[i].guard),
                          effect->lineage, effect->step);
}

static Term *first_pointer(const Value *value) {
    EACH_CHOICE(choice, value) {
        if (!term_is_null(choice->term)) return choice->term;
    }
    return NULL;
}

static void apply_share(Binding *binding, const SavedEffect *effect, const Value *subjects, Guard guard) {
    Frame *frame = binding->frame;
    Term *keeper = effect->source ? first_pointer(binding_term(binding, effect->source)) : NULL;
    EACH_CHOICE(choice, subjects)
    references_share(frame, choice->term, on_path(frame, both(frame, guard, choice->guard)), keeper,
                     effect->chain);
}

static void apply_effect(Binding *binding, const SavedEffect *effect) {
    Frame *frame = binding->frame;
    if (effect->kind == SAVED_RETAIN) {
        apply_retain(binding, effect);
        return;
    }
    if (is_reached_from_unknown(binding, effect->subject)) return;
    const Value *subjects = binding_term(binding, effect->subject);
    if (!may_be_followed(subjects)) return;
    Guard guard = binding_guard(binding, effect->guard);
    if (!overlap(frame, guard, frame->path)) return;
    switch ((SavedKind)effect->kind) {
    case SAVED_USE:
        lifetime_use(frame, subjects, guard, effect->step);
        if (effect->is_work) loans_operate(frame, subjects, guard, effect->step);
        break;
    case SAVED_LASTING_USE: apply_lasting_use(frame, subjects, effect->step); break;
    case SAVED_COPY:
        lifetime_note_copy(frame, subjects, binding_term(binding, effect->source), effect->is_gpu_copy);
        break;
    case SAVED_CLEAR: apply_clear(binding, effect, subjects); break;
    case SAVED_RETAIN: break;
    case SAVED_SHARE: apply_share(binding, effect, subjects, guard); break;
    case SAVED_RELEASE:
        lifetime_release(frame, subjects, guard,
                         &(Release){effect->effect, effect->step, source_of(binding, effect->subject),
                                    count_fields(binding->summary, effect->subject)});
        break;
    case SAVED_LEND:
    case SAVED_KEEP: apply_escape(binding, effect, subjects, guard); break;
    }
}

static void apply_effects(Binding *binding) {
    const Summary *summary = binding->summary;
    uint64_t limit = guards_spent(binding->frame->guards) + MAX_STEPS_OF_CALL +
                     ((uint64_t)STEPS_PER_EFFECT * summary->effect_count);
    for (const SavedEffect *effect = summary->effects; effect < summary->effects + summary->effect_count;
         effect++)
        (guards_spent(binding->frame->guards) < limit ? apply_effect : give_up_effect)(binding, effect);
}

static bool is_unknown_contents(const Term *term) {
    return term->left->root->kind == TERM_FRESH && !term->left->root->candidates;
}

static void plan_write_at(Binding *binding, const SavedWrite *write, Store store, GArray *stores) {
    Frame *frame = binding->frame;
    Guard address_guard = store.guard, changed = GUARD_NEVER;
    ValueBuilder scalars;
    value_start(&scalars);
    for (uint32_t i = 0; i < write->choice_count; i++) {
        const SavedChoice *saved = &binding->summary->choices[write->first_choice + i];
        bool is_otherwise = i > 0 && saved->guard == GUARD_ALWAYS;
        Guard guard = is_otherwise ? guard_not(frame->guards, changed) : binding_guard(binding, saved->guard);
        if (!overlap(frame, guard, frame->path)) continue;
        const Value *value = binding_term(binding, saved->term);
        EACH_CHOICE(choice, value) {
            Guard chosen = both(frame, guard, choice->guard);
            store.guard = both(frame, address_guard, chosen);
            if (choice->term->kind == TERM_CONTENTS && !is_unknown_contents(choice->term)) {
                memory_plan_copy(frame, stores, store, choice->term->left);
                continue;
            }

            value_add(frame, &scalars, chosen, choice->term);
            changed = either(frame, changed, chosen);
        }
    }
    if (!changed) return;
    store.value = value_finish(frame, &scalars);
    store.guard = both(frame, address_guard, changed);
    store.is_scribble = write->is_scribble;
    if (term_is_loan(store.address)) loans_note_stored(frame, store.value);
    store.is_settled = write->is_settled;
    g_array_append_val(stores, store);
}

static void plan_write(Binding *binding, const SavedWrite *write, GArray *stores) {
    Frame *frame = binding->frame;
    const SavedTerm *anchor = summary_anchor(binding->summary, write->address);
    if (anchor->kind == TERM_LOCAL && anchor->number == IR_RESULT && !frame->now.target) {
        // The objects in a dropped result are still made, so that their loss is seen.
        for (uint32_t i = 0; i < write->choice_count; i++)
            binding_term(binding, binding->summary->choices[write->first_choice + i].term);
        return;
    }
    if (write->is_scribble && is_reached_from_unknown(binding, write->address)) return;
    const Value *addresses = binding_term(binding, write->address);
    EACH_CHOICE(address, addresses) {
        // An object that this call does not make has no memory to write.
        if (anchor->kind == TERM_OBJECT && address->term->root->kind != TERM_OBJECT) continue;
        if (term_is_loan(address->term) && term_is_provided(address->term->left))
            frame_track(frame, address->term->left)->is_reconfigured = true;

        Store store = {.address = address->term,
                       .guard = address->guard,
                       .inner = write->step,
                       .named = write->named,
                       .is_computed = write->is_computed};
        plan_write_at(binding, write, store, stores);
    }
}

static void log_destruction(Frame *frame, const Summary *callee) {
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        if (i >= 64 || !(callee->kept_parameters >> i & 1U)) continue;
        EACH_CHOICE(choice, frame->now.arguments[i]) {
            Term *root = choice->term->root;
            if (root->kind != TERM_LOCAL && root->kind != TERM_GLOBAL && root->kind != TERM_OBJECT) continue;
            Event *event = frame_log(frame, frame_track(frame, root), EVENT_DESTROYED,
                                     on_path(frame, choice->guard), NULL);
            event->address = choice->term;
            event->callee = callee->function;
        }
    }
}

static void apply_writes(Binding *binding) {
    if (!binding->summary->write_count) return;
    g_autoptr(GArray) stores = g_array_new(false, false, sizeof(Store));
    for (uint32_t i = 0; i < binding->summary->write_count; i++)
        plan_write(binding, &binding->summary->writes[i], stores);
    memory_commit(binding->frame, stores);
}

static void apply_captures(Frame *frame, const Summary *summary) {
    if (summary->ends_capture) frame->capture_order = 0;
    frame->ends_capture |= summary->ends_capture;
    if (summary->begins_capture) loans_begin_capture(frame);
}

static void apply(Binding *binding) {
    Frame *frame = binding->frame;
    const Summary *summary = binding->summary;
    uint32_t first_track = frame->tracks->len;
    frame->path = on_path(frame, binding_guard(binding, summary->returns));
    if (!frame->path) return;
    Guard resets = binding_guard(binding, summary->resets), trims = binding_guard(binding, summary->trims);
    apply_effects(binding);
    if (summary->is_destructor) log_destruction(frame, summary);
    RAISE(frame, on_call, binding);
    stream_log_replay(binding);
    apply_writes(binding);
    streams_flush(frame);
    lifetime_note_moves(frame, first_track);
    apply_captures(frame, summary);
    if (resets) lifetime_reset_device(frame, resets);
    if (trims) lifetime_trim_pool(frame, trims, summary->trimmed);
    RAISE(frame, on_return_from_call, binding);
}

bool call_by_summary(Frame *frame, const Summary *summary) {
    Binding binding;
    binding_init(&binding, frame, summary);
    binding.is_call = true;
    // As with a model: code that ignores a status takes the call to succeed.
    binding.assumes_success = summary->returns_status && !frame->now.target;
    bool applies = !aliasing_breaks_summary(&binding);
    if (applies) apply(&binding);
    binding_clear(&binding);
    return applies;
}
