// Gives what is left inside counted objects and containers to them.
#include "engine/logic/algebra.h"
#include "engine/state/chains.h"
#include "engine/state/doors.h"
#include "engine/state/enclosure.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/memory_write.h"
#include "engine/state/outcome.h"
#include "engine/state/references.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"
#include "engine/summary/contract.h"

// One cell's share of one object.
typedef struct {
    Track *track;
    Term *address;
    Guard guard;
    Enclosure enclosure;
    Step step;
} Enclosed;

// The function has appended to the container, and not just set its length.
static bool is_appended(Frame *frame, Term *array) {
    return term_place(array)->container->node || container_length(frame, array)->is_computed;
}

// A new object whose count starts at zero, and that nothing has retained, is followed by what it holds.
static bool is_unclaimed(const Enclosure *enclosure) {
    const Track *object = enclosure->object->track;
    return track_is_object(object) && !track_is_buffer(object) &&
           !((const Field *)enclosure->outermost->entity)->owner->is_zero_based;
}

// The caller's array of owning slots that the cell is in, if the function works out which slot.
static Term *table_of(Frame *frame, const Enclosure *enclosure, Term *address) {
    if (enclosure->object || enclosure->array || enclosure->holding != HOLDS_REFERENCE) return NULL;
    while (address->kind == TERM_FIELD) address = address->left;
    bool is_computed = address->kind == TERM_ELEMENT && address->right->kind == TERM_OPERATION;
    return is_computed && term_has(address->root, TERM_IS_ENTRY) && address->root->kind != TERM_LOCAL
               ? term_parent(&frame->terms, address)
               : NULL;
}

// The function neither tests nor releases what the global had, so its callers must know what it has now.
static bool is_stored_blindly(Frame *frame, Term *place) {
    if (place->kind != TERM_GLOBAL || !place->cell || place->first_child) return false;
    Term *old = term_unary(&frame->terms, TERM_INITIAL, place);
    if (old->track && (old->track->released || old->track->dropped || old->track->gone)) return false;
    return unless(frame, both(frame, place->written_on, frame->returned), term_is_zero(&frame->terms, old)) !=
           GUARD_NEVER;
}

static bool takes(Frame *frame, const Enclosure *enclosure, const Track *track) {
    if (enclosure->array)
        return is_appended(frame, enclosure->array) || enclosure->holding == HOLDS_REFERENCE;
    if (enclosure->object == track->term || (enclosure->object && is_unclaimed(enclosure))) return false;
    bool is_in_global = enclosure->place && enclosure->place->root->kind == TERM_GLOBAL &&
                        enclosure->holding == HOLDS_REFERENCE && !is_stored_blindly(frame, enclosure->place);
    return enclosure->object || is_in_global || enclosure->table ||
           (enclosure->is_unplaced && enclosure->holding);
}

// A plain buffer may have another owner, and the container only list it.
static bool has_other_owner(const Frame *frame, const Track *track, const Holder *own) {
    for (const Holder *holder = track->holders; holder && !track_is_counted(track); holder = holder->next) {
        if (holder->pointer != track->term || holder->address->kind == TERM_LOCAL ||
            term_is_loan(holder->address))
            continue;
        Enclosure other = enclosure_of(holder->address);
        if (!other.array && !other.object &&
            overlap(frame, both(frame, holder->guard, own->guard), holders_reach(frame, holder->address)))
            return true;
    }
    return false;
}

static Step store_at(const Track *track, const Term *address) {
    const Event *event = track_store_at(track, address);
    return event ? event->step : track->acquired_at;
}

// The caller gave it to be put on the list.
static bool is_new_node(const Frame *frame, const Track *track, const Enclosure *enclosure) {
    const Record *node = enclosure->array ? term_place(enclosure->array)->container->node : NULL;
    const Term *source = term_is_provided(track->term) ? track->term->left : NULL;
    IrId type = node && source && source->kind == TERM_LOCAL
                    ? frame->function->ir->variables[source->number].record
                    : IR_NONE;
    return type != IR_NONE && frame->function->unit->records[type] == node && enclosure->holding &&
           (enclosure->place == enclosure->array || term_place(enclosure->place)->is_link);
}

// The caller's pointer goes only to a place that is sure to release it.
static Guard share_of(Frame *frame, const Track *track, const Holder *holder, const Enclosure *enclosure) {
    if (is_new_node(frame, track, enclosure)) return holder->guard;
    if (!track_is_object(track))
        return term_is_provided(track->term) && enclosure->holding == HOLDS_REFERENCE &&
                       holder->address != track->term->left
                   ? unless(frame, holder->spare,
                            either(frame, track->released, term_is_zero(&frame->terms, track->term)))
                   : GUARD_NEVER;
    Guard held = track_is_counted(track) ? unless(frame, holder->guard, holder->spare) : holder->guard;
    return unless(frame, both(frame, held, track->acquired), track->released);
}

