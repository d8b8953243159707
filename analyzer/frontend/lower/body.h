// The state of one function while it is lowered, and the steps of the lowering, which call each other freely.
#ifndef GPULINT_FRONTEND_LOWER_BODY_H
#define GPULINT_FRONTEND_LOWER_BODY_H

#include "frontend/lower/unit.h"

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
    uint32_t depth;
    struct Local *outer;
    struct Local *last_with_action; // the innermost from here outwards that has a cleanup or a destructor
    struct Local *shadowed;
} Local;

typedef struct {
    IrId block;   // IR_NONE where the jump has no meaning
    Local *scope; // in force there
} JumpTarget;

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

typedef struct {
    Unit *unit;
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
    Switch *in_switch;
    GHashTable *loop_parts; // see loops.c; NULL until needed

    uint32_t nesting;
    const Range *borrowed_range; // stands for the place of code that is written elsewhere
    Damage damage;
} Body;

// Where a call, a constructor or a braced list puts its result.
typedef struct {
    IrId address;
    Local *temporary; // NULL if it is the place that was wanted
} Slot;

typedef struct {
    Range range;
    Function *function; // NULL for a call through a pointer
    IrId callee;        // that pointer
    Type *type;         // of the callee
    Type *result;       // a reference if the callee returns one
    Operand object;     // of a method: the place of `*this`
    Node **arguments;
    uint32_t argument_count;
    Node *stream; // of a launch
    bool is_launch, is_virtual, is_implicit;
} Call;

// nodes.c

Node *new_node(Body *b, CXCursor cursor);
uint32_t child_count(Body *b, Node *node);
// NULL if there is no such child.
Node *child_at(Body *b, Node *node, uint32_t index);
Node *last_child(Body *b, Node *node);
Type *node_type(Body *b, Node *node);
Range node_range(Body *b, const Node *node);
IrSpan node_span(Body *b, const Node *node);
IrSpan closing_brace(Body *b, const Node *node);
// The operand of parentheses, an implicit conversion or a wrapper that clang adds; else NULL.
Node *wrapped_node(Body *b, Node *node);
Node *unwrap(Body *b, Node *node);
// Whether it is a default argument, which libclang shows as an empty node.
bool is_omitted(Body *b, Node *node);
char last_character(Range range);
// Whether it is `va_list`, or what that decays to.
bool is_argument_list(const Type *type);

// builder.c

void open_body(Body *b, Unit *unit, Function *function);
void close_body(Body *b);
bool is_over_budget(const Body *b);
const IrExpr *expr_at(const Body *b, IrId id);
bool is_constant(const Body *b, IrId id, int64_t *value);
IrId make_constant(Body *b, int64_t value, IrShape shape);
IrId make_integer(Body *b, int64_t value);
IrId make_literal(Body *b, int64_t hash, IrShape shape);
IrId make_opaque(Body *b, IrShape shape);
IrId make_address(Body *b, IrExprKind kind, IrId left);
IrId make_function(Body *b, Function *function);
IrId make_field(Body *b, IrId object, Field *field);
IrId make_container(Body *b, IrId member, Field *field);
IrId make_element(Body *b, IrId pointer, IrId index, Type *element);
IrId make_load(Body *b, IrId address, IrShape shape);
IrId make_load_of(Body *b, Operand place);
IrId make_binary(Body *b, IrOperator op, IrId left, IrId right, const Type *operands);
void emit(Body *b, IrInstruction instruction, const IrArgument *arguments);
void emit_assign(Body *b, IrId address, IrId value, IrSpan span);
void emit_lost(Body *b, IrId address, IrSpan span);
// A call that the source does not spell, with at most two arguments; the others are IR_NONE.
void emit_simple_call(Body *b, Function *function, IrId target, IrId first, IrId second, IrSpan span);
IrId new_block(Body *b);
// Falls through into the block, and goes on in it.
void enter_block(Body *b, IrId block);
// These end the block. What follows is unreachable until a block is entered.
void end_with_goto(Body *b, IrId target, IrSpan span);
void end_with_branch(Body *b, IrId condition, IrId then, IrId otherwise, IrSpan span);
void end_with(Body *b, IrExitKind exit, IrSpan span);
// Goes on where the condition holds, and returns the block for where it does not.
IrId begin_if(Body *b, IrId condition, IrSpan span);

// tidy.c

// Adds the function to the unit, without its unreachable and empty blocks.
void add_function(Body *b, IrFunction heading);

