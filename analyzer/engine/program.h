// The units linked into one program: its functions, globals, structs and fields, each known once.
#ifndef GPULINT_ENGINE_PROGRAM_H
#define GPULINT_ENGINE_PROGRAM_H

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

typedef struct {
    const char *name;
    struct Owner *owner; // in the owner table
} Record;

typedef struct Field {
    const char *name;
    Record *owner; // NULL for the engine's own fields
    Record *record;
    IrShape shape;
    bool is_number, leads_to_reals;
    bool is_loan;
    FunctionList *targets;          // the functions that are stored here
    const Model *model;             // of a call through this field
    bool is_out_of_sight;           // code that could not be followed names it, and may release it
    bool is_count;                  // its decrement guards a release
    const struct Step *lasting_use; // of what it holds, in any function
    struct Row *row;                // in the owner table
} Field;

typedef struct {
    const char *name;
    Function *function;
    const Model *model;
    FunctionList *targets; // of a global: the functions stored in it; of a virtual method: its overrides
    int64_t initial;       // of a constant global
    bool is_constant;      // a scalar global that nothing writes
    bool is_system;
    bool is_released;             // some function releases a buffer that this global leads to
    bool is_unfollowed;           // a global table that is indexed in ways that a summary cannot keep
    bool is_released_by_callback; // a global whose buffer a function that is handed out releases
    // Of a function with no body and no model: a bit for each argument that the code shows it not to keep.
    uint64_t borrowed;
    const struct Step *lasting_use; // of what a global holds, in any function
} Symbol;

static inline uint64_t argument_bit(int index) { return index >= 0 && index < 64 ? (uint64_t)1 << index : 0; }

typedef struct {
    const IrUnit *ir;
    Symbol **symbols;
    Field **fields;
    Record **records;
} Unit;

struct Function {
    const IrFunction *ir;
    const Unit *unit;
    const char *name;
    uint32_t index;
    uint32_t known_borrowers; // among its calls, when it was last analysed
    FunctionList *callees;    // all that it may call or hands out
    bool is_main, is_recursive;
    bool is_relevant;        // it, or something that it calls, acquires or releases a reported kind of buffer
    bool acquires, releases; // likewise, but of any kind
    bool is_called;          // or handed out, by a function that is analysed
    bool is_handed_out;      // its address is passed as an argument
    bool is_applied;         // a caller has used its summary
    Summary *summary;        // NULL before it is analysed, and when that ran out of budget
    Outcome *outcome;
    struct Frame *kept_frame; // as it was at its end, if running it again would be slow
};

typedef struct Program {
    Arena *arena;
    Function *functions;
    uint32_t function_count;
    uint64_t kept_steps; // what the functions' kept frames cost
    // Fields that exist only in the analysis: a library's reference count, what an object keeps alive, and
    // the registration or mapping of a block of memory, and a holder's slots.
    Field references, held, duty, loan;
    GHashTable *recalled_slots; // the numbers of those that some call reads back
} Program;

// Everything lives in `arena`.
Program *program_link(Arena *arena, IrUnit *const *irs, size_t unit_count, ModelSet *models);

// Each has its own definition of some function, so no program is linked from both.
bool units_are_rivals(const Unit *a, const Unit *b);

// A standard container's storage is named after the call that gives it.
static inline bool field_is_storage(const Field *field) { return g_str_has_suffix(field->name, "()"); }

bool function_list_has(const FunctionList *list, const Function *function);
void function_list_add(Arena *arena, FunctionList **list, Function *function);

// The functions that a call may reach through a field, a global or a virtual method; NULL if none is known.
const FunctionList *call_targets(const Function *caller, const IrInstruction *call);
// The symbol that a direct call names, or NULL.
Symbol *call_symbol(const Function *caller, const IrInstruction *call);
// The model for a call that reaches no body, or NULL.
const Model *call_model(const Function *caller, const IrInstruction *call);
// The field that an address names, whole or by element; NULL for other addresses.
Field *place_field(const Function *function, IrId address);

static inline int64_t program_slot_number(const char *name) { return (int64_t)g_str_hash(name) + 1; }
static inline bool program_recalls(const Program *program, int64_t slot) {
    return g_hash_table_contains(program->recalled_slots, GSIZE_TO_POINTER(slot));
}

#endif
