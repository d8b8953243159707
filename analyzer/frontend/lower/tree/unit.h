// What the lowering knows about a whole translation unit: its files, types, records and symbols.
//
// Each of these is worked out once, on first use, and enters the IR's tables only when code mentions it.
#ifndef GPULINT_FRONTEND_LOWER_TREE_UNIT_H
#define GPULINT_FRONTEND_LOWER_TREE_UNIT_H

#include "frontend/lower/tree/reader.h"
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
    bool is_stand_in;     // a class of a missing header, which counts as an integer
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
    IrId id; // see field_id
    IrFieldKind kind;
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
    RECORD_SHARED_PTR,
    RECORD_OPTIONAL,
    RECORD_VECTOR, // also a deque or a list
    RECORD_MAP,    // also a set
    RECORD_ITERATOR,
    RECORD_MAP_ITERATOR,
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
    bool is_tuple;     // a plain struct with fields that are made up
    GArray *instances; // of CXCursor: the instantiated methods, if it is an instance of a template

    // Filled by load_members.
    bool is_loaded, has_unknown_base, has_constructor;
    bool has_stand_in_base; // from a missing header, so it knows nothing of this class's members
    Record *pattern;        // the template whose methods it has, or NULL
    Field **fields;
    Record **bases;
    uint32_t field_count, base_count;
    Cursors methods;

    Answer needs[SPECIAL_NONE];
    Function *implicit[SPECIAL_NONE];
    bool has_requested_methods, has_requested_destructor;
};

struct Function {
    CXCursor cursor; // null for an implicit member and for a name that nothing declares
    const char *key, *name;
    const char *short_name; // without its scope
    Type *type;
    Record *owner;
    Special special;
    IrId symbol;      // see function_symbol
    bool *transient;  // of a kernel, by parameter; see kernels.c. NULL until needed.
    Answer throws;    // see throws.c
    bool only_throws; // see unwinding.h
    bool has_this, is_virtual, is_const, is_noreturn;
    bool is_system, is_internal, is_kernel, is_device_only, is_undeclared, is_stand_in;
};

typedef struct {
    CXTranslationUnit tu;
    Arena *arena;   // of the result
    Arena *scratch; // dropped when the lowering ends
    bool is_cxx, has_stand_ins;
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

#endif
