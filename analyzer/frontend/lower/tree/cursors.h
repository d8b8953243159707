// Small conveniences over libclang's cursors.
#ifndef GPULINT_FRONTEND_LOWER_TREE_CURSORS_H
#define GPULINT_FRONTEND_LOWER_TREE_CURSORS_H

#include "frontend/lower/tree/unit.h"

// The same for all cursors of one declaration, or of one statement or expression.
const void *cursor_identity(CXCursor cursor);
// The same for all declarations of one entity.
const void *entity_identity(CXCursor cursor);
Cursors cursor_children(Arena *arena, CXCursor cursor);
// The first child of that kind, or the null cursor.
CXCursor find_child(CXCursor cursor, enum CXCursorKind kind);
// Moves a string of libclang's into the arena.
const char *keep_string(Arena *arena, CXString string);
const char *qualified_name(Unit *unit, CXCursor cursor);
// The declaration as clang prints it; free it with g_free.
char *print_declaration(CXCursor cursor, bool with_body);
bool is_in_system_header(CXCursor cursor);
bool is_function_cursor(CXCursor cursor);
// As opposed to a method.
bool is_constexpr_function(CXCursor cursor);
bool is_record_cursor(CXCursor cursor);
// A static local counts as global.
bool is_global_variable(CXCursor cursor);
bool is_local_variable(CXCursor cursor);
bool is_present(CXCursor cursor);
bool evaluate_integer(CXCursor cursor, int64_t *value);
// Whether the expression holds a call or a store.
bool has_effects(CXCursor cursor);
// The body of a kernel or of a function that only the device runs; else the null cursor.
CXCursor device_body(CXCursor function);

#endif