// scopes.c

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

// operands.c

Operand value_operand(const Body *b, IrId value, Type *type);
Operand integer_operand(Body *b, int64_t value);
Operand place_operand(IrId address, Type *type);
// As place_operand, but follows a reference.
Operand variable_operand(Body *b, IrId address, Type *type);
Operand opaque_operand(Body *b, Type *type);
Operand no_operand(const Body *b);
IrId value_of(Body *b, Operand operand);
// Gives a value a temporary to live in.
IrId address_of(Body *b, Operand operand, IrSpan span);
Operand pointee_of(Body *b, Operand pointer);
Operand member_of(Body *b, IrId object, Field *field);
Operand convert(Body *b, Operand operand, Type *type);
// Initializes the place that is wanted.
void store(Body *b, Operand operand, const Want *want);
// Gives up on whatever the operand holds or points to.
void lose_operand(Body *b, Operand operand, IrSpan span);
Operand apply_operator(Body *b, enum CXBinaryOperatorKind op, Operand left, Operand right);

// expressions.c; `want` may be NULL

Operand lower_expression(Body *b, Node *node, const Want *want);
IrId lower_value(Body *b, Node *node);
IrId lower_address(Body *b, Node *node);
void lower_into(Body *b, Node *node, const Want *want);
void lower_effects(Body *b, Node *node);
Operand lower_assignment(Body *b, Operand target, Node *value, IrSpan span);
Operand lower_unexposed_leaf(Body *b, Node *node);

// names.c

Operand declaration_operand(Body *b, CXCursor declaration);
Operand lower_name(Body *b, Node *node);
Operand lower_member(Body *b, Node *node);
// The object before the `.` or `->`, as a place.
Operand lower_member_object(Body *b, Node *member);
// `*this`, also from within a lambda; opaque outside a method.
Operand this_object(Body *b);
Field *own_field(Body *b, CXCursor field);

// atomics.c

// Returns false, having emitted nothing, unless the node is one of the compiler's plainer atomic operations.
bool lower_atomic(Body *b, Node *node, Operand *result);

// casts.c

Operand lower_cast(Body *b, Node *node, Node *operand, const Want *want);

// conditions.c

void lower_condition(Body *b, Node *node, IrId then, IrId otherwise);
Operand lower_logical(Body *b, Node *node, const Want *want);
Operand lower_conditional(Body *b, Node *node, const Want *want);
Operand lower_elvis(Body *b, Node *node, const Want *want);

// calls.c

Operand lower_call(Body *b, Node *node, const Want *want);
// A call that clang could not check: the node's first child names the callee.
Operand lower_unchecked_call(Body *b, Node *node, const Want *want);
bool names_function(Body *b, Node *node);
// The one function that a name with overloads can mean, or else one that is known only by the name.
Function *resolve_overloads(Body *b, Node *name, int argument_count);
Call call_of(Body *b, Function *function, Range range);
// Emits the call as it stands. `given` are the arguments that precede those of `call`, after its object.
Operand emit_call(Body *b, const Call *call, const IrArgument *given, uint32_t given_count, const Want *want);
// The operand as the callee's parameter `index` takes it.
IrArgument pass_operand(Body *b, const Call *call, uint32_t index, Operand operand, IrSpan span);
// The first argument of `__builtin_expect` and its like; else NULL.
Node *hinted_value(Body *b, Node *node);

// kernels.c

// Sets `is_transient` in the arguments of a launch.
void mark_transient_arguments(Unit *unit, const Call *call, IrArgument *arguments, uint32_t count);

// lists.c

Operand lower_list(Body *b, Node *list, const Want *want);

// declarations.c

void lower_declaration(Body *b, Node *declaration);
// Declares the variable with the given initial value.
void declare_with(Body *b, Node *declaration, Operand value);
void initialize_global(Body *b, CXCursor variable);

// statements.c

void lower_statement(Body *b, Node *node);
// A statement with a scope of its own.
void lower_substatement(Body *b, Node *node);
// The statements of a block, whose scope is left open. The value of the last goes to `want`, if any.
void lower_statements(Body *b, Node *block, const Want *want);
// The condition of a statement.
void lower_test(Body *b, Node *node, IrId then, IrId otherwise);
// Starts the block of a case of the innermost switch. With `low` IR_NONE its value is not known.
void add_case(Body *b, IrId low, IrId high, IrSpan span);

// loops.c

typedef struct {
    IrId counter, index; // the address and the value
    IrId header, exit;
    IrSpan span;
} CountedLoop;

