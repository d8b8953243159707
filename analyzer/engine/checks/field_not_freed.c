// A struct owns a buffer, and its destructor leaves it out.
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/spell.h"
#include "engine/summary/binding.h"

#include "engine/checks/checks.h"
#include "engine/logic/algebra.h"
#include "engine/ownership/variants.h"
#include "engine/state/doors.h"
#include <string.h>

static bool covers(const FieldRelease *release, const Link *link) {
    if (release->is_refilled) return false;
    if (!release->effect)
        return release->hops == HOPS_DEEP || link->hops == HOPS_DEEP || release->hops <= link->hops;
    return link->hops == HOPS_DEEP ? !effect_is_quiet(release->effect)
                                   : release->hops == link->hops || release->hops == HOPS_DEEP;
}

// An array that the caller put there, and that no code releases through this field, is someone else's.
static bool may_be_borrowed(const Link *link) {
    const Field *field = link->address->entity;
    const Field *nearest = term_last_field(link->cell->root);
    if (nearest && nearest != field && field_is_storage(nearest)) return false;
    return link->cell->root != link->address->root && link->cell->root->kind == TERM_INITIAL &&
           !(field->row && field->row->releases);
}

static bool is_product(const Term *term) {
    return term->kind == TERM_OPERATION && !term->entity && term->number == IR_MULTIPLY;
}

// Whether `whole` is zero whenever `part` is.
static bool is_factor(const Term *part, const Term *whole) {
    if (part == whole || part->kind == TERM_CONSTANT) return true;
    if (is_product(part)) return is_factor(part->left, whole) && is_factor(part->right, whole);
    return is_product(whole) && (is_factor(part, whole->left) || is_factor(part, whole->right));
}

// A size that is not known may be any product.
static bool is_length_of(const Term *term, const Track *buffer) {
    const Value *sizes = buffer->size ? buffer->size->alone : buffer->sizes;
    if (!sizes || term_has(sizes->choices[0].term, TERM_IS_VAGUE)) return is_product(term);
    EACH_CHOICE(size, sizes) {
        if (is_factor(term, size->term)) return true;
    }
    return false;
}

typedef struct {
    const Terms *terms;
    GPtrArray *tested;
} Tests;

static bool note_tested(const void *context, uint32_t symbol) {
    const Tests *tests = context;
    g_ptr_array_add(tests->tested, tests->terms->all[symbol]);
    return false;
}

// What goes without saying where the buffer exists, among the things that a destructor tests: its length is
// above zero, and a pointer that the constructor used is not null.
static Guard where_sound(Frame *frame, const Track *buffer, Guard held, Guard released) {
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    guard_count(frame->guards, released, 1, note_tested, &(Tests){&frame->terms, tested});
    for (guint i = 0; i < tested->len; i++) {
        Term *term = tested->pdata[i];
        if (is_length_of(term, buffer)) held = unless(frame, held, term_at_most(&frame->terms, term, 0));
        if (term->track)
            held = unless(frame, held, both(frame, term->track->used, term_is_zero(&frame->terms, term)));
    }
    return held;
}

static bool is_element(const Link *link) {
    const Field *storage = term_last_field(link->cell->root);
    return storage && storage->kind == IR_ELEMENTS;
}

// A method that takes one element out of a container as it puts another in never empties it.
static bool only_makes_room(const FieldRelease *release, const Link *link) {
    return is_element(link) && owners_class_destructor_of(release->field) &&
           function_list_has(release->field->row->fillers, release->function);
}

static bool applies(Frame *frame, const FieldRelease *release, const Link *link) {
    if (only_makes_room(release, link)) return false;
    // A counted object may go at any release, whatever other code would have done for it later.
    if (release->field->owner->is_counted && owners_destructor_of(release->field)->outcome->serves_drop &&
        !release->function->outcome->serves_drop)
        return false;
    return covers(release, link) &&
           variant_pairing(frame, link->address->left, release->function) != UNPAIRED;
}

