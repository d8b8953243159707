// Constructor variants: one struct often serves several kinds of object, each with a constructor, a resize
// and a destructor of its own. A function is judged only against the variants that it can meet.
#ifndef GPULINT_ENGINE_OWNERSHIP_VARIANTS_H
#define GPULINT_ENGINE_OWNERSHIP_VARIANTS_H

#include "engine/ownership/owners.h"

typedef enum {
    PAIRING_UNKNOWN,
    PAIRED,   // a tag or a stored function pointer leads the object there
    UNPAIRED, // only other objects get there
} Pairing;

// At a function's end: puts on record the states in which it leaves the structs that it makes.
void variants_record(Frame *frame);
// Whether the struct at `base`, as the frame's function leaves it, gets to the function.
Pairing variant_pairing(Frame *frame, Term *base, const Function *function);
// The variants of the field's struct.
const Variant *variants_of(const Field *field);
// NULL if the variant does not set the field by name.
const FieldState *variant_state(const Variant *variant, const Field *field);
// Whether the function is a constructor, whose stores to a tag change no existing object.
bool function_makes_variant(const Function *function);
// The function that the struct at `base` points to, in the field where other structs point to `like`; or
// NULL.
const Function *variant_function_for(Frame *frame, const Term *base, const Function *like);

#endif
