// The state of one function while it is lowered.
#ifndef GPULINT_FRONTEND_LOWER_EMIT_BODY_H
#define GPULINT_FRONTEND_LOWER_EMIT_BODY_H

#include "frontend/lower/tree/unit.h"

enum {
    MAX_NESTING = 1000,  // of statements and expressions; what lies deeper is lost
    MAX_STEPS = 2000000, // instructions and blocks of one function; a larger one is left out
};

// A statement, an expression or a variable's declaration. Its children and type are fetched on first use.
typedef struct Node {
    CXCursor cursor;
    struct Node *children; // valid after child_count
    uint32_t child_count;
    bool is_expanded;
    bool names_member; // has a designator, or is an offsetof
    Type *type;
} Node;

// What an expression came to.
typedef struct {
    IrId id;       // the value, or the address if it is a place; IR_NONE if it went where it was wanted
    uint8_t shape; // IrShape of the value, which a cast does not change
    bool is_place;
    bool is_temporary; // a place that dies with the full expression
    bool is_expiring;  // a place that may be moved from
    Type *type;
    uint32_t possible; // of a place: by the type that it had before any conversion
} Operand;

// Where an expression's value is going, so that a call or a constructor can put it there itself.
typedef struct {
    IrId address; // IR_NONE if the value is not used
    Type *type;
    IrSpan span; // of the store
} Want;

#define UNUSED (&(Want){.address = IR_NONE})

// A variable or a temporary. Those in scope form a chain, innermost first.
typedef struct Local {
    const char *name;
    Type *type;
    IrId address;
    IrId variable; // IR_NONE if it has no storage of its own in the function
    Function *cleanup;
    bool has_destructor, is_in_scope;
    bool is_iterator; // it stands for the element that it points to; see iterators.h
    bool is_watched;  // see watches.h
    uint32_t depth;
    struct Local *outer;
    struct Local *last_with_action; // the innermost from here outwards that has a cleanup or a destructor
    struct Local *shadowed;
} Local;

typedef struct {
    IrId block;   // IR_NONE where the jump has no meaning
    Local *scope; // in force there
} JumpTarget;

// Where an exception goes.
typedef struct {
    enum { CATCHER_NONE, CATCHER_HANDLER, CATCHER_CALLER } kind;
    JumpTarget handler;
} Catcher;

typedef struct {
    IrId low, high; // expressions; `high` is IR_NONE unless it is a range
    IrId block;
    IrSpan span;
} Case;

typedef struct {
    GArray *cases;
    IrId default_block;
} Switch;

// The comparison of a function's text with its tree; see damage.c.
typedef struct {
    bool is_suspect;
    Source *source;
    uint32_t begin, end;
    uint32_t covered;    // the text before this offset is accounted for
    uint32_t macro_done; // the end of the last macro use that was checked
    bool is_damaged, is_too_deep;
    Range first_loss;
} Damage;

typedef struct Body Body;
typedef struct Watch Watch;

// Syntax nests, so the lower folders must at times lower what only the upper ones know. These are the ways
// up.
typedef struct {
    Operand (*expression)(Body *b, Node *node, const Want *want);
    // See apply_special and apply_to_members.
    void (*special)(Body *b, Special special, Type *type, IrId object, IrId source, IrSpan span);
    void (*members)(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
} Steps;

struct Body {
    Unit *unit;
    const Steps *steps;
    Arena *arena; // dropped with the body
    Function *function;
    CXCursor definition;
    Record *pattern; // the class template whose text stands in for the function's own class
    Type *result_type;
    Operand self; // `*this`; its id is IR_NONE outside a method

    GArray *variables, *exprs, *arguments, *instructions, *blocks;
    IrId *expr_slots; // an open hash table, so that equal expressions are stored once
    uint32_t expr_slot_count;
    IrId block; // the one being filled

    GHashTable *local_by_decl, *local_by_name, *labels;
    GArray *gotos;
    Local *scope;
    JumpTarget on_break, on_continue;
    Catcher catcher;
    IrId made_object;      // by a constructor
    uint32_t made_members; // of that, so far: its bases, and then its fields
    bool has_unwinding;
    Switch *in_switch;
    const struct Shared *shared; // the classes that it has made for shared owners; see shared_ptr.c
    GHashTable *loop_parts;      // see loops.c; NULL until needed

    uint32_t nesting;
    const Range *borrowed_range; // stands for the place of code that is written elsewhere
    Damage damage;
    Watch *watches; // the latest
};

#endif
