// Which special members a type needs.
#ifndef GPULINT_FRONTEND_LOWER_TREE_SPECIALS_H
#define GPULINT_FRONTEND_LOWER_TREE_SPECIALS_H

#include "frontend/lower/tree/unit.h"

Special special_kind(CXCursor method);
// Whether the operation is more than a copy of the bytes, or for creation and destruction more than nothing.
bool needs_special(Unit *unit, const Type *type, Special special);
// The function that does it, written or implicit.
Function *special_member(Unit *unit, Record *record, Special special);
// The key of the topmost destructor that the record's destructor overrides, or NULL.
const char *overridden_destructor(Unit *unit, Record *record);
// Puts on record that the unit makes such an object on the heap, or deletes one; see IrRecord.
void note_made(Unit *unit, Record *record);
void note_deleted(Unit *unit, Record *record, bool is_by_name);

#endif
