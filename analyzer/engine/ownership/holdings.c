// Learns which fields and globals own what they point to: those that code releases it through.
#include "engine/link/containers.h"
#include "engine/ownership/inference.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"

typedef struct {
    const Terms *terms;
    const Term *place;
} Siblings;

// A flag beside the place, or among the arguments. A count of references and an array's length are none.
static bool is_flag(const void *context, uint32_t symbol) {
    const Siblings *siblings = context;
    const Term *term = siblings->terms->all[symbol];
    if (term->kind != TERM_INITIAL || !term_has(term, TERM_IS_NUMBER)) return false;
    if (term->left->kind != TERM_FIELD) return term->left->kind == TERM_LOCAL;
    const Field *field = term->left->entity;
    bool is_array = siblings->place->kind == TERM_FIELD && ((const Field *)siblings->place->entity)->is_array;
    return !field->is_count && !is_array && term->left->left == siblings->place->left;
}

// A container's array on the heap may be of a kind of list that other code only borrows with.
static bool is_sure(const Frame *frame, const Term *pointer, const Term *place, Guard released) {
    bool is_on_heap = pointer->left->root != place->root;
    uint32_t lengths = is_on_heap;
    return !(is_on_heap && term_place(place)->container) &&
           guard_count(frame->guards, released, lengths + 1, is_flag, &(Siblings){&frame->terms, place}) <=
               lengths;
}

static bool is_in_dropped(const Term *term) {
    for (term = term->left; term && term->kind != TERM_FRESH; term = term->left)
        if (term->track && term->track->dropped) return true;
    return false;
}

static void note_way(Frame *frame, const Track *track, Guard references, bool releases_buffer) {
    const Field *nearest = term_last_field(track->term);
    bool is_drained = frame->program->has_counts && nearest && nearest->is_contents;
    bool is_owned = references || is_drained || is_in_dropped(track->term), is_nearest = true;
    for (Term *part = term_named_part(track->term); part; part = term_named_part(part->left)) {
        const Record *owner = part->kind == TERM_FIELD ? ((const Field *)part->entity)->owner : NULL;
        if (part->kind == TERM_FIELD && !owner) return;
        if (part->kind == TERM_FIELD && ((const Field *)part->entity)->is_contents) continue;
        if (is_nearest && references && is_sure(frame, track->term, part, references))
            frame_observe_holding(frame, part, HOLDS_REFERENCE);
        bool is_element =
            term_place(part)->container && !term_place(part)->container->node && track->term->left != part;
        if (is_owned || (releases_buffer && (is_element || (owner && owner->is_counted))))
            frame_observe_holding(frame, part, HOLDS_SOMETIMES);
        // What leads to a counted object does not own it by releasing a part of it.
        if (owner && owner->is_counted) return;
        is_nearest = false;
    }
}

// A callee has released a reference in a struct that this function then frees: the way to the struct owns it.
static void note_freed_holder(Frame *frame, const Term *reference) {
    const Term *block = reference->left->root;
    Term *place =
        block->kind == TERM_INITIAL && block->track && block->track->released ? term_named_part(block) : NULL;
    const Field *field = place && place->kind == TERM_FIELD ? place->entity : NULL;
    if (place && (!field || (field->owner && !field->is_contents)))
        frame_observe_holding(frame, place, HOLDS_SOMETIMES);
}

// The end of a counted object puts one of its buffers away, in a cache or on a queue of deferred releases.
static void note_put_away(Frame *frame, const Track *track) {
    const Term *place = track->term->left;
    const Field *field = place->kind == TERM_FIELD ? place->entity : NULL;
    bool is_ending = frame->function->ir->role == IR_DESTRUCTOR || is_in_dropped(track->term);
    if (is_ending && field && field->owner && field->owner->is_counted && !field->record && !field->is_number)
        frame_observe_holding(frame, place, HOLDS_SOMETIMES);
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        if (!term_is_provided(track->term)) continue;
        if (track->gone) note_put_away(frame, track);
        if (!track->released && !track->dropped) continue;
        Guard references = track->dropped;
        bool releases_buffer = false;
        for (const Event *event = track->events; event; event = event->earlier) {
            if (event->kind != EVENT_RELEASED) continue;
            releases_buffer |= !effect_is_quiet(event->effect);
            if (event->effect == frame->program->drop) note_freed_holder(frame, track->term);
            // A callee that names the field has had its say.
            if (event->effect == frame->program->drop && !event->known_fields)
                references = either(frame, references, event->guard);
        }
        note_way(frame, track, references, releases_buffer);
    }
}

const Subscriber INFER_HOLDINGS = {.on_function_end = on_function_end};
