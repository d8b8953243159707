// A new object holds a reference to itself, so its count never runs out. The finding is for the calls that
// receive it, if there are any.
#include "engine/checks/checks.h"
#include "engine/ownership/owners.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/references.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"

static const FieldList *fields_of(Frame *frame, const Enclosure *enclosure) {
    FieldList outer = {enclosure->outermost->entity, NULL};
    FieldList inner = {enclosure->place->entity, arena_copy(frame->results, &outer, sizeof outer)};
    return arena_copy(frame->results, &inner, sizeof inner);
}

// Where the object has its own reference to the counted object `inner`; its `object` is NULL if it has none.
static Enclosure place_of(const Term *inner, const Track *object) {
    for (Term *field = object->term->first_child; field; field = field->next_sibling) {
        if (!field->cell || enclosure_holding(field) != HOLDS_REFERENCE) continue;
        EACH_CHOICE(held, field->cell) {
            if (held->term == inner) return enclosure_of(field);
        }
    }
    return (Enclosure){0};
}

static Cycle cycle_through(Frame *frame, const Enclosure *outer, const Enclosure *inner) {
    FieldList back = {inner->place->entity, (FieldList *)fields_of(frame, outer)};
    return (Cycle){
        arena_printf(frame->results, "%s → %s", enclosure_chain(frame, outer), enclosure_chain(frame, inner)),
        arena_copy(frame->results, &back, sizeof back)};
}

// A cell inside the object, or inside a counted one that it owns, has one of its further references.
static Cycle cycle_by_store(Frame *frame, const Track *object) {
    EACH_REFERENCE(reference, object) {
        for (const Holder *holder = reference->holders; holder; holder = holder->next) {
            Enclosure enclosure = enclosure_of(holder->address);
            if (enclosure.holding != HOLDS_REFERENCE || !overlap(frame, holder->guard, frame->returned))
                continue;
            if (enclosure.object == object->term)
                return (Cycle){enclosure_chain(frame, &enclosure), fields_of(frame, &enclosure)};
            Enclosure outer = place_of(enclosure.object, object);
            if (outer.object) return cycle_through(frame, &outer, &enclosure);
        }
    }
    return (Cycle){0};
}

// A callee gave one to a block that the object owns.
static Cycle cycle_by_call(Frame *frame, const Track *object) {
    EACH_TRACK(keeper, frame) {
        if (keeper->kept_alive != object || !keeper->kept_by) continue;
        for (const Holder *holder = keeper->holders; holder && !track_is_buffer(keeper);
             holder = holder->next) {
            Enclosure enclosure = enclosure_of(holder->address);
            if (enclosure.object == object->term)
                return (Cycle){arena_printf(frame->results, "%s → %s", enclosure_chain(frame, &enclosure),
                                            keeper->kept_by),
                               fields_of(frame, &enclosure)};
        }
    }
    return (Cycle){0};
}

static Incident *open_cycle(Frame *frame, const Track *object) {
    Incident *open = incident_open(frame, INCIDENT_CYCLE, object, spell_pointer(frame, object->term));
    open->cycle = object->lineage.cycle;
    open->chain = open->cycle->chain;
    open->received = open->buffers->acquired;
    return open;
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(object, frame) {
        if (!track_is_counted(object) || !object->shared || object->lineage.cycle) continue;
        Cycle cycle = cycle_by_store(frame, object);
        if (!cycle.chain) cycle = cycle_by_call(frame, object);
        if (!cycle.chain) continue;
        object->lineage.cycle = arena_copy(frame->results, &cycle, sizeof cycle);
        const Value *result = term_local(&frame->terms, IR_RESULT)->cell;
        open_cycle(frame, object)->is_for_callers = result && value_is(result, object->term);
    }
}

static void on_return_from_call(Frame *frame, G_GNUC_UNUSED struct Binding *call) {
    for (uint32_t i = frame->tracks->len; i-- > 0;) {
        Track *object = frame_track_at(frame, i);
        if (!track_is_object(object)) continue;
        if (object->acquired_at.instruction != frame->now.instruction) return;
        if (!object->lineage.cycle) continue;
        open_cycle(frame, object);
        object->lineage.cycle = NULL;
    }
}

// Code other than the destructor releases one of the fields on the way.
static bool may_be_broken(const Cycle *cycle) {
    for (const FieldList *link = cycle->fields; link; link = link->next)
        for (const FieldRelease *release = link->field->row ? link->field->row->releases : NULL; release;
             release = release->next_in_row)
            if (!release->function->outcome->serves_drop) return true;
    return false;
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->cycle && !open->is_shared)
            open->is_dropped =
                may_be_broken(open->cycle) || (open->is_for_callers && open->function->outcome->has_caller);
    }
}

const Subscriber CHECK_CYCLE = {.on_return_from_call = on_return_from_call,
                                .on_function_end = on_function_end,
                                .on_program_end = on_program_end};
