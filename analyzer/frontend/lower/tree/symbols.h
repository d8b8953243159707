// Functions and globals.
#ifndef GPULINT_FRONTEND_LOWER_TREE_SYMBOLS_H
#define GPULINT_FRONTEND_LOWER_TREE_SYMBOLS_H

#include "frontend/lower/tree/unit.h"

Function *function_of(Unit *unit, CXCursor cursor);
// A function known only by its name, which is its key.
Function *named_function(Unit *unit, const char *name, bool is_system);
// One of `record->methods`, instantiated if the record is an instance.
Function *method_of(Unit *unit, Record *record, CXCursor method);
// A lambda's body as a function with no `this`.
Function *without_closure(Unit *unit, const Function *call_operator);
// Enters the function in the IR, and has its body lowered if the unit has one.
IrId function_symbol(Unit *unit, Function *function);
IrId global_symbol(Unit *unit, CXCursor variable);
// A global that the source does not declare.
IrId hidden_global(Unit *unit, const char *key, const char *name, bool is_defined);
IrSymbol *symbol_at(const Unit *unit, IrId id);
bool defines_global(CXCursor variable);
// The function, global or type of that name in the project's files, or the null cursor. For a name with
// overloads the cursor's kind is CXCursor_UnexposedDecl.
CXCursor find_declaration(Unit *unit, const char *name);
// See unwinding.h.
Function *throwing_twin(Unit *unit, const Function *function);

#endif
