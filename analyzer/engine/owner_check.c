// Checks each field that a function fills against the table: is it released, and by a call that can?
#include "engine/binding.h"
#include "engine/holders.h"
#include "engine/lifetime.h"
#include "engine/owners.h"
#include "engine/spell.h"

#include <string.h>

static const Function *destructor_of(const Field *field) {
    const Owner *owner = field->owner->owner;
    return owner && !owner->is_given_away ? owner->destructor : NULL;
}

bool owners_need_check(const Function *function) {
    for (const Fill *fill = function->outcome ? function->outcome->fills : NULL; fill; fill = fill->next)
        if (destructor_of(fill->field) || fill->field->row->releases) return true;
    return false;
}

// A release's condition, on the struct as this function leaves it.
static Guard condition_at(Frame *frame, const FieldRelease *release, Guard saved, const Link *link) {
    if (saved <= GUARD_ALWAYS) return saved;
    Binding binding;
    binding_init(&binding, frame, release->summary);
    binding.terms[release->base] = link->address->left->alone;
    Guard guard = binding_guard(&binding, saved);
    binding_clear(&binding);
    return guard;
}

static bool covers(const FieldRelease *release, const Link *link) {
    if (release->is_refilled) return false;
    if (!release->effect)
        return release->hops == HOPS_DEEP || link->hops == HOPS_DEEP || release->hops <= link->hops;
    return link->hops == HOPS_DEEP ? !effect_is_quiet(release->effect)
                                   : release->hops == link->hops || release->hops == HOPS_DEEP;
}

// What other code left in the struct before this function ran is not known, so it gets the benefit of the
// doubt.
static Guard certain(Frame *frame, Guard bad, Guard good) {
    return frame_certain(frame, bad, frame_forget_callers_fields(frame, good));
}

// An array that the caller put there, and that no code releases through this field, is someone else's.
static bool may_be_borrowed(const Link *link) {
    const Field *field = link->address->entity;
    return link->cell->root != link->address->root && link->cell->root->kind == TERM_INITIAL &&
           !(field->row && field->row->releases);
}

typedef struct {
    const Terms *terms;
    const Value *choices; // or NULL
} Size;

static bool is_product(const Term *term) {
    return term->kind == TERM_OPERATION && !term->entity && term->number == IR_MULTIPLY;
}

static bool is_factor(const Term *part, const Term *whole) {
    return part == whole ||
           (is_product(whole) && (is_factor(part, whole->left) || is_factor(part, whole->right)));
}

static bool may_be_length(const void *context, uint32_t symbol) {
    const Size *size = context;
    const Term *term = size->terms->all[symbol];
    for (uint32_t i = 0; size->choices && i < size->choices->count; i++)
        if (is_factor(term, size->choices->choices[i].term)) return true;
    return is_product(term);
}

// A destructor may pass over a buffer whose length is zero, since there is none then.
static Guard for_any_length(const Frame *frame, const Track *buffer, Guard guard) {
    Size size = {&frame->terms, buffer->size ? buffer->size->alone : buffer->sizes};
    return guard_forget(frame->guards, guard, may_be_length, &size);
}

// Where no destructor releases what the link holds.
static Guard unreleased(Frame *frame, const Track *buffer, const Link *link, Guard held) {
    const Field *field = link->address->entity;
    if (!destructor_of(field) || field->is_out_of_sight || may_be_borrowed(link)) return GUARD_NEVER;
    Guard released = GUARD_NEVER;
    for (const FieldRelease *release = field->row ? field->row->releases : NULL; release;
         release = release->next_in_row) {
        if (!covers(release, link)) continue;
        released = either(frame, released,
                          release->summary ? condition_at(frame, release, release->may, link) : GUARD_ALWAYS);
        if (released == GUARD_ALWAYS) break;
    }
    released = for_any_length(frame, buffer, released);
    Guard bad = unless(frame, held, released), good = both(frame, held, released);
    // What is skipped only after a failure that the constructor ignored is no fault of the destructor's.
    if (good && !frame_successes(frame, bad)) return GUARD_NEVER;
    return certain(frame, bad, either(frame, good, buffer->released));
}

static const Event *store_into(const Link *link) {
    const Event *first = NULL;
    for (const Event *event = link->holding->events; event; event = event->earlier) {
        if (event->kind != EVENT_STORED) continue;
        const Term *part = event->address;
        while (part && part->kind != TERM_FRESH && part->entity != link->address->entity) part = part->left;
        if (part && part->kind != TERM_FRESH) first = event;
    }
    return first;
}

