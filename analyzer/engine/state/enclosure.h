// Memory whose owner answers for it: the inside of a counted object, and a container's elements.
//
// What a function leaves there is checked once, against the owner's type. Its callers see only the owner, so
// a graph of any depth costs them one reference.
#ifndef GPULINT_ENGINE_STATE_ENCLOSURE_H
#define GPULINT_ENGINE_STATE_ENCLOSURE_H

#include "engine/link/containers.h"
#include "engine/state/frame.h"

// At most one of `object` and `array` is set.
typedef struct {
    Holding holding;  // of the field or the global nearest to the cell
    Term *place;      // its address, or NULL
    Term *object;     // the counted object that the cell belongs to
    Term *outermost;  // the object's own field on the way to the cell
    Term *array;      // the address of the container's array that it is in
    Term *element;    // the pointer in that array, if the cell is in what it leads to
    Term *table;      // for the summary: the array of slots that it is in
    bool is_unplaced; // it is reached from an unknown pointer
} Enclosure;

// After holders_find, which shows the way up from a block that this function made.
Enclosure enclosure_of(Term *address);
// As far as the address itself tells.
Holding enclosure_holding(const Term *address);

// The fields from the enclosure's object to the cell, as a chain: "`node` → `inputs`".
const char *enclosure_chain(Frame *frame, const Enclosure *enclosure);

// `part` is the address of one of the container's arrays, or of its length.
Term *container_length(Frame *frame, Term *part);
Term *container_contents(Frame *frame, Term *part);

#endif
