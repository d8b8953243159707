// Types, reduced to what the IR tells apart.
#ifndef GPULINT_FRONTEND_LOWER_TREE_TYPES_H
#define GPULINT_FRONTEND_LOWER_TREE_TYPES_H

#include "frontend/lower/tree/unit.h"

Type *new_type(Unit *unit, TypeKind kind);
Type *type_of(Unit *unit, CXType clang);
Type *cursor_type(Unit *unit, CXCursor cursor);
Type *pointer_to(Unit *unit, Type *type);
// What a reference refers to; any other type itself.
Type *referred_type(Type *type);
IrShape type_shape(const Type *type);
bool type_is_number(Type *type);
bool type_leads_to_reals(const Type *type);
// In bytes; 1 where it has no size.
int64_t type_size(Type *type);
// The record that the type is, points to or is an array of, or IR_NONE.
IrId type_record_id(Unit *unit, const Type *type);

#endif
