// The intermediate representation: per function, a control-flow graph over a handful of operations.
//
// Expressions are pure trees. Whatever has an effect or picks a path (calls, assignments, `++`, `&&`, `?:`,
// statement expressions, `cleanup` attributes, destructors) is an instruction or a block of its own, with
// temporaries for the results. A place is the expression for its address: `m->w[i]` reads as
// load(element(load(field(load(variable m), w)), load(variable i))).
//
// Casts vanish, except that a conversion to bool is `x != 0`. A reference is a pointer, `this` is the first
// parameter, and the fields of a base class sit directly on the derived object.
#ifndef GPULINT_IR_IR_H
#define GPULINT_IR_IR_H

#include "base/arena.h"
#include "base/gap.h"

#include <stdbool.h>
#include <stdint.h>

// An index into one of the tables of a function or of its unit.
typedef uint32_t IrId;
#define IR_NONE UINT32_MAX

// As Location, with `file` an index into the unit's files. Inside a macro it is where the macro is used.
typedef struct {
    IrId file;
    uint32_t line, column, end_line, end_column;
} IrSpan;

typedef enum {
    IR_INTEGER, // also enums, bool and values of unknown type; may be a handle or a device address
    IR_REAL,    // floating point: never holds a buffer
    IR_POINTER,
    IR_AGGREGATE, // a struct, a class or an array, copied whole
} IrShape;

typedef enum {
    IR_CONSTANT,  // `value`; also NULL and 0.0. With the aggregate shape, all zero.
    IR_LITERAL,   // a string or a non-zero real; `value` is a hash, so equal literals are equal
    IR_OPAQUE,    // a value that nothing is known about, different each time
    IR_VARIABLE,  // the address of the function's variable `left`
    IR_GLOBAL,    // the address of the unit's symbol `left`; static locals are globals too
    IR_FUNCTION,  // the unit's symbol `left`
    IR_FIELD,     // the address of the unit's field `right` in the struct at address `left`
    IR_CONTAINER, // the inverse: the address of the struct whose field `right` is at address `left`
    IR_DECAY,     // the address of the first element of the array at address `left`
    IR_ELEMENT,   // the pointer `left` moved by `right` elements of `value` bytes each
    IR_LOAD,   // what is stored at address `left`; `value` has a bit for each value of a bool or small enum
    IR_BINARY, // `left` `op` `right`. `!x` is `x == 0`, `-x` is `0 - x`, `a > b` is `b < a`.
} IrExprKind;

enum { IR_MAX_POSSIBLE = 31 };

typedef enum {
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE,
    IR_REMAINDER,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_BIT_AND,
    IR_BIT_OR,
    IR_BIT_XOR,
    IR_EQUAL,
    IR_NOT_EQUAL,
    IR_LESS,
    IR_LESS_EQUAL,
} IrOperator;

typedef struct {
    uint8_t kind;     // IrExprKind
    uint8_t shape;    // IrShape of the result
    uint8_t op;       // IrOperator
    bool is_unsigned; // a comparison of unsigned operands
    IrId left, right;
    int64_t value;
} IrExpr;

typedef struct {
    IrId value;        // an aggregate is passed as the load of its address
    bool is_read_only; // the parameter is a pointer or reference to const
    // IR_LAUNCH: the kernel's body is in sight and keeps no copy of this argument that outlasts the launch.
    // True for the launch's stream.
    bool is_transient;
    IrSpan span;
} IrArgument;

typedef enum {
    IR_ASSIGN, // stores `value` at the address `target`; the shape of `value` says how much
    // Calls `value`, an IR_FUNCTION or a loaded pointer. The result goes to the address `target`, if any.
    // `x = f()` stores straight into `x` where the address of `x` needs no temporary.
    IR_CALL,
    IR_LAUNCH,   // a kernel launch: uses its arguments, the stream among them
    IR_END_LIFE, // the variable with index `target` goes out of scope; a return ends all of them unsaid
    IR_LOST,     // code that could not be lowered; the arguments are the addresses of what it names
} IrInstructionKind;

// What the C++ library does that no body or model could say. Each is a call, with these arguments.
typedef enum {
    IR_NO_BUILTIN,
    // (pointer, deleter, tag): shared owners take the pointer. The deleter is a function, or null if it is
    // sure to release it. The tag is any constant.
    IR_SHARE,
    IR_HAS_NO_OWNER, // (pointer, tag): whether this function shared it under that tag, and no owner is left
    IR_EACH_INDEX,   // an index that stands for each of a container's in turn
    IR_DISCARD,      // (address, holder): the member at `holder` lets go of what it has at the address
    // (element, capacity): a vector that had elements gains this one. Unless `reserve` has set its field
    // `capacity`, it copies the others byte for byte, and destroys the originals.
    IR_RELOCATE,
    // (function, pointer): the next instruction gives the std::function at this address a closure with
    // captures. One is a shared owner of the pointer, unless that is null.
    IR_CAPTURE,
    IR_MADE_AS, // (pointer, tag): the object's class is the unit's record `tag` - 1
} IrBuiltin;

typedef struct {
    uint8_t kind;         // IrInstructionKind
    uint8_t builtin;      // IR_CALL: IrBuiltin
    uint8_t result_shape; // IR_CALL: IrShape of the result
    bool is_virtual;      // IR_CALL: an override of the callee may run in its place
    bool is_implicit;     // IR_CALL: a destructor or a `cleanup` function that the source does not spell
    bool has_stream;      // IR_LAUNCH: its last argument is its stream
    bool may_jump;        // IR_LOST: the code holds a return, goto, break or continue
    IrId target, value;
    IrId first_argument, argument_count;
    IrSpan span; // the call expression, the whole assignment or declarator, or the closing brace
} IrInstruction;