static Case *case_of_field(const Frame *frame, IncidentKind kind, const Field *field) {
    Case *open = frame->outcome->cases;
    while (open && !(open->incident.kind == kind && open->field == field)) open = open->next;
    return open;
}

static void add_buffer(Frame *frame, Incident *incident, const Track *track) {
    Buffer buffer = track_describe(frame, track, spell_pointer(frame, track->term));
    for (uint32_t i = 0; i < incident->buffer_count; i++)
        if (strcmp(incident->buffers[i].name, buffer.name) == 0) return;
    Buffer *buffers = ARENA_ARRAY(frame->program->arena, Buffer, incident->buffer_count + 1);
    memcpy(buffers, incident->buffers, incident->buffer_count * sizeof(Buffer));
    buffers[incident->buffer_count++] = buffer;
    incident->buffers = buffers;
}

static void open_omission(Frame *frame, const Track *buffer, const Link *link) {
    const Field *field = link->address->entity;
    Case *open = case_of_field(frame, INCIDENT_OMITTED, field);
    if (open && link->hops == HOPS_DEEP) add_buffer(frame, &open->incident, buffer);
    // For an array, the store that matters is the element's.
    const Event *store = open ? NULL : store_into(link);
    if (store && link->element) {
        for (const Event *event = link->element->events; event; event = event->earlier)
            if (event->kind == EVENT_STORED && event->address->kind != TERM_LOCAL) store = event;
    }
    if (!store) return;
    bool is_whole_cell = link->hops != HOPS_DEEP || link->cell == link->address;
    open = outcome_open_case(frame, INCIDENT_OMITTED, buffer,
                             is_whole_cell ? spell_event(frame, store) : spell_address(frame, link->address));
    const Step *step = step_keep(frame->program->arena, store->step);
    open->field = field;
    open->incident.stored = store->named == field ? step_innermost(step) : step;
    open->accumulation = track_undrained(frame, buffer);
    open->incident.is_sub_object = link->hops == HOPS_DEEP;
    if (link->hops == HOPS_DEEP)
        ((Buffer *)open->incident.buffers)->name = spell_pointer(frame, buffer->term);
    for (const FieldRelease *release = field->row ? field->row->releases : NULL; release;
         release = release->next_in_row)
        if (covers(release, link)) open->incident.released = release->step;
    open->incident.destructor =
        owners_describe_destructor(frame->program->arena, destructor_of(field), field,
                                   link->hops == HOPS_DEEP ? NULL : buffer->lineage.family);
}

// The destructor resets the device, or destroys the context.
static bool is_ended_by_reset(const Link *link, const Track *buffer) {
    const Function *destructor = destructor_of(link->address->entity);
    return destructor && destructor->summary && destructor->summary->resets &&
           buffer->lineage.family->ends_at_reset;
}

static const Link *broken_link(Frame *frame, const Track *buffer, const OwningPath *path, Guard *where) {
    for (const Link *link = path->links; link < path->links + path->link_count; link++) {
        if (owners_is_claimed(buffer, link->address->entity)) continue;
        if (is_ended_by_reset(link, buffer)) return NULL;
        *where = unreleased(frame, buffer, link, path->guard);
        if (*where) return link;
    }
    return NULL;
}

