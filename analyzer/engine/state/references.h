// Counted objects. A count is never worked out: each reference that the function owns is a track of its own.
//
// Memory holds only pointers to the object, since one reference is as good as another. A release takes the
// latest that is live, and holders_find deals the rest out among the places that point to the object. Guards
// are absolute.
#ifndef GPULINT_ENGINE_STATE_REFERENCES_H
#define GPULINT_ENGINE_STATE_REFERENCES_H

#include "engine/state/events.h"

// For a reference that the project's own code counts.
Lineage references_lineage(const Frame *frame);
// From now on the block of host memory is a counted object, and its track the first reference.
void references_adopt(Frame *frame, Track *block);
// Returns the new reference, or NULL if there is nothing to follow.
Track *references_retain(Frame *frame, Term *pointer, Guard here, const Lineage *lineage, const Step *inner);
// Releases further references. Returns where there is none, so that the pointer's own must go.
Guard references_release(Frame *frame, Term *pointer, Guard here, const Release *release);
// Something out of sight holds a reference of its own. `holder` is the object that does, or NULL, and `chain`
// the fields by which it does.
void references_share(Frame *frame, Term *pointer, Guard here, Term *holder, const char *chain);
// Where the function has a further reference.
Guard references_live(const Frame *frame, const Track *referent);
// The settled cell is overwritten or freed, which leaves its reference with the function.
void references_take_out(Frame *frame, Term *address, Guard here, const Step *inner);
// The object's memory is freed, whatever its count.
void references_free(Frame *frame, Track *object, Guard here, const Release *release);

// Whether the source stores it anywhere by name, or loses it at a store.
bool reference_is_named(const Frame *frame, const Track *reference);

#endif