static void find_enclosed(Frame *frame, Track *track, GArray *found) {
    for (const Holder *holder = track->holders; holder; holder = holder->next) {
        if (holder->address->kind == TERM_LOCAL || term_is_view(holder->pointer) ||
            term_is_loan(holder->address))
            continue;
        Enclosure enclosure = enclosure_of(holder->address);
        enclosure.table = table_of(frame, &enclosure, holder->address);

        if (!takes(frame, &enclosure, track) || (enclosure.array && has_other_owner(frame, track, holder)))
            continue;
        Guard guard = both(frame, share_of(frame, track, holder, &enclosure), frame->returned);
        if (track_is_object(holder->address->root->track))
            guard = both(frame, guard, holder->address->root->track->acquired);
        if (!overlap(frame, guard, holders_reach(frame, holder->address))) continue;
        Step step = store_at(track, holder->address);
        if (step.instruction)
            g_array_append_val(found, ((Enclosed){track, holder->address, guard, enclosure, step}));
    }
}

// ---- The chain that keeps memory alive

static void note_kept(Frame *frame, const Enclosed *item) {
    const Track *inner = item->track->referent ? item->track->referent : item->track;
    if (item->enclosure.place->kind != TERM_FIELD || (track_is_object(inner) && !track_is_buffer(inner)))
        return;
    Term *object = item->enclosure.object ? item->enclosure.object : item->address->root;
    const char *chain = enclosure_chain(frame, &item->enclosure);
    if (track_is_counted(inner) || !track_is_object(inner))
        references_share(frame, inner->term, item->guard, object, chain);
    Track *owner = object->track;
    if (!track_is_counted(owner) || !track_is_object(inner) || owner->sample) return;
    owner->sample = inner->sample ? inner->sample : inner;
    const char *rest = references_chain(frame, inner);
    owner->lineage.keeps = rest ? arena_printf(frame->results, "%s → %s", chain, rest) : chain;
}

// ---- Containers

static void add_to_container(Frame *frame, const Enclosed *item) {
    Term *cell = container_contents(frame, item->enclosure.array);
    const Track *element = item->track->referent ? item->track->referent : item->track;
    if (item->track->referent && item->track->acquired_at.instruction == item->step.instruction)
        frame_observe_holding(frame, item->enclosure.place, HOLDS_REFERENCE);
    Guard guard = item->guard;
    for (uint32_t i = 0; cell->cell && i < cell->cell->count; i++)
        if (track_is_contents(frame, cell->cell->choices[i].term->track))
            guard = unless(frame, guard, cell->cell->choices[i].guard);
    if (!guard || enclosure_of(cell).object || enclosure_of(cell).is_unplaced) return;
    FieldList own = {cell->entity, NULL};
    frame->now.instruction = item->step.instruction;
    Lineage lineage = {.family = frame->program->drain->families[0], .type = element->lineage.type};
    Track *contents = lifetime_acquire(frame, lineage, guard, item->step.inner);
    contents->lineage.claimed = arena_copy(frame->results, &own, sizeof own);
    memory_assign(frame, cell->alone, contents->term->alone, guard);
    frame->now.instruction = NULL;
}

// Something in it still needs its caller's word.
static bool holds_open_pointer(Frame *frame, const Term *address) {
    for (uint32_t i = 0; address->cell && i < address->cell->count; i++) {
        Choice held = address->cell->choices[i];
        const Track *track = held.term->kind == TERM_CONTENTS ? NULL : held.term->root->track;
        if (!track || (held.term->kind == TERM_INITIAL && held.term->left == address)) continue;
        Guard open = unless(frame, both(frame, held.guard, frame->returned),
                            either(frame, address->settled, either(frame, track->gone, track->released)));
        if (track_is_object(address->root->track)) open = both(frame, open, address->root->track->acquired);
        if (unless(frame, both(frame, open, track->acquired), term_is_zero(&frame->terms, held.term)))
            return true;
    }
    for (const Term *part = address->first_child; part; part = part->next_sibling)
        if (holds_open_pointer(frame, part)) return true;
    return false;
}

// The caller's own pointers in it become the container's too.
static void collapse(Frame *frame, const Enclosed *item) {
    Term *array = item->enclosure.array, *top = item->address, *outer;
    bool is_list = term_place(array)->container->node != NULL;
    while (top != array && (outer = term_parent(&frame->terms, top))) top = outer;
    if (is_list) top = array;
    if (top->is_collapsed || (!is_list && holds_open_pointer(frame, top))) return;
    top->is_collapsed = true;
    if (!is_list) (top->kind == TERM_BLOCK ? top->left : top)->is_sealed = true;
    memory_list(frame, top);
    Term *old =
        top == array ? array : term_block(&frame->terms, term_unary(&frame->terms, TERM_INITIAL, array));
    hand_over(frame, term_unary(&frame->terms, TERM_CONTENTS, old), GUARD_ALWAYS);
}