// Where no destructor releases what the link holds.
static Guard unreleased(Frame *frame, const Track *buffer, const Link *link, Guard held) {
    const Field *field = link->address->entity;
    if (!owners_destructor_of(field) || field->is_out_of_sight || may_be_borrowed(link)) return GUARD_NEVER;
    Guard released = GUARD_NEVER;
    for (const FieldRelease *const *release = owners_releases_at(frame, link); *release; release++) {
        if (!applies(frame, *release, link)) continue;
        released = either(frame, released, owners_may_release(frame, *release, link));
        if (released == GUARD_ALWAYS) break;
    }
    held = where_sound(frame, buffer, held, released);
    Guard bad = unless(frame, held, released), good = both(frame, held, released);
    // What is skipped only after a failure that the constructor ignored is no fault of the destructor's.
    if (good && !frame_successes(frame, bad)) return GUARD_NEVER;
    // A buffer that is released instead of being added to a container says nothing of those that are added.
    if (!is_element(link)) good = either(frame, good, buffer->released);
    // Nor is a container that has it empty.
    if (is_element(link)) bad = unless(frame, bad, frame_forget_callers_fields(frame, good));
    Guard certain = owners_certain(frame, bad, good);
    if (bad && !certain && frame_is_vague(frame, released) && frame_possible(frame, bad))
        frame_list(frame, buffer, because(frame_vague_cause(frame, released)), (Step){0});
    return certain;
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

static Incident *incident_of_field(const Frame *frame, IncidentKind kind, const Field *field) {
    Incident *open = frame->outcome->incidents;
    while (open && !(open->kind == kind && open->owning_field == field)) open = open->next;
    return open;
}

// A buffer in an embedded struct goes by its field there.
static const char *name_inside(Frame *frame, const Track *buffer, const Link *link) {
    bool is_embedded =
        link->holding == buffer && link->cell != link->address && term_is_within(link->cell, link->address);
    return is_embedded ? spell_address(frame, link->cell) : spell_pointer(frame, buffer->term);
}

static void add_buffer(Frame *frame, Incident *incident, const Track *track, const Link *link) {
    Buffer buffer = track_describe(frame, track, name_inside(frame, track, link));
    for (uint32_t i = 0; i < incident->buffer_count; i++)
        if (strcmp(incident->buffers[i].name, buffer.name) == 0) return;
    Buffer *buffers = ARENA_ARRAY(frame->results, Buffer, incident->buffer_count + 1);
    memcpy(buffers, incident->buffers, incident->buffer_count * sizeof(Buffer));
    buffers[incident->buffer_count++] = buffer;
    incident->buffers = buffers;
}

// The struct's destructor, unless that is another variant's and this one has its own.
static const Function *own_destructor(Frame *frame, const Link *link) {
    const Function *usual = owners_destructor_of(link->address->entity);
    Term *base = link->address->left;
    const Function *stored = variant_function_for(frame, base, usual);
    if (stored && stored->outcome) return stored;
    if (variant_pairing(frame, base, usual) != UNPAIRED) return usual;
    const Field *field = link->address->entity;
    for (const FunctionList *other = field->owner->owner->destructors; other; other = other->next)
        if (variant_pairing(frame, base, other->function) == PAIRED) return other->function;
    return usual;
}

static void open_omission(Frame *frame, const Track *buffer, const Link *link) {
    const Field *field = link->address->entity;
    Incident *open = incident_of_field(frame, INCIDENT_OMITTED, field);
    if (open && link->hops == HOPS_DEEP) add_buffer(frame, open, buffer, link);
    // For an array, the store that matters is the element's.
    const Event *store = open ? NULL : store_into(link);
    if (store && link->element) {
        for (const Event *event = link->element->events; event; event = event->earlier)
            if (event->kind == EVENT_STORED && event->address->kind != TERM_LOCAL) store = event;
    }
    if (!store) return;
    bool is_whole_cell = link->hops != HOPS_DEEP || link->cell == link->address;
    open = incident_open(frame, INCIDENT_OMITTED, buffer,
                         is_whole_cell ? spell_event(frame, store) : spell_address(frame, link->address));
    const Step *step = step_keep(frame->results, store->step);
    open->owning_field = field;
    open->stored = store->named == field ? step_innermost(step) : step;
    open->accumulation = track_undrained(frame, buffer);
    open->is_sub_object = link->hops == HOPS_DEEP;
    if (link->hops == HOPS_DEEP) ((Buffer *)open->buffers)->name = name_inside(frame, buffer, link);
    for (const FieldRelease *release = field->row ? field->row->releases : NULL; release;
         release = release->next_in_row)
        if (applies(frame, release, link)) open->released = release->step;
    open->destructor = owners_describe_destructor(own_destructor(frame, link), field,
                                                  link->hops == HOPS_DEEP ? NULL : buffer->lineage.family);
}

// The destructor resets the device, or destroys the context.
static bool is_ended_by_reset(const Link *link, const Track *buffer) {
    const Function *destructor = owners_destructor_of(link->address->entity);
    return destructor && destructor->summary && destructor->summary->resets &&
           buffer->lineage.family->ends_at_reset;
}

// The class's own destructor leaves the field out, so no holder of such an object could release the buffer.
static bool is_fault_of_class(const Field *field) {
    const Function *destructor = field_is_storage(field) ? NULL : owners_destructor_of(field);
    return destructor && destructor->ir->role == IR_DESTRUCTOR && !field->is_out_of_sight &&
           !owners_any_release(field);
}

static const Link *broken_link(Frame *frame, const Track *buffer, const OwningPath *path, Guard *where) {
    for (const Link *link = path->links; link < path->links + path->link_count; link++) {
        if (owners_is_claimed(buffer, link->address->entity)) {
            if (is_fault_of_class(link->address->entity)) return NULL;
            continue;
        }
        if (is_ended_by_reset(link, buffer)) return NULL;
        *where = unreleased(frame, buffer, link, path->guard);
        if (*where) return link;
    }
    return NULL;
}

// A buffer that several fields hold is safe if any of them is released.
static void check_omission(Frame *frame, const Track *buffer, const OwningPath *paths, uint32_t count) {
    const Link *broken[MAX_PATHS];
    Guard where[MAX_PATHS], safe = GUARD_NEVER, in_sound_field = GUARD_NEVER;
    for (uint32_t i = 0; i < count; i++) {
        where[i] = GUARD_NEVER;
        broken[i] = broken_link(frame, buffer, &paths[i], &where[i]);
        safe = either(frame, safe, unless(frame, paths[i].guard, where[i]));
        if (!broken[i]) in_sound_field = either(frame, in_sound_field, paths[i].guard);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!broken[i] || !unless(frame, where[i], safe)) continue;
        // Whether the other field has it too may hang on something vague.
        if (in_sound_field && !frame_certain(frame, where[i], in_sound_field)) continue;
        open_omission(frame, buffer, broken[i]);
        return;
    }
}