typedef enum {
    IR_GOTO,   // to `then`
    IR_BRANCH, // to `then` if `condition` is not zero, else to `otherwise`; a switch is a chain of these
    IR_RETURN, // the result, if any, was stored in variable IR_RESULT before any destructor ran
    IR_HALT,   // after a call that is declared not to return, and after a `throw` that nothing survives
} IrExitKind;

typedef struct {
    IrId first_instruction, instruction_count;
    uint8_t exit; // IrExitKind
    IrId condition, then, otherwise;
    // The condition or the case label, the jump or return statement, or the function's closing brace. A
    // goto that the source does not spell has line 0.
    IrSpan span;
} IrBlock;

// Variable 0 holds the function's result; the parameters follow it in order.
enum { IR_RESULT = 0, IR_FIRST_PARAMETER = 1 };

typedef struct {
    const char *name; // of a temporary: the source text that it stands for if that is short, else ""
    IrId record;      // the struct that it is, points to or is an array of; else IR_NONE
    uint8_t shape;    // IrShape
    bool is_temporary;
    bool is_reference;
    bool is_number;      // a real, or an integer too narrow for an address
    bool leads_to_reals; // a pointer to floating-point data, among which there are no pointers
} IrVariable;

typedef enum {
    IR_PLAIN_FUNCTION,
    IR_CONSTRUCTOR, // fills the object at `this`, member initializers first
    IR_DESTRUCTOR,  // ends by calling the destructors of its members and bases
    IR_INITIALIZER, // one per unit, with no symbol: stores the initial values of its globals
} IrRole;

typedef struct {
    IrId symbol;
    uint8_t role;       // IrRole
    bool is_assignment; // a copy or move assignment operator
    bool has_unwinding; // some of its jumps or returns are exceptions
    bool only_throws;   // a twin of the function with its name: it returns where that throws, and else halts
    IrSpan span;        // of its name
    IrSpan end;         // of its closing brace
    uint32_t parameter_count;
    uint32_t variable_count, expr_count, argument_count, instruction_count, block_count;
    IrVariable *variables;
    IrExpr *exprs; // operands come before the expressions that use them
    IrArgument *arguments;
    IrInstruction *instructions;
    IrBlock *blocks; // block 0 is the entry; `main` ends in an explicit `return 0`
} IrFunction;

// A function or a global that the unit defines or mentions.
typedef struct {
    // The same in every unit that means the same thing. For C linkage, and for a function that was called
    // with no declaration, it is the plain name.
    const char *key;
    const char *name;      // as people write it: `cudaFree`, `Layer::forward`, `std::move`
    const char *overrides; // of a virtual method: the key of the topmost method that it overrides, or NULL
    IrId record;           // of a global: as for IrVariable
    bool is_function;
    bool only_throws; // as an IrFunction; where no unit defines it, the function does not throw
    bool is_internal; // static, or in an unnamed namespace: other units never mean this one
    bool is_defined;  // this unit has its body or its storage
    bool is_system;   // declared in a system header or in the bundled declarations
    bool is_guessed;  // a constant of a missing header, whose value is not known
} IrSymbol;

// An `annotate` attribute on a function or on one of its parameters.
typedef struct {
    IrId symbol;
    IrId parameter; // from 0, or IR_NONE for the function itself
    const char *text;
} IrAnnotation;

typedef struct {
    const char *key; // the same in every unit that includes the definition, whether as C or as C++
    const char *name;
    IrId bare_base;  // an abstract base class whose destructor is not virtual, or IR_NONE
    bool is_made;    // the unit makes one on the heap, for an owner that is not shared
    bool is_deleted; // the unit deletes one: by name, if it has a bare base
} IrRecord;

// The fields that stand for the insides of the C++ library's classes.
typedef enum {
    IR_OWN_FIELD,
    IR_ELEMENTS, // points to a container's first element, which may lie inside its storage
    IR_SHARED,   // what a shared owner points to
} IrFieldKind;

// The scalar members of a union are one field. The name of an anonymous member is "".
typedef struct {
    const char *name;
    IrId owner;                     // the record that declares it
    IrId record;                    // as for IrVariable
    uint8_t shape;                  // IrShape
    uint8_t kind;                   // IrFieldKind
    bool is_number, leads_to_reals; // as for IrVariable
} IrField;

// One source file with the project's headers that it includes. The arena owns all of it, the unit too.
typedef struct {
    Arena *arena;
    uint32_t file_count, symbol_count, annotation_count, record_count, field_count, function_count, gap_count;
    const char **files; // absolute, with symbolic links resolved; file 0 is the source file
    IrSymbol *symbols;
    IrAnnotation *annotations;
    IrRecord *records;
    IrField *fields;
    IrFunction *functions;
    Gap *gaps;
    // The project's files, once for each time that the preprocessor entered one, and the lines that it
    // skipped.
    uint32_t inclusion_count, skipped_count;
    Location *inclusions, *skipped;
} IrUnit;

static inline void ir_unit_free(IrUnit *unit) {
    if (unit) arena_free(unit->arena);
}

static inline Location ir_location(const IrUnit *unit, IrSpan span) {
    const char *path = span.file < unit->file_count ? unit->files[span.file] : unit->files[0];
    return (Location){path, span.line, span.column, span.end_line, span.end_column};
}

#endif