// A cache in a global, or a ring of slots, looks after its own references.
static void seal(Frame *frame, const Enclosed *item) {
    Term *top = item->enclosure.table ? item->enclosure.table : item->address;
    // The rest of a handle goes with its pointer.
    if (!item->enclosure.table && top->kind == TERM_FIELD && top->left->kind == TERM_FIELD) top = top->left;
    if (top->is_collapsed || item->enclosure.holding != HOLDS_REFERENCE ||
        !(item->enclosure.table || top->root->kind == TERM_GLOBAL) || holds_open_pointer(frame, top))
        return;
    top->is_collapsed = true;
    (top->kind == TERM_BLOCK ? top->left : top)->is_sealed = true;
    memory_list(frame, top);
    // Nothing tells whether such an array is empty when its owner goes.
    if (item->enclosure.table)
        frame_list(frame, item->track, because(REASON_UNKNOWN_INDEX), item->step)->entry.buffer =
            spell_address(frame, item->address);
}

// An element that the caller's container points to looks after its own references, and what it is given with
// them.
static void dissolve_element(Frame *frame, Term *element) {
    if (element->is_dissolved) return;
    element->is_dissolved = true;
    EACH_TRACK(track, frame) {
        for (const Holder *holder = track_is_object(track) && !track_is_counted(track) ? track->holders
                                                                                       : NULL;
             holder; holder = holder->next) {
            if (enclosure_of(holder->address).element != element || holder->pointer != track->term) continue;
            doors_restore(frame, track, holder->guard, HANDED_OVER);
            track->lineage.is_enclosed = true;
        }
    }
}

static bool is_in_element(const Enclosed *item) {
    return item->enclosure.element && item->enclosure.holding == HOLDS_REFERENCE;
}

// ---- Handing over

// A pointer to the buffer lasts as long as the object does.
static void turn_into_view(Frame *frame, const Enclosed *item) {
    if (!item->enclosure.object || item->address->root != item->enclosure.object) return;
    Term *view = term_make(&frame->terms, TERM_VIEW, item->enclosure.object, item->address, 0, NULL);
    ValueBuilder builder;
    value_start(&builder);
    EACH_CHOICE(choice, item->address->cell) {
        bool is_failure = term_is_null(choice->term) && !frame_successes(frame, choice->guard);
        bool is_view =
            choice->term->root == item->track->term || choice->term->kind == TERM_VIEW || is_failure;
        value_add(frame, &builder, choice->guard, is_view ? view : choice->term);
    }
    item->address->cell = value_finish(frame, &builder);
}

static void enclose(Frame *frame, const Enclosed *item) {
    Track *track = item->track;
    bool is_node = is_new_node(frame, track, &item->enclosure);
    bool is_reference = track_is_counted(track) || (!track_is_object(track) && !is_node);
    if (is_reference) {
        contract_spend(frame, track, item->guard, item->step);
        item->address->settled = either(frame, item->address->settled, item->guard);
    } else {
        doors_restore(frame, track, item->guard, HANDED_OVER);
    }
    Track *owner = item->enclosure.object ? item->enclosure.object->track : NULL;
    if (track_is_object(owner) && !track_is_buffer(owner)) references_adopt(frame, owner);
    if (!is_node) note_kept(frame, item);
    if (item->enclosure.array && !is_in_element(item) && (is_reference || is_node || track_is_buffer(track)))
        add_to_container(frame, item);
    if (track_is_object(track) && track->lineage.family->is_memory && !track->term->first_child)
        turn_into_view(frame, item);
    else if (track_is_object(track) && !track->referent)
        track->lineage.is_enclosed = true;
}

void contract_enclose(Frame *frame) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Enclosed));
    EACH_TRACK(track, frame) {
        if (!track->misuse) find_enclosed(frame, track, found);
    }
    if (!found->len) return;
    for (guint i = 0; i < found->len; i++) enclose(frame, &g_array_index(found, Enclosed, i));
    for (guint i = 0; i < found->len; i++) {
        const Enclosed *item = &g_array_index(found, Enclosed, i);
        if (is_in_element(item))
            dissolve_element(frame, item->enclosure.element);
        else if (!item->enclosure.object)
            (item->enclosure.array ? collapse : seal)(frame, item);
    }
    contract_find_holders(frame);
}