void lower_while(Body *b, Node *node);
void lower_do(Body *b, Node *node);
void lower_for(Body *b, Node *node);
void lower_range_for(Body *b, Node *node);
CountedLoop begin_counted_loop(Body *b, IrId from, IrId limit, IrSpan span);
void end_counted_loop(Body *b, CountedLoop loop);

// objects.c

// `source` is the address to copy or move from, else IR_NONE.
void apply_special(Body *b, Special special, Type *type, IrId object, IrId source, IrSpan span);
void apply_to_members(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
// Gives the field its default initializer or its default constructor.
void create_field(Body *b, Field *field, IrId object, IrSpan span);
Operand lower_construction(Body *b, const Call *call, const Want *want);
// A call of a member that the compiler writes.
Operand lower_defaulted_call(Body *b, const Call *call);
// Constructs the wanted object from the arguments, as the library's `emplace` and `make` functions do.
void construct_from(Body *b, const Call *call, const Want *want);
Operand lower_new(Body *b, Node *node, const Want *want);
Operand lower_delete(Body *b, Node *node);
void emit_new(Body *b, IrId target, IrId size, bool is_array, IrSpan span);
void emit_delete(Body *b, IrId pointer, Type *pointee, bool is_array, IrSpan span);

// lambdas.c

Operand lower_lambda(Body *b, Node *node, const Want *want);
// The record's only `operator()`, or NULL.
Function *call_operator(Unit *unit, Record *record);
void bind_captures(Body *b);

// library.c, unique_ptr.c and vector.c. These return false, having emitted nothing, for what they do not
// know.

bool lower_library_call(Body *b, const Call *call, const Want *want, Operand *result);
bool lower_library_constructor(Body *b, const Call *call);
// For a method that may do anything to its object and its arguments.
Operand lose_call(Body *b, const Call *call);
bool is_named(const Call *call, const char *names);
void swap_places(Body *b, Operand left, Operand right, const Range *range);
void unique_ptr_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
bool lower_unique_ptr_constructor(Body *b, const Call *call);
bool lower_unique_ptr_method(Body *b, const Call *call, Operand *result);
Operand unique_ptr_pointer(Body *b, Operand owner);
void vector_special(Body *b, Special special, Record *record, IrId object, IrId source, IrSpan span);
bool lower_vector_constructor(Body *b, const Call *call);
bool lower_vector_method(Body *b, const Call *call, Operand *result);
Operand vector_size(Body *b, Operand vector);
Operand vector_element(Body *b, Operand vector, IrId index);

// lost.c

// Gives up on the node: whatever it names becomes unknown. Returns an opaque value.
Operand lose_node(Body *b, Node *node);
// Gives up on a stretch of text.
void lose_text(Body *b, Range range);
// Whether the text, or a macro that it uses, has one of the tokens, which are separated by spaces.
bool text_has_any(Body *b, Range range, const char *tokens);
// What the name means here if it is a variable or a field of `this`; else it has the id IR_NONE.
Operand find_variable(Body *b, const char *name);
bool is_own_method(Body *b, const char *name);
void note_damage(Body *b, Range range);
// Raises `nesting`, which the caller lowers again. Past the limit it loses the node and returns false.
bool enter_nested(Body *b, Node *node);

// damage.c

void begin_damage_check(Body *b, CXCursor definition);
void report_damage(Body *b, const char *subject, IrSpan name);
// Accounts for the text before the node, which the parser dropped if it is more than punctuation.
void check_text_before(Body *b, const Node *node);
// Accounts for the text before the node's last character.
void check_text_inside(Body *b, const Node *node);
// Marks the text up to the node's end, or its start, as accounted for.
void cover_node(Body *b, const Node *node);
void cover_start(Body *b, const Node *node);
// For an empty statement that stands in for one that the parser dropped.
void check_empty_statement(Body *b, const Node *node);
// For a variable with no initializer in the tree. Returns whether its text has one.
bool check_initializer(Body *b, const Node *declaration, const Want *want);
// An expression that clang kept after an error, or that depends on a template's parameters.
Operand lower_broken(Body *b, Node *node, const Want *want);

// reread.c

// These lower simple code from its text. They return false, having added no reachable code, if it is not
// simple.
bool reread_expression(Body *b, Range range, const Want *want, Operand *result);
bool reread_statement(Body *b, Range range);

// functions.c

void lower_function(Unit *unit, Function *function);

#endif
