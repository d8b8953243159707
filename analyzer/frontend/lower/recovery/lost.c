// Gives up on code that cannot be lowered, by naming everything that it could have touched.
#include "frontend/lower/recovery/lost.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/macros.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/symbols.h"

#include <string.h>

enum { MAX_MACROS = 256 };

typedef struct {
    Body *body;
    IrSpan span;
    GArray *arguments;
    GHashTable *seen; // the arguments' expressions
    bool may_jump;
} Loss;

// Called for each token with the one before it. Returns true to stop.
typedef bool VisitToken(Token token, Token previous, void *data);

typedef struct {
    Unit *unit;
    VisitToken *visit;
    void *data;
    const Macro *entered[MAX_MACROS];
    uint32_t entered_count;
} Scan;

static bool is_parameter(const Macro *macro, Token name) {
    Reader parameters = macro->parameters;
    Name text = token_name(name);
    for (Token token = reader_next(&parameters); token.kind != WORD_END; token = reader_next(&parameters))
        if (token_is(token, text.text)) return true;
    return false;
}

static bool enter_macro(Scan *scan, const Macro *macro) {
    for (uint32_t i = 0; i < scan->entered_count; i++)
        if (scan->entered[i] == macro) return false;
    if (scan->entered_count == MAX_MACROS) return false;
    scan->entered[scan->entered_count++] = macro;
    return true;
}

static bool scan_tokens(Scan *scan, Reader reader, const Macro *within) {
    Token previous = {WORD_END, "", 0, 0};
    for (Token token = reader_next(&reader); token.kind != WORD_END;
         previous = token, token = reader_next(&reader)) {
        if (within && token.kind == WORD_NAME && is_parameter(within, token)) continue;
        if (scan->visit(token, previous, scan->data)) return true;
        for (const Macro *macro = find_macro(scan->unit, token); macro; macro = macro->other)
            if (enter_macro(scan, macro) && scan_tokens(scan, macro->body, macro)) return true;
    }
    return false;
}

// Visits the tokens of the text and of each macro that it uses.
static bool scan_text(Body *b, Range range, VisitToken *visit, void *data) {
    Scan scan;
    scan.unit = b->unit;
    scan.visit = visit;
    scan.data = data;
    scan.entered_count = 0;
    return scan_tokens(&scan, source_reader(b->unit, range.source, range.begin, range.end), NULL);
}

static bool is_wanted(Token token, Token previous, void *tokens) {
    (void)previous;
    return token_is_any(token, tokens);
}

bool text_has_any(Body *b, Range range, const char *tokens) {
    return scan_text(b, range, is_wanted, (void *)tokens);
}

static Loss begin_loss(Body *b, IrSpan span) {
    return (Loss){b, span, g_array_new(false, false, sizeof(IrArgument)), g_hash_table_new(NULL, NULL),
                  false};
}

static void end_loss(Loss *loss) {
    if (loss->arguments->len > 0 || loss->may_jump)
        emit(loss->body,
             (IrInstruction){.kind = IR_LOST,
                             .may_jump = loss->may_jump,
                             .target = IR_NONE,
                             .value = IR_NONE,
                             .argument_count = loss->arguments->len,
                             .span = loss->span},
             (const IrArgument *)(void *)loss->arguments->data);
    g_array_unref(loss->arguments);
    g_hash_table_unref(loss->seen);
}

// Names the variable that the address starts from.
static void add_root(Loss *loss, IrId address) {
    const Body *b = loss->body;
    if (address == IR_NONE) return;
    while (expr_at(b, address)->kind >= IR_FIELD) address = expr_at(b, address)->left;
    IrArgument argument = {.value = address, .span = loss->span};
    if (expr_at(b, address)->kind > IR_OPAQUE && g_hash_table_add(loss->seen, GUINT_TO_POINTER(address + 1)))
        g_array_append_val(loss->arguments, argument);
}

