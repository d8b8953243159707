// Objects with shared owners (IR_SHARED). No count is kept: one lives while a shared cell points to it.
#ifndef GPULINT_ENGINE_STATE_SHARING_H
#define GPULINT_ENGINE_STATE_SHARING_H

#include "engine/state/frame.h"

static inline bool term_is_field_of_kind(const Term *address, IrFieldKind kind) {
    return address->kind == TERM_FIELD && ((const Field *)address->entity)->kind == kind;
}
static inline bool term_is_shared_cell(const Term *address) {
    return term_is_field_of_kind(address, IR_SHARED);
}
static inline bool track_is_managed(const Track *track) {
    return track_is_object(track) && track->lineage.is_managed;
}

// Where, on the current path, the object is live and its last owner has gone.
Guard sharing_unowned(Frame *frame, const Track *object);
// Whether it was put in a shared object, or in a block that is.
bool sharing_encloses(const Track *track);
// Whether the term is reached through a shared cell.
bool sharing_leads_to(const Term *term);

#endif
