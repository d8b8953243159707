// What the lowering knows about a whole translation unit: its files, types, records and symbols.
//
// Each of these is worked out once, on first use, and enters the IR's tables only when code mentions it.
#ifndef GPULINT_FRONTEND_LOWER_UNIT_H
#define GPULINT_FRONTEND_LOWER_UNIT_H

#include "frontend/lower/text.h"
#include "ir/ir.h"

#include <clang-c/Index.h>
#include <glib.h>

typedef struct Record Record;
typedef struct Function Function;

typedef struct {
    CXCursor *items;
    uint32_t count;
} Cursors;

typedef struct {
    uint32_t offset; // inside a macro, that of its use
    const char *message;
} SourceError;

typedef struct {
    IrId id;
    CXFile file;
    const char *path, *text;
    uint32_t size;
    GArray *errors;      // of SourceError, by offset
    GArray *skipped;     // of Stretch; NULL until needed
    GArray *line_starts; // of uint32_t; NULL until needed
} Source;

// A stretch of one file. `source` is NULL for code that is written nowhere.
typedef struct {
    Source *source;
    uint32_t begin, end;
    IrSpan span;
} Range;

typedef enum {
    TYPE_UNKNOWN, // depends on a template parameter, or on code that did not parse
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
} TypeKind;

typedef struct Type {
    CXType clang; // canonical
    TypeKind kind;
    bool is_const, is_unsigned, is_noreturn;
    struct Type *inner;   // the pointee, the element or the result; else the unknown type
    struct Type *pointer; // see pointer_to
    Record *record;
    struct Type **parameters;
    uint32_t parameter_count;
    uint32_t possible; // as in IR_LOAD
    int64_t length;    // of an array; negative if not known
    int64_t size;      // see type_size
} Type;

typedef struct {
    CXCursor cursor;
    const char *name;
    Type *type;
    Record *owner;
    IrId id;           // see field_id
    bool is_anonymous; // a struct or union whose members belong to the owner
    CXCursor captured; // of a closure's field: the variable; else the null cursor
} Field;

// The members that C++ calls without the source saying so.
typedef enum {
    SPECIAL_CREATE,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_COPY_ASSIGN,
    SPECIAL_MOVE_ASSIGN,
    SPECIAL_DESTROY,
    SPECIAL_NONE,
} Special;

typedef enum {
    RECORD_PLAIN,
    RECORD_CLOSURE,
    RECORD_UNIQUE_PTR,
    RECORD_VECTOR,
    RECORD_OPAQUE, // of a system header: only its own methods look inside
} RecordKind;

typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } Answer;

struct Record {
    CXCursor cursor;
    RecordKind kind;
    const char *name;
    Type *type;
    IrId id; // see record_id
    bool is_union;
    GArray *instances; // of CXCursor: the instantiated methods, if it is an instance of a template

    // Filled by load_members.
    bool is_loaded, has_unknown_base, has_constructor;
    Record *pattern; // the template whose methods it has, or NULL
    Field **fields;
    Record **bases;
    uint32_t field_count, base_count;
    Cursors methods;

    Answer needs[SPECIAL_NONE];
    Function *implicit[SPECIAL_NONE];
    bool has_requested_methods;
};

struct Function {
    CXCursor cursor; // null for an implicit member and for a name that nothing declares
    const char *key, *name;
    const char *short_name; // without its scope
    Type *type;
    Record *owner;
    Special special;
    IrId symbol;     // see function_symbol
    bool *transient; // of a kernel, by parameter; see kernels.c. NULL until needed.
    bool has_this, is_virtual, is_const, is_noreturn;
    bool is_system, is_internal, is_kernel, is_device_only, is_undeclared;
};

typedef struct {
    CXTranslationUnit tu;
    Arena *arena;   // of the result
    Arena *scratch; // dropped when the lowering ends
    bool is_cxx;
    bool has_invalid_declarations; // their uses vanish from the tree with no error

    GArray *files, *symbols, *annotations, *records, *fields, *functions, *gaps; // the result's tables

    GPtrArray *sources;
    GHashTable *source_by_file;
    GHashTable *types, *record_by_decl, *field_by_decl, *function_by_decl, *global_by_decl;
    GHashTable *symbol_by_key, *record_by_key, *field_by_key, *function_by_key, *defined_keys;
    GHashTable *macros;            // see macros.c; NULL until needed
    GArray *declarations;          // of CXCursor: the functions, globals and types of the project's files
    GHashTable *declaration_names; // name to item of `declarations`; NULL until needed
    GPtrArray *instances;          // of Record
    Type *unknown_type, *integer_type, *bool_type;

    GPtrArray *pending_functions;
    GArray *pending_globals; // of CXCursor
} Unit;

#define NO_SPAN ((IrSpan){0})

// cursors.c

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
bool is_record_cursor(CXCursor cursor);
// A static local counts as global.
bool is_global_variable(CXCursor cursor);
bool is_local_variable(CXCursor cursor);
bool is_present(CXCursor cursor);
bool evaluate_integer(CXCursor cursor, int64_t *value);
// Whether the expression holds a call or a store.
bool has_effects(CXCursor cursor);

// sources.c

Source *source_of(Unit *unit, CXFile file);
void free_source(void *source);
void collect_errors(Unit *unit);
// The first error from `begin` up to `end`, or NULL.
const SourceError *first_error(const Source *source, uint32_t begin, uint32_t end);
// Where a reader finds the cursor: a macro's argument is its own text, and its body is the macro's use.
Range cursor_range(Unit *unit, CXCursor cursor);
// The token at the cursor's location, which for a declaration is its name.
Range cursor_token_range(Unit *unit, CXCursor cursor);
// The cursor's text with every macro use that it touches taken whole. It has no span.
Range cursor_outer_range(Unit *unit, CXCursor cursor);
// As cursor_outer_range, but only the start, which is cheap for any statement.
Range cursor_outer_start(Unit *unit, CXCursor cursor);
Range text_range(Source *source, uint32_t begin, uint32_t end);
Reader source_reader(Unit *unit, Source *source, uint32_t begin, uint32_t end);
// Reads on from where the cursor starts, in a macro's definition if that is where it is written.
Reader spelling_reader(Unit *unit, CXCursor cursor);
// The end of the name at `offset`, with its arguments if it has any.
uint32_t macro_use_end(Unit *unit, Source *source, uint32_t offset);
void add_gap(Unit *unit, GapKind kind, IrSpan span, const char *subject, const char *cause);

// macros.c

typedef struct Macro {
    Reader parameters, body;
    bool takes_arguments;
    struct Macro *other; // another definition of the name
} Macro;

// The definitions of the name in the project's files, but for those that the preprocessor skipped.
const Macro *find_macro(Unit *unit, Token name);

// dropped.c

// Adds a gap for each function that the parser dropped whole. `kept` holds the cursors of the others.
void report_dropped_functions(Unit *unit, const GArray *kept);

// types.c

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

// records.c

Record *record_of(Unit *unit, CXCursor cursor);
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

// symbols.c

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

// specials.c

Special special_kind(CXCursor method);
// Whether the operation is more than a copy of the bytes, or for creation and destruction more than nothing.
bool needs_special(Unit *unit, const Type *type, Special special);
// The function that does it, written or implicit.
Function *special_member(Unit *unit, Record *record, Special special);
// The key of the topmost destructor that the record's destructor overrides, or NULL.
const char *overridden_destructor(Unit *unit, Record *record);

#endif
