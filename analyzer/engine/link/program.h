// The units linked into one program: its functions, globals, structs and fields, each known once.
#ifndef GPULINT_ENGINE_LINK_PROGRAM_H
#define GPULINT_ENGINE_LINK_PROGRAM_H

#include "ir/ir.h"
#include "model/model.h"

#include <glib.h>

typedef struct Function Function;
typedef struct Summary Summary;
typedef struct Outcome Outcome;

typedef struct FunctionList {
    Function *function;
    struct FunctionList *next;
} FunctionList;

typedef struct Record {
    const char *key, *name;
    struct Owner *owner; // in the owner table
    bool is_zero_based;  // as its count
    bool is_counted;     // it has a count of references, itself or in a header that it embeds
    bool is_assigned;    // a pointer in one is set outside the initializer of a global
    bool has_buffers;    // one of its pointers is given to a call that acquires or releases a buffer
    const struct FieldList
        *references; // fields that point to a counted object, or embed a struct that has one
    // As in IrRecord, for all units.
    const struct Record *bare_base;
    bool is_made, is_deleted;
} Record;

typedef struct FieldList {
    const struct Field *field;
    const struct FieldList *next;
} FieldList;

// What a field or a global does with what it points to. All the elements of an array are one place.
typedef enum {
    HOLDS_NOTHING,   // it is weak
    HOLDS_SOMETIMES, // a reference, or a part of a counted object or of a container, is released through it
    HOLDS_REFERENCE, // whatever it points to, it has a reference to
} Holding;

// What fields and globals share.
typedef struct {
    Holding holding;                   // a fact (facts.h)
    const struct Container *container; // whose array, length or head it is, or NULL
    bool is_length;
    bool is_link; // code walks along it from node to node
} Place;

typedef struct Field {
    const char *key; // the same in every run
    const char *name;
    Record *owner; // NULL for the engine's own fields
    Record *record;
    IrShape shape;
    IrFieldKind kind;
    bool is_number, leads_to_reals, is_array;
    bool is_named_outside;     // by a function that is no method of its class
    bool is_given_at_birth;    // a C++ constructor sets it from an argument
    bool is_loan, is_contents; // a holder's slot; all that a container holds
    FunctionList *targets;     // the functions that are stored here
    FunctionList *setters;     // of a number: the functions that assign to it
    const Model *model;        // of a call through this field
    struct Row *row;           // in the owner table

    // Facts (facts.h).
    uint32_t learnt_in; // the round of the latest
    Place place;
    bool is_count;          // something is released when it runs out
    bool counts_references; // that is the object itself, which leads to buffers
    bool is_zero_based;     // the last reference is dropped at a count of 0, not of 1
    bool is_out_of_sight;
    const struct Step *lasting_use;
} Field;

// A field's value in the initializer of a global struct.
typedef struct TableEntry {
    const Field *field;
    const struct Symbol *function; // NULL for any other value
    const struct TableEntry *next;
} TableEntry;

typedef struct Symbol {
    const char *key, *name;
    const char *home; // the source file that defines it, or NULL
    Function *function;
    const Model *model;
    FunctionList *targets;     // of a global: the functions stored in it; of a virtual method: its overrides
    int64_t initial;           // of a constant global
    bool is_constant;          // a scalar global that nothing writes
    const TableEntry *entries; // of a global struct: its pointers that do not start as null
    bool is_table;             // some of them are functions
    bool is_system, is_internal, only_throws, is_guessed;
    bool never_waits; // for the device, although it has no body and no model

    // Facts (facts.h).
    uint32_t learnt_in; // the round of the latest
    Place place;
    bool is_unfollowed, is_step;
    uint64_t borrowed, only_looked_at; // a bit for each argument
    const struct Step *lasting_use;
    bool is_released;             // some function releases a buffer that this global leads to
    bool is_released_by_callback; // a function that is handed out does
} Symbol;

static inline uint64_t argument_bit(int index) { return index >= 0 && index < 64 ? (uint64_t)1 << index : 0; }

typedef struct {
    const IrUnit *ir;
    Symbol **symbols;
    Field **fields;
    Record **records;
    Function **functions;       // in the order of the IR's; a copy's is another unit's (copies.h)
    bool has_per_thread_stream; // its stream 0 is the thread's own
} Unit;

