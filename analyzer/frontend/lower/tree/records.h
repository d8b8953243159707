// Structs, classes and their fields.
#ifndef GPULINT_FRONTEND_LOWER_TREE_RECORDS_H
#define GPULINT_FRONTEND_LOWER_TREE_RECORDS_H

#include "frontend/lower/tree/unit.h"

Record *record_of(Unit *unit, CXCursor cursor);
// Where its implicit members are said to be.
CXCursor record_home(const Record *record);
IrId record_id(Unit *unit, Record *record);
// All the lambdas of a function have one USR. The spelling of the cursor's type says where each stands.
const char *with_lambdas_told_apart(Unit *unit, const char *usr, CXCursor cursor);
const char *record_key(Unit *unit, Record *record);
void note_instance_method(Unit *unit, CXCursor method);
void load_members(Unit *unit, Record *record);
Field *field_of(Unit *unit, CXCursor cursor);
IrId field_id(Unit *unit, Field *field);
// Also looks in anonymous members and in bases.
Field *find_field(Unit *unit, Record *record, const char *name);
// The expression after `=` in the field's declaration, or the null cursor.
CXCursor field_initializer(Unit *unit, const Field *field);
Type *template_argument(Unit *unit, const Record *record, unsigned index);
// The record may be NULL.
bool derives_from(Unit *unit, Record *record, const Record *base);

#endif
