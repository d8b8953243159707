// The life of a C++ object.
#ifndef GPULINT_FRONTEND_LOWER_CXX_OBJECTS_H
#define GPULINT_FRONTEND_LOWER_CXX_OBJECTS_H

#include "frontend/lower/emit/invocations.h"

// `source` is the address to copy or move from, else IR_NONE.
void apply_special(Body *b, Special special, Type *type, IrId object, IrId source, IrSpan span);
void apply_to_members(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
// Gives the field its default initializer or its default constructor.
void create_field(Body *b, Field *field, IrId object, IrSpan span);
Operand lower_construction(Body *b, const Call *call, const Want *want);
// A call of a member that the compiler writes.
Operand lower_defaulted_call(Body *b, const Call *call);
// Says what the class of a new object is, if virtual calls depend on that. The record may be NULL.
void emit_made_as(Body *b, IrId pointer, Record *record, IrSpan span);
Operand lower_new(Body *b, Node *node, const Want *want);
Operand lower_delete(Body *b, Node *node);
void emit_new(Body *b, IrId target, IrId size, bool is_array, IrSpan span);
void emit_delete(Body *b, IrId pointer, Type *pointee, bool is_array, IrSpan span);

#endif
