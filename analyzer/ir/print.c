// Prints the IR in a notation close to C, so that a dump can be read beside its source.
#include "ir/print.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    GString *out;
    const IrUnit *unit;
    const IrFunction *function;
    bool with_spans;
    bool *is_shadowing; // per variable: an earlier one has the same name
} Printer;

static const char *const OPERATORS[] = {"+", "-", "*", "/",  "%",  "<<", ">>",
                                        "&", "|", "^", "==", "!=", "<",  "<="};

static void print_value(const Printer *p, IrId id);
static void print_place(const Printer *p, IrId address);

static void put(const Printer *p, const char *text) { g_string_append(p->out, text); }

static void print_variable(const Printer *p, IrId id) {
    const IrVariable *variable = &p->function->variables[id];
    if (id == IR_RESULT)
        put(p, "$result");
    else if (variable->is_temporary || !variable->name[0])
        g_string_append_printf(p->out, "$%u", id);
    else if (p->is_shadowing[id])
        g_string_append_printf(p->out, "%s#%u", variable->name, id);
    else
        put(p, variable->name);
}

// Whether the address reads best as `&place`.
static bool names_a_place(const IrExpr *expr) {
    return expr->kind == IR_VARIABLE || expr->kind == IR_GLOBAL || expr->kind == IR_FIELD ||
           expr->kind == IR_ELEMENT;
}

// A value under a postfix operator, which binds tighter than `&` and `*`.
static void print_tight_value(const Printer *p, IrId id) {
    const IrExpr *exprs = p->function->exprs;
    bool has_prefix =
        names_a_place(&exprs[id]) || (exprs[id].kind == IR_LOAD && !names_a_place(&exprs[exprs[id].left]));
    if (has_prefix) put(p, "(");
    print_value(p, id);
    if (has_prefix) put(p, ")");
}

static void print_field(const Printer *p, const IrExpr *expr) {
    if (names_a_place(&p->function->exprs[expr->left])) {
        print_place(p, expr->left);
        put(p, ".");
    } else {
        print_tight_value(p, expr->left);
        put(p, "->");
    }
    const char *name = p->unit->fields[expr->right].name;
    put(p, name[0] ? name : "_");
}

static void print_place(const Printer *p, IrId address) {
    const IrExpr *expr = &p->function->exprs[address];
    switch (expr->kind) {
    case IR_VARIABLE: print_variable(p, expr->left); break;
    case IR_GLOBAL: g_string_append_printf(p->out, "@%s", p->unit->symbols[expr->left].name); break;
    case IR_FIELD: print_field(p, expr); break;
    case IR_ELEMENT:
        print_tight_value(p, expr->left);
        put(p, "[");
        print_value(p, expr->right);
        put(p, "]");
        break;
    default: put(p, "*"); print_value(p, address);
    }
}

static void print_binary(const Printer *p, const IrExpr *expr) {
    put(p, "(");
    print_value(p, expr->left);
    g_string_append_printf(p->out, " %s%s ", OPERATORS[expr->op], expr->is_unsigned ? "u" : "");
    print_value(p, expr->right);
    put(p, ")");
}

static void print_value(const Printer *p, IrId id) {
    const IrExpr *expr = &p->function->exprs[id];
    switch (expr->kind) {
    case IR_CONSTANT:
        if (expr->shape == IR_AGGREGATE)
            put(p, "{}");
        else
            g_string_append_printf(p->out, "%" PRId64, expr->value);
        break;
    case IR_LITERAL: put(p, "literal"); break;
    case IR_OPAQUE: put(p, "?"); break;
    case IR_FUNCTION: put(p, p->unit->symbols[expr->left].name); break;
    case IR_CONTAINER:
        put(p, "container(");
        print_value(p, expr->left);
        g_string_append_printf(p->out, ", %s)", p->unit->fields[expr->right].name);
        break;
    case IR_DECAY:
        put(p, "decay(");
        print_place(p, expr->left);
        put(p, ")");
        break;
    case IR_LOAD: print_place(p, expr->left); break;
    case IR_BINARY: print_binary(p, expr); break;
    default: put(p, "&"); print_place(p, id);
    }
}

static void print_arguments(const Printer *p, const IrInstruction *instruction) {
    put(p, "(");
    for (IrId i = 0; i < instruction->argument_count; i++) {
        const IrArgument *argument = &p->function->arguments[instruction->first_argument + i];
        if (i) put(p, ", ");
        if (argument->is_read_only) put(p, "const ");
        if (argument->is_transient) put(p, "transient ");
        print_value(p, argument->value);
    }
    put(p, ")");
}

