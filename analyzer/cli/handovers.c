// It goes by names, which is enough to choose among findings that are all real.
#include "cli/handovers.h"

#include "frontend/tokens.h"
#include "ir/ir.h"

#include <string.h>

static char *handover_key(const char *path, const char *function, const char *name) {
    return g_strjoin("\n", path, function, name, NULL);
}

static GHashTable *functions_defined_in(const GPtrArray *units, GHashTable *files) {
    GHashTable *keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < units->len; i++) {
        const IrUnit *unit = units->pdata[i];
        for (const IrFunction *f = unit->functions; f && f < unit->functions + unit->function_count; f++)
            if (f->symbol != IR_NONE && !unit->symbols[f->symbol].is_internal &&
                g_hash_table_contains(files, ir_location(unit, f->span).path))
                g_hash_table_add(keys, (char *)unit->symbols[f->symbol].key);
    }
    return keys;
}

// The last field or the variable in an argument that could hold a buffer, or NULL.
static const char *passed_name(const IrUnit *unit, const IrFunction *function, const IrArgument *argument) {
    const IrExpr *expr = &function->exprs[argument->value];
    if (argument->is_read_only || expr->shape == IR_REAL) return NULL;
    while (expr->kind == IR_LOAD || expr->kind == IR_ELEMENT || expr->kind == IR_DECAY)
        expr = &function->exprs[expr->left];
    if (expr->kind == IR_FIELD) return unit->fields[expr->right].name;
    if (expr->kind == IR_GLOBAL) return unit->symbols[expr->left].name;
    return expr->kind == IR_VARIABLE ? function->variables[expr->left].name : NULL;
}

static void add_calls(GHashTable *handovers, const IrUnit *unit, const IrFunction *function,
                      GHashTable *callees) {
    const char *path = ir_location(unit, function->span).path, *caller = unit->symbols[function->symbol].name;
    for (IrId i = 0; i < function->instruction_count; i++) {
        const IrInstruction *call = &function->instructions[i];
        const IrExpr *callee = call->kind == IR_CALL ? &function->exprs[call->value] : NULL;
        if (!callee || callee->kind != IR_FUNCTION ||
            !g_hash_table_contains(callees, unit->symbols[callee->left].key))
            continue;
        for (IrId k = 0; k < call->argument_count; k++) {
            const char *name = passed_name(unit, function, &function->arguments[call->first_argument + k]);
            if (name) g_hash_table_add(handovers, handover_key(path, caller, name));
        }
    }
}

GHashTable *handovers_find(const GPtrArray *units, GHashTable *files) {
    g_autoptr(GHashTable) callees = functions_defined_in(units, files);
    GHashTable *handovers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < units->len; i++) {
        const IrUnit *unit = units->pdata[i];
        for (IrId k = 0; k < unit->function_count; k++)
            if (unit->functions[k].symbol != IR_NONE)
                add_calls(handovers, unit, &unit->functions[k], callees);
    }
    return handovers;
}

bool handovers_include(GHashTable *handovers, const char *path, const char *function, const char *subject) {
    if (!path || !function || !subject) return false;
    Lexer lexer = lexer_start(subject, strlen(subject));
    int depth = 0; // an index is not the buffer
    for (Word word = lexer_next(&lexer); word.kind != WORD_END; word = lexer_next(&lexer)) {
        depth += word_is(word, "[") - word_is(word, "]");
        g_autofree char *name = word_text(word);
        g_autofree char *key = handover_key(path, function, name);
        if (!depth && g_hash_table_contains(handovers, key)) return true;
    }
    return false;
}
