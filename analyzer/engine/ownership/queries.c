// Questions to the owner table.
#include "engine/ownership/owners.h"
#include "engine/ownership/tagged.h"
#include "engine/state/lifetime.h"
#include "engine/summary/binding.h"

const Function *owners_destructor_of(const Field *field) {
    const Owner *owner = field->owner->owner;
    if (!owner || owner->is_given_away) return NULL;
    for (const FunctionList *other = field->owner->is_counted ? owner->destructors : NULL; other;
         other = other->next)
        if (other->function->outcome->serves_drop && !owner->destructor->outcome->serves_drop)
            return other->function;
    return owner->destructor ? owner->destructor : owner->releaser;
}

const FieldRelease *const *owners_releases_at(Frame *frame, const Link *link) {
    const Row *row = ((const Field *)link->address->entity)->row;
    return tagged_releases(frame, row ? row->index : NULL, row ? row->releases : NULL, link->address->left);
}

const Function *owners_class_destructor_of(const Field *field) {
    const Owner *owner = field->owner ? field->owner->owner : NULL;
    for (const FunctionList *each = owner ? owner->destructors : NULL; each; each = each->next)
        if (each->function->ir->role == IR_DESTRUCTOR &&
            summary_releases_field(each->function->summary, field))
            return each->function;
    return NULL;
}

Guard owners_condition_at(Frame *frame, const FieldRelease *release, Guard saved, const Link *link) {
    if (saved <= GUARD_ALWAYS) return saved;
    Binding binding;
    binding_init(&binding, frame, release->summary);
    binding.terms[release->base] = link->address->left->alone;
    Guard guard = binding_guard(&binding, saved);
    binding_clear(&binding);
    return guard;
}

Guard owners_may_release(Frame *frame, const FieldRelease *release, const Link *link) {
    return release->summary ? owners_condition_at(frame, release, release->may, link) : GUARD_ALWAYS;
}

// What other code left in the struct before this function ran is not known, so it gets the benefit of the
// doubt.
Guard owners_certain(Frame *frame, Guard bad, Guard good) {
    return frame_certain(frame, bad, frame_forget_callers_fields(frame, good));
}

bool owners_need_check(const Function *function) {
    for (const Fill *fill = function->outcome ? function->outcome->fills : NULL; fill; fill = fill->next)
        if (owners_destructor_of(fill->field) || fill->field->row->releases) return true;
    return false;
}

const FieldRelease *owners_any_release(const Field *field) {
    const FieldRelease *release = field && field->row ? field->row->releases : NULL;
    while (release && (release->is_refilled || (release->effect && effect_is_quiet(release->effect))))
        release = release->next_in_row;
    return release;
}

bool owners_frees_struct(const Function *function, const Record *record) {
    for (const RecordList *item = function->outcome->freed; item; item = item->next)
        if (item->record == record) return true;
    return false;
}
