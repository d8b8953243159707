// Walks from a cell up to its owner.
#include "engine/state/enclosure.h"

enum { MAX_BLOCKS = 6 };

Holding enclosure_holding(const Term *address) {
    const Place *place = term_place(term_named_part(address));
    return place ? place->holding : HOLDS_NOTHING;
}

// The cell that owns a block of host memory, or NULL.
static Term *home_of(const Track *block) {
    for (const Holder *holder = block->holders; holder; holder = holder->next)
        if (holder->pointer == block->term && holder->address->root != block->term &&
            enclosure_holding(holder->address))
            return holder->address;
    return NULL;
}

// Returns whether the part settles what the enclosure is.
static bool note_part(Enclosure *enclosure, Term *part, bool is_cell) {
    const Place *place = term_place(part);
    if (!enclosure->place) *enclosure = (Enclosure){.holding = place->holding, .place = part};
    const Record *owner = part->kind == TERM_FIELD ? ((const Field *)part->entity)->owner : NULL;
    if (owner && owner->is_counted && place->holding)
        enclosure->object = term_whole(enclosure->outermost = part);
    else if (place->container && !place->is_length && place->holding &&
             (place->container->node ? !place->container->node->is_counted : !is_cell))
        enclosure->array = part;
    return enclosure->object || enclosure->array || (owner && owner->is_counted);
}

static Term *element_on_way(Term *address, const Term *array) {
    Term *element = NULL;
    for (; address != array; address = address->left)
        if (address->kind == TERM_INITIAL && address->left != array) element = address;
    return element;
}

Enclosure enclosure_of(Term *address) {
    Enclosure enclosure = {0};
    for (unsigned blocks = 0; address && blocks < MAX_BLOCKS; blocks++) {
        for (Term *part = term_named_part(address); part; part = term_named_part(part->left)) {
            if (!note_part(&enclosure, part, part == address && !blocks)) continue;
            if (enclosure.array && !term_place(part)->container->node)
                enclosure.element = element_on_way(address, part);
            return enclosure;
        }
        const Term *anchor = term_anchor(address);
        enclosure.is_unplaced = anchor->kind == TERM_FRESH || address->root->kind == TERM_INITIAL;
        enclosure.is_unplaced &= !term_has(anchor, TERM_IS_ENTRY);
        if (anchor->kind == TERM_OBJECT && anchor->track->lineage.is_enclosed) enclosure.is_unplaced = true;
        address = anchor->kind == TERM_OBJECT ? home_of(anchor->track) : NULL;
    }
    return enclosure;
}

const char *enclosure_chain(Frame *frame, const Enclosure *enclosure) {
    const Field *nearest = enclosure->place->entity,
                *outermost = enclosure->outermost ? enclosure->outermost->entity : nearest;
    return nearest == outermost ? arena_printf(frame->results, "`%s`", nearest->name)
                                : arena_printf(frame->results, "`%s` → `%s`", outermost->name, nearest->name);
}

Term *container_length(Frame *frame, Term *part) {
    const Container *container = term_place(part)->container;
    return container->length ? term_field(&frame->terms, part->left, container->length)
                             : term_make(&frame->terms, TERM_GLOBAL, NULL, NULL, 0, container->global_length);
}

Term *container_contents(Frame *frame, Term *part) {
    const Container *container = term_place(part)->container;
    return term_field(&frame->terms, container->length ? part->left : container_length(frame, part),
                      &container->contents);
}