static bool has_method(Unit *unit, Record *record, const char *name) {
    load_members(unit, record);
    bool found = false;
    for (uint32_t i = 0; i < record->methods.count && !found; i++) {
        CXString spelling = clang_getCursorSpelling(record->methods.items[i]);
        found = strcmp(clang_getCString(spelling), name) == 0;
        clang_disposeString(spelling);
    }
    for (uint32_t i = 0; i < record->base_count && !found; i++)
        found = has_method(unit, record->bases[i], name);
    return found;
}

bool is_own_method(Body *b, const char *name) {
    Record *own = b->function ? b->function->owner : NULL;
    if (b->self.id != IR_NONE) own = b->self.type->record;
    return own && has_method(b->unit, own, name);
}

Operand find_variable(Body *b, const char *name) {
    const Local *local = find_local(b, name);
    if (local) return variable_operand(b, local->address, local->type);
    Field *field = b->self.id != IR_NONE && b->self.type->record
                       ? find_field(b->unit, b->self.type->record, name)
                       : NULL;
    if (field) return member_of(b, b->self.id, field);
    CXCursor global = find_declaration(b->unit, name);
    return global.kind == CXCursor_VarDecl ? declaration_operand(b, global) : no_operand(b);
}

static void add_name(Loss *loss, const char *name) {
    Body *b = loss->body;
    Operand variable = find_variable(b, name);

    if (variable.id != IR_NONE) {
        if (variable.shape != IR_REAL && !(variable.type->is_const && variable.shape == IR_INTEGER))
            add_root(loss, variable.id);
    } else if (strcmp(name, "this") == 0 || is_own_method(b, name)) {
        add_root(loss, b->self.id);
    } else if (find_declaration(b->unit, name).kind == CXCursor_FunctionDecl) {
        function_symbol(b->unit,
                        function_of(b->unit, find_declaration(b->unit, name))); // so that it is analysed
    }
}

static bool add_token(Token token, Token previous, void *data) {
    Loss *loss = data;
    if (token.kind != WORD_NAME || token_is_any(previous, ". ->")) return false;
    loss->may_jump |= token_is_any(token, "return goto break continue throw exit abort");
    Name name = token_name(token);
    add_name(loss, name.text);
    return false;
}

void note_damage(Body *b, Range range) {
    if (!b->damage.is_damaged) b->damage.first_loss = range;
    b->damage.is_damaged = true;
}

void lose_text(Body *b, Range range) {
    Loss loss = begin_loss(b, range.span);
    scan_text(b, range, add_token, &loss);
    end_loss(&loss);
    note_damage(b, range);
}

static enum CXChildVisitResult add_cursor(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Loss *loss = data;
    Body *b = loss->body;
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_VariableRef) {
        CXCursor variable = clang_getCursorReferenced(cursor);
        const Local *local = g_hash_table_lookup(b->local_by_decl, cursor_identity(variable));
        if (local && local->type->kind != TYPE_REAL) add_root(loss, local->address);
        if (!local && is_global_variable(variable)) add_root(loss, declaration_operand(b, variable).id);
    }
    bool is_own_member = cursor.kind == CXCursor_MemberRefExpr && b->self.id != IR_NONE &&
                         child_count(b, new_node(b, cursor)) == 0;
    if (cursor.kind == CXCursor_CXXThisExpr || is_own_member) add_root(loss, b->self.id);
    loss->may_jump |= cursor.kind >= CXCursor_GotoStmt && cursor.kind <= CXCursor_ReturnStmt;
    return cursor.kind == CXCursor_UnaryExpr ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

Operand lose_node(Body *b, Node *node) {
    Range range = node_range(b, node);
    Loss loss = begin_loss(b, range.span);
    add_cursor(node->cursor, node->cursor, &loss);
    clang_visitChildren(node->cursor, add_cursor, &loss);
    if (b->damage.is_suspect) scan_text(b, range, add_token, &loss);
    end_loss(&loss);
    note_damage(b, range);
    return opaque_operand(b, node_type(b, node));
}

bool enter_nested(Body *b, Node *node) {
    if (b->nesting < MAX_NESTING) {
        b->nesting++;
        return true;
    }
    b->damage.is_too_deep = true;
    lose_node(b, node);
    cover_node(b, node);
    return false;
}
