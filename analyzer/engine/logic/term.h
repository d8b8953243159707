// Terms: the symbolic values and addresses of one function's analysis. Equal terms are the same pointer, and
// different addresses are taken not to overlap, array elements aside.
#ifndef GPULINT_ENGINE_LOGIC_TERM_H
#define GPULINT_ENGINE_LOGIC_TERM_H

#include "base/not_followed.h"
#include "engine/link/program.h"
#include "engine/link/step.h"
#include "engine/logic/guard.h"

typedef enum {
    TERM_CONSTANT,  // `number`
    TERM_UNSET,     // the value of a variable whose life has ended
    TERM_LITERAL,   // a string or a real, by its hash `number`
    TERM_FUNCTION,  // the Symbol `entity`
    TERM_LOCAL,     // the address of variable `number`
    TERM_GLOBAL,    // the address of the Symbol `entity`
    TERM_OBJECT,    // a buffer or a block of host memory, acquired during this function
    TERM_FRESH,     // an unknown that arose during this function
    TERM_INITIAL,   // the scalar at address `left`, before this function wrote to it
    TERM_CONTENTS,  // likewise, all that is at address `left`
    TERM_FIELD,     // the address of the Field `entity` in the struct at `left`
    TERM_CONTAINER, // the address of the struct whose Field `entity` is at `left`
    TERM_DECAY,     // the first element of the array at `left`
    TERM_ELEMENT,   // `left` moved by `right` times `number` bytes; a constant `right` always counts bytes
    TERM_BLOCK,     // as an address: everything that the pointer `left` points to
    TERM_VIEW,      // a pointer that owns nothing and dies with `left`; `right` tells views apart
    TERM_SUM,       // `left` + `number`
    TERM_OPERATION, // the IrOperator `number`, or the pure function `entity`, of `left` and `right`
} TermKind;

typedef enum {
    // Unknown only through the analysis's own approximations. A finding must hold for every value of it.
    TERM_IS_VAGUE = 1,
    TERM_IS_STATUS = 2, // of a modelled call: zero is success
    // A loop's index after the first pass, stepped by `number`: at least `left` and below `right`, where
    // those are known. One with no step is an IR_EACH_INDEX.
    TERM_IS_COUNTER = 4,
    TERM_IS_ENTRY = 8,   // reached from a parameter or a global, so the caller knows it
    TERM_IS_UNSET = 16,  // read from a variable or from host memory that nothing wrote
    TERM_IS_LATE = 32,   // depends on something that arose during this function
    TERM_IS_NUMBER = 64, // read from a place that cannot hold an address
    TERM_COUNTS_DOWN = 128,
} TermFlag;

typedef struct Term Term;

typedef struct {
    Guard guard;
    Term *term;
} Choice;

// What an expression or a cell of memory is, path by path. The guards exclude each other.
typedef struct {
    uint32_t count;
    Choice choices[];
} Value;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable to declare
#define EACH_CHOICE(choice, value)                                                                           \
    for (const Choice *choice = (value)->choices; (choice) < (value)->choices + (value)->count; (choice)++)
// NOLINTEND(bugprone-macro-parentheses)

struct Term {
    uint8_t kind, flags, depth;
    uint8_t cause;  // of a vague term: the Reason for that, or none for a tangled condition
    bool is_swept;  // of an unknown with candidates: a loop's counter picks it, so it is each of them in turn
    bool is_listed; // among its parent's children, since it or a part of it was written
    bool is_computed;         // its cell was last written with the result of arithmetic
    bool is_decisive;         // the fate of a buffer in the summary depends on it
    bool has_varying_element; // among its children
    bool is_collapsed;        // of a container's array: the summary says only that it was written
    bool is_sealed;         // of an array or a global: what the function does inside it is not in the summary
    bool is_dissolved;      // its last reference may go here, and its destruction is not the caller's affair
    bool is_bookkeeping;    // the summary's conditions leave it out: it only decides when an array grows
    bool is_given_up;       // the summary says nothing of what it points to
    bool is_unknown_result; // of a function with no body and no model
    bool has_released_part; // of an unknown: a buffer that was read from it has been released
    bool is_read_through;   // of a pointer: a scalar has been loaded from what it points to
    bool is_positive;       // of an unknown: no path has it below 1
    bool is_visited;
    uint32_t id;         // its symbol in guards
    uint32_t possible;   // of an unknown that was read as a bool or an enum: as in IR_LOAD
    Guard born;          // of a late term: the paths on which it exists
    uint32_t saved;      // its index in the summary being written
    uint32_t written_at; // the order of its cell's latest write
    Guard written_on;    // and the paths of that write
    Guard settled;       // where the pointer in its cell came with a reference that no track stands for
    uint32_t stamp;      // the loop pass that last logged its cell
    Term *left, *right;
    int64_t number;
    const void *entity;
    Term *root; // the pointer that it is an offset from
    Term *next_equal_hash;
    const Value *alone;      // itself, as a value
    const Value *cell;       // of an address: what was stored there, or NULL
    const Value *candidates; // of an unknown read from an array: the elements that it may be
    Term *first_child, *next_sibling;
    struct Track *track;
    Step nulled_at; // the latest store of null into its cell
};

