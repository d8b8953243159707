// Variables, temporaries, and the ways out of their scopes.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_SCOPES_H
#define GPULINT_FRONTEND_LOWER_EMIT_SCOPES_H

#include "frontend/lower/emit/body.h"

// Where a call, a constructor or a braced list puts its result.
typedef struct {
    IrId address;
    Local *temporary; // NULL if it is the place that was wanted
} Slot;

// `name` belongs to the unit's arena.
Local *new_local(Body *b, const char *name, Type *type);
Local *new_temporary(Body *b, Type *type, const Range *text);
// Another name for a place that is not a variable of the function, until the scope ends.
void bind_alias(Body *b, const char *name, CXCursor declaration, IrId address, Type *type);
// Makes the local what the declaration and its name mean.
void bind_local(Body *b, Local *local, CXCursor declaration);
Local *find_local(const Body *b, const char *name);
// From here on, every way out of the scope ends its life.
void begin_life(Body *b, Local *local);
void leave_scope(Body *b, Local *outer, IrSpan span);
// Leaves it without running anything.
void forget_scope(Body *b, Local *outer);
bool scope_has_action(const Body *b, const Local *outer);
void jump_to(Body *b, JumpTarget target, IrSpan span);
// Runs what leaving the function does to its variables.
void emit_exits(Body *b, const Local *returned, IrSpan span);
// `returned` lives on as the result; it may be NULL.
void emit_return(Body *b, const Local *returned, IrSpan span);
void place_label(Body *b, const char *name);
void jump_to_label(Body *b, const char *name, IrSpan span);
void resolve_gotos(Body *b);
bool is_unused(const Want *want);
Slot open_slot(Body *b, const Want *want, Type *type, const Range *text);
Operand close_slot(Body *b, Slot slot);
// A value that later stores cannot change.
IrId snapshot(Body *b, IrId value, Type *type, const Range *text);

#endif