static void print_call(const Printer *p, const IrInstruction *call) {
    if (call->target != IR_NONE) {
        print_place(p, call->target);
        put(p, " = ");
    }
    if (call->kind == IR_LAUNCH) put(p, "launch ");
    if (call->is_virtual) put(p, "virtual ");
    if (call->is_implicit) put(p, "implicit ");
    if (call->value != IR_NONE) print_tight_value(p, call->value);
    print_arguments(p, call);
}

static void end_line(const Printer *p, IrSpan span) {
    if (p->with_spans && span.line)
        g_string_append_printf(p->out, "  // %u:%u-%u:%u", span.line, span.column, span.end_line,
                               span.end_column);
    put(p, "\n");
}

static void print_instruction(const Printer *p, const IrInstruction *instruction) {
    put(p, "  ");
    switch (instruction->kind) {
    case IR_ASSIGN:
        print_place(p, instruction->target);
        put(p, " = ");
        print_value(p, instruction->value);
        break;
    case IR_END_LIFE:
        put(p, "end ");
        print_variable(p, instruction->target);
        break;
    case IR_LOST:
        put(p, instruction->may_jump ? "lost jump" : "lost");
        print_arguments(p, instruction);
        break;
    default: print_call(p, instruction);
    }
    end_line(p, instruction->span);
}

static void print_exit(const Printer *p, const IrBlock *block) {
    switch (block->exit) {
    case IR_GOTO: g_string_append_printf(p->out, "  goto b%u", block->then); break;
    case IR_BRANCH:
        put(p, "  if ");
        print_value(p, block->condition);
        g_string_append_printf(p->out, " b%u else b%u", block->then, block->otherwise);
        break;
    case IR_RETURN: put(p, "  return"); break;
    default: put(p, "  halt");
    }
    end_line(p, block->span);
}

static bool *find_shadowing(const IrFunction *function) {
    bool *is_shadowing = g_new0(bool, function->variable_count);
    GHashTable *seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (IrId i = IR_FIRST_PARAMETER; i < function->variable_count; i++)
        if (!function->variables[i].is_temporary)
            is_shadowing[i] = !g_hash_table_add(seen, (gpointer)function->variables[i].name);
    g_hash_table_destroy(seen);
    return is_shadowing;
}

void ir_print_body(GString *out, const IrUnit *unit, const IrFunction *function, bool with_spans) {
    Printer p = {out, unit, function, with_spans, find_shadowing(function)};
    for (IrId b = 0; b < function->block_count; b++) {
        const IrBlock *block = &function->blocks[b];
        g_string_append_printf(out, "b%u:\n", b);
        for (IrId i = 0; i < block->instruction_count; i++)
            print_instruction(&p, &function->instructions[block->first_instruction + i]);
        print_exit(&p, block);
    }
    g_free(p.is_shadowing);
}

static void print_heading(GString *out, const IrUnit *unit, const IrFunction *function) {
    static const char *const ROLES[] = {"function", "constructor", "destructor"};
    if (function->role == IR_INITIALIZER) {
        g_string_append(out, "initializer\n");
        return;
    }
    const IrSymbol *symbol = &unit->symbols[function->symbol];
    g_string_append_printf(out, "%s %s(", ROLES[function->role], symbol->name);
    for (IrId i = 0; i < function->parameter_count; i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", function->variables[IR_FIRST_PARAMETER + i].name);
    g_string_append_printf(out, ")  // %s:%u", ir_location(unit, function->span).path, function->span.line);
    if (strcmp(symbol->key, symbol->name) != 0) g_string_append_printf(out, " %s", symbol->key);
    g_string_append_c(out, '\n');
}

static void print_annotation(GString *out, const IrUnit *unit, const IrAnnotation *annotation) {
    g_string_append_printf(out, "annotation %s", unit->symbols[annotation->symbol].name);
    if (annotation->parameter != IR_NONE) g_string_append_printf(out, " parameter %u", annotation->parameter);
    g_string_append_printf(out, ": %s\n", annotation->text);
}

void ir_print_unit(GString *out, const IrUnit *unit) {
    g_string_append_printf(out, "unit %s\n\n", unit->files[0]);
    for (IrId i = 0; i < unit->function_count; i++) {
        print_heading(out, unit, &unit->functions[i]);
        ir_print_body(out, unit, &unit->functions[i], true);
        g_string_append_c(out, '\n');
    }
    for (IrId i = 0; i < unit->annotation_count; i++) print_annotation(out, unit, &unit->annotations[i]);
    for (const Gap *gap = unit->gaps; gap && gap < unit->gaps + unit->gap_count; gap++)
        g_string_append_printf(out, "gap %s:%u %s: %s\n", gap->where.path ? gap->where.path : "",
                               gap->where.line, gap->subject ? gap->subject : "",
                               gap->cause ? gap->cause : "");
}