typedef struct {
    Arena *arena;
    Guards *guards;
    const IrFunction *function;
    Term **all; // by id
    Term **buckets;
    uint32_t count, capacity;
} Terms;

void terms_init(Terms *terms, Arena *arena, Guards *guards, const IrFunction *function);
void terms_clear(Terms *terms);

// The term with these parts, or NULL if nothing has made it yet.
Term *term_find(const Terms *terms, TermKind kind, Term *left, Term *right, int64_t number,
                const void *entity);
Term *term_make(Terms *terms, TermKind kind, Term *left, Term *right, int64_t number, const void *entity);
// An object or an unknown that equals no other term.
Term *term_unique(Terms *terms, TermKind kind, unsigned flags, Guard born);

Term *term_constant(Terms *terms, int64_t number);
Term *term_local(Terms *terms, IrId variable);
Term *term_unary(Terms *terms, TermKind kind, Term *left);
Term *term_field(Terms *terms, Term *address, const Field *field);
Term *term_container(Terms *terms, Term *address, const Field *field);

// A view, or a pointer that is moved along one.
static inline bool term_is_view(const Term *pointer) {
    while (pointer->kind == TERM_ELEMENT) pointer = pointer->left;
    return pointer->kind == TERM_VIEW;
}

// The address of everything that `pointer` points into: the array, the variable or the block.
Term *term_block(Terms *terms, Term *pointer);
// The address that this one is a part of, or NULL.
Term *term_parent(Terms *terms, Term *address);
// Whether `address` is `outer` or lies inside it.
bool term_is_within(const Term *address, const Term *outer);
// The variable, global, object or unknown that the term is reached from, looking through pointers.
const Term *term_anchor(const Term *term);
// The field that the address names, whole or by element, looking through pointers; NULL if there is none.
const Field *term_last_field(const Term *address);

// The nearest field or global on the way to the address, looking through pointers; NULL if there is none.
Term *term_named_part(const Term *address);
// Of a field or a global; NULL for any other term.
const Place *term_place(const Term *address);
// The object that a pointer to one of its embedded structs leads to.
Term *term_whole(Term *pointer);

// Whether the address lies in an array of reals that the caller provided.
bool term_is_in_reals(const Terms *terms, const Term *address);
// Whether it is computed from an argument, or from what the function itself found out.
bool term_varies_by_call(const Term *term);

static inline bool term_has(const Term *term, unsigned any_of) { return (term->flags & any_of) != 0; }
// A pointer, or any scalar, that the caller provided: directly or through its memory.
static inline bool term_is_provided(const Term *term) {
    return term->kind == TERM_INITIAL && term_has(term, TERM_IS_ENTRY);
}
static inline bool term_is_own_value(const Term *term) {
    return term_has(term, TERM_IS_LATE) && !term_has(term, TERM_IS_STATUS);
}
static inline bool term_is_unfollowed(const Term *address) {
    return address->root->kind == TERM_GLOBAL && ((const Symbol *)address->root->entity)->is_unfollowed;
}
// It tells nothing, and leads to nothing that is followed.
static inline bool term_is_blank(const Term *term) {
    const Term *anchor = term_anchor(term);
    return anchor->kind == TERM_FRESH && term_has(anchor, TERM_IS_VAGUE) && !anchor->candidates;
}
static inline bool term_is_loan(const Term *address) {
    return address->kind == TERM_FIELD && ((const Field *)address->entity)->is_loan;
}
// Of a block. What a pointer in the caller's structs points to is taken for data, unless it was written here.
static inline bool term_may_hold_pointers(const Term *block) {
    return block->is_listed || block->kind != TERM_BLOCK ||
           (block->left->kind == TERM_INITIAL && block->left->left->kind == TERM_LOCAL);
}
static inline bool term_is_null(const Term *term) { return term->kind == TERM_CONSTANT && term->number == 0; }

// Gathers choices. Those that do not fit make `spilled` hold.
enum { VALUE_MAX_CHOICES = 20 };
typedef struct {
    uint32_t count;
    Guard spilled;
    Choice choices[VALUE_MAX_CHOICES + 1];
} ValueBuilder;

#endif