static void on_owners_known(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        // A buffer that an early return loses may be left out by the destructor too.
        if (!track_is_buffer(track) || track->misuse || (track->lineage.is_reported && !track->is_judged))
            continue;
        OwningPath paths[MAX_PATHS];
        uint32_t count = owners_find_paths(frame, track, paths);
        if (count) check_omission(frame, track, paths, count);
    }
}

// A field that some other destructor releases is not left out: the caller picked the wrong one.
static void blame_destructor(Incident *incident) {
    const Suspect *suspect = incident->suspects;
    while (suspect && owners_any_release(suspect->field) &&
           !summary_releases_field(suspect->destructor->summary, suspect->field))
        suspect = suspect->outer;
    if (!suspect) return;
    const FieldRelease *partial = owners_any_release(suspect->field);
    incident->kind = INCIDENT_OMITTED;
    incident->name = suspect->name;
    incident->stored = suspect->stored;
    incident->released = partial ? partial->step : NULL;
    incident->is_sub_object = suspect != incident->suspects;
    incident->destructor = owners_describe_destructor(
        suspect->destructor, suspect->field, incident->is_sub_object ? NULL : incident->buffers[0].family);
    incident->owning_field = suspect->field;
}

// The table's sighting of a field is the more exact, since it knows which function filled it.
static bool is_seen_by_table(const GPtrArray *from_table, const Incident *open) {
    for (guint i = 0; i < from_table->len; i++) {
        const Incident *other = ((const Incident *)from_table->pdata[i]);
        for (uint32_t k = 0; k < other->buffer_count; k++)
            if (step_passes_through(open->buffers[0].acquired, other->buffers[k].acquired)) return true;
    }
    return false;
}

// Its destructor does run, but with the wrong call, and that is on record.
static bool is_wrongly_released(const GPtrArray *from_table, const Incident *open) {
    for (guint i = 0; i < from_table->len; i++) {
        const Incident *other = ((const Incident *)from_table->pdata[i]);
        if (other->kind == INCIDENT_WRONG_RELEASE &&
            step_passes_through(open->buffers[0].acquired, other->buffers[0].acquired))
            return true;
    }
    return false;
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    g_autoptr(GPtrArray) from_table = g_ptr_array_new();
    for (guint i = 0; i < incidents->len; i++)
        if (((const Incident *)incidents->pdata[i])->is_from_table)
            g_ptr_array_add(from_table, incidents->pdata[i]);
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->is_dropped) continue;
        if (open->is_from_table)
            open->is_dropped = open->is_sub_object && is_wrongly_released(from_table, open);
        if (!open->suspects) continue;
        if (!open->cleared) blame_destructor(open);
        open->is_dropped = is_seen_by_table(from_table, open);
    }
}

const Subscriber CHECK_FIELD_NOT_FREED = {.on_owners_known = on_owners_known,
                                          .on_program_end = on_program_end};