struct Function {
    const IrFunction *ir;
    const Unit *unit;
    const char *name;
    uint32_t index;
    uint32_t group, place_in_group;    // among the program's CallGroups
    FunctionList *callees;             // all that it may call or hands out
    FunctionList **parameter_targets;  // by parameter: the functions that its calls pass; NULL if none does
    uint64_t open_parameters;          // a bit for each that may hold something else
    const struct Dispatch *dispatches; // its direct calls, if it releases anything
    IrId selector;                     // a parameter that only ever has one of `cases` (cases.h)
    uint32_t cases;                    // a bit for each value; 0 if there is no such parameter
    uint64_t inspected;                // inspection.h
    bool is_main, is_recursive;
    bool is_pool;            // it takes a block from the project's pool, or gives one back (pools.h)
    bool is_relevant;        // it, or something that it calls, acquires or releases a reported kind of buffer
    bool acquires, releases; // likewise, but of any kind
    bool only_reads;         // readers.h
    bool is_called;          // or handed out, by a function that is analysed
    bool is_stored;          // in a field or a global
    bool is_handed_out;      // its address is passed as an argument

    // Results, which the driver puts here between rounds.
    const Summary *summary; // NULL before it is analysed, and when that ran out of budget
    Outcome *outcome;
};

typedef struct Program {
    Arena *arena;
    // By name and then by code, so that nothing depends on what files are called or how they are ordered.
    Function *functions;
    uint32_t function_count;
    Unit *units;
    uint32_t unit_count;
    // Fields that exist only in the analysis: one that a model names and the unit does not, the registration
    // or mapping of a block of memory, and a holder's slots.
    Field unmentioned, duty, loan;
    // Families that no model states: a reference to one of the project's counted objects, and all that a
    // container holds.
    const Effect *drop, *drain;
    GPtrArray *containers;
    bool has_counts, has_bare_bases;
    uint32_t rounds;                   // so far
    const struct StreamFacts *streams; // NULL where no release can race with queued work
    GHashTable
        *contents_slots; // the numbers of the slots under which some call takes another holder's loans over
    GHashTable *recalled_slots; // the numbers of those that some call reads back
    struct Memo *memo;          // runs the analyses (store/memo.h)
} Program;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable to declare
#define EACH_FUNCTION(name, program)                                                                         \
    for (const Function *name = (program)->functions;                                                        \
         (name) < (program)->functions + (program)->function_count; (name)++)
#define EACH_INSTRUCTION(name, function)                                                                     \
    for (const IrInstruction *name = (function)->ir->instructions;                                           \
         (name) < (function)->ir->instructions + (function)->ir->instruction_count; (name)++)
// NOLINTEND(bugprone-macro-parentheses)

// A standard container's storage is named after the call that gives it.
static inline bool field_is_storage(const Field *field) { return g_str_has_suffix(field->name, "()"); }

// The release of a family that the engine has inferred.
const Effect *program_add_family(Program *program, Family family);

// NULL for a unit's initializer.
static inline const Symbol *function_symbol(const Function *function) {
    return function->ir->symbol == IR_NONE ? NULL : function->unit->symbols[function->ir->symbol];
}

// The compiler writes it, so it has no body in the source.
static inline bool function_is_implicit(const Function *function) {
    IrSpan name = function->ir->span, end = function->ir->end;
    return name.line == end.line && name.column == end.column;
}

// On one line of one file, as the copies of a header's function are.
bool functions_stand_together(const Function *a, const Function *b);
bool unit_has_function(const Unit *unit, const Function *function);
bool function_is_method_of(const Function *function, const Record *record);

// The class of a method; of any other function, that of its first parameter, or NULL.
const Record *function_class(const Function *function);
// A constructor or an assignment operator that takes an object of its own class.
bool function_copies_object(const Function *function);
bool function_names_field(const Function *function, const Field *field);
bool function_names_global(const Function *function, const Symbol *global);

bool function_list_has(const FunctionList *list, const Function *function);
void function_list_add(Arena *arena, FunctionList **list, Function *function);

// As function_list_add, but a list that is too long to follow stops growing.
void function_list_add_target(Arena *arena, FunctionList **targets, Function *function);
// The list of the functions that are stored at an address; NULL unless that is a field or a global.
FunctionList **place_targets(const Function *function, IrId address);
// What every call of the function passes for the parameter at `address`; NULL if that is not known.
const FunctionList *parameter_targets(const Function *function, IrId address);
// The functions that a call may reach through a field, a global, a parameter or a virtual method; NULL if
// none is known.
const FunctionList *call_targets(const Function *caller, const IrInstruction *call);
// The symbol that a direct call names, or NULL.
Symbol *call_symbol(const Function *caller, const IrInstruction *call);
// The model for a call that reaches no body, or NULL.
const Model *call_model(const Function *caller, const IrInstruction *call);
// The struct that is at an address, or that the pointer there leads to; NULL if there is none.
const Record *place_record(const Function *function, IrId address);
// The field that an address names, whole or by element; NULL for other addresses.
Field *place_field(const Function *function, IrId address);

static inline int64_t program_slot_number(const char *name) { return (int64_t)g_str_hash(name) + 1; }
static inline bool program_recalls(const Program *program, int64_t slot) {
    return g_hash_table_contains(program->recalled_slots, GSIZE_TO_POINTER(slot));
}

#endif