// A buffer that several fields hold is safe if any of them is released.
static void check_omission(Frame *frame, const Track *buffer, const OwningPath *paths, uint32_t count) {
    const Link *broken[MAX_PATHS];
    Guard where[MAX_PATHS], safe = GUARD_NEVER;
    for (uint32_t i = 0; i < count; i++) {
        where[i] = GUARD_NEVER;
        broken[i] = broken_link(frame, buffer, &paths[i], &where[i]);
        safe = either(frame, safe, unless(frame, paths[i].guard, where[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!broken[i] || !unless(frame, where[i], safe)) continue;
        open_omission(frame, buffer, broken[i]);
        return;
    }
}

// Where one struct serves several kinds of object, each kind's file has its own constructor and resize.
static bool is_for_other_objects(const Frame *frame, const FieldRelease *release) {
    const Function *releaser = release->function;
    if (releaser->outcome->is_destructor || releaser->unit == frame->function->unit) return false;
    const Owner *owner = release->field->owner->owner;
    for (const FunctionList *creator = owner ? owner->creators : NULL; creator; creator = creator->next)
        if (creator->function->unit == releaser->unit) return true;
    return false;
}

// Or this function's file has a release of its own for the field, and the other file resizes its objects.
static bool has_own_resize(const Frame *frame, const FieldRelease *wrong, const Track *buffer) {
    if (!wrong->is_refilled || wrong->function->unit == frame->function->unit) return false;
    for (const FieldRelease *own = wrong->field->row->releases; own; own = own->next_in_row)
        if (own->function->unit == frame->function->unit && own->is_refilled && own->effect &&
            effect_accepts(own->effect, buffer->lineage.family))
            return true;
    return false;
}

// Or each kind has its own destructor.
static bool has_own_destructor(const FieldRelease *wrong, const Track *buffer) {
    if (!wrong->function->outcome->is_destructor) return false;
    for (const Holder *holder = buffer->holders; holder; holder = holder->next) {
        const Field *field = term_last_field(holder->address);
        for (const FieldRelease *other = field && field->row ? field->row->releases : NULL; other;
             other = other->next_in_row)
            if (other->function != wrong->function && other->function->outcome->is_destructor &&
                other->effect && effect_accepts(other->effect, buffer->lineage.family))
                return true;
    }
    return false;
}

// The global or the field that holds the struct, or NULL if that is not known.
static const void *home_of_released(const FieldRelease *release) {
    if (!release->summary) return NULL;
    const SavedTerm *terms = release->summary->terms, *term = &terms[release->base];
    while (term->kind == TERM_INITIAL || term->kind == TERM_ELEMENT || term->kind == TERM_DECAY)
        term = &terms[term->left];
    return term->kind == TERM_GLOBAL || term->kind == TERM_FIELD ? term->entity : NULL;
}

static const void *home_of_filled(const OwningPath *path) {
    if (path->link_count > 1) return path->links[1].address->entity;
    const Term *term = path->links[0].address->left;
    while (term->kind == TERM_INITIAL || term->kind == TERM_ELEMENT || term->kind == TERM_DECAY)
        term = term->left;
    return term->kind == TERM_GLOBAL || term->kind == TERM_FIELD ? term->entity : NULL;
}

// Or a struct has a host's and a device's instance, each in a place of its own.
static bool is_for_other_instance(const FieldRelease *release, const OwningPath *path) {
    const void *released = home_of_released(release), *filled = home_of_filled(path);
    return released && filled && released != filled;
}

// Both functions convert the field from another kind of memory, so they are alternatives.
static bool converts_likewise(const Frame *frame, const FieldRelease *wrong) {
    const Row *row = wrong->field->row;
    if (!function_list_has(row->fillers, wrong->function)) return false;
    for (const FieldRelease *own = row->releases; own; own = own->next_in_row)
        if (own->function == frame->function && own->effect == wrong->effect) return true;
    return false;
}

static bool check_family(Frame *frame, const Track *buffer, const OwningPath *path) {
    const Link *link = &path->links[0];
    const Field *field = link->address->entity;
    if (!field->row || owners_is_claimed(buffer, field)) return false;
    for (const FieldRelease *release = field->row->releases; release; release = release->next_in_row) {
        if (!release->effect || release->hops != link->hops ||
            effect_accepts(release->effect, buffer->lineage.family))
            continue;
        if (release->function == frame->function || is_for_other_objects(frame, release) ||
            has_own_resize(frame, release, buffer) || has_own_destructor(release, buffer) ||
            is_for_other_instance(release, path) || converts_likewise(frame, release))
            continue;
        Guard wrong = condition_at(frame, release, release->surely, link);
        if (!certain(frame, both(frame, path->guard, wrong), unless(frame, path->guard, wrong))) continue;
        if (units_are_rivals(frame->function->unit, release->function->unit)) continue;
        const char *name = release->spelling ? release->spelling : spell_pointer(frame, buffer->term);
        Case *open = outcome_open_case(frame, INCIDENT_WRONG_RELEASE, buffer, name);
        open->incident.at = release->step;
        open->field = field;
        return true;
    }
    return false;
}

void owners_check(Frame *frame) {
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || track->misuse || track->lineage.is_reported) continue;
        OwningPath paths[MAX_PATHS];
        uint32_t count = owners_find_paths(frame, track, paths);
        bool is_mismatched = false;
        for (uint32_t i = 0; i < count && !is_mismatched; i++)
            is_mismatched = check_family(frame, track, &paths[i]);
        if (count && !is_mismatched) check_omission(frame, track, paths, count);
    }
}
