// Gives up on code that cannot be lowered, by naming everything that it could have touched.
#include "frontend/lower/recovery/lost.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/referents.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/emit/watches.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/recovery/exposure.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/macros.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/symbols.h"

#include <string.h>

typedef struct {
    Body *body;
    IrSpan span;
    Range scanned; // the text that has been read for names
    GArray *arguments, *borrowed;
    GHashTable *seen; // the arguments' expressions
    bool may_jump;
    bool runs_later;       // it holds the body of a lambda, a block or a nested function
    Reader inner_function; // the text of the latest such body
} Loss;

static bool is_wanted(const ScannedToken *at, void *tokens) { return token_is_any(at->token, tokens); }

bool text_has_any(Body *b, Range range, const char *tokens) {
    return scan_text(b->unit, range, is_wanted, (void *)tokens);
}

static GArray *new_arguments(void) { return g_array_new(false, false, sizeof(IrArgument)); }

static Loss begin_loss(Body *b, IrSpan span) {
    return (Loss){.body = b,
                  .span = span,
                  .arguments = new_arguments(),
                  .borrowed = new_arguments(),
                  .seen = g_hash_table_new(NULL, NULL)};
}

// The buffers are still followed, but no release is advised for them, since the use may last.
static void emit_borrowing(const Loss *loss) {
    Body *b = loss->body;
    if (loss->borrowed->len == 0) return;
    emit(b,
         (IrInstruction){.kind = IR_LAUNCH,
                         .target = IR_NONE,
                         .value = make_function(b, named_function(b->unit, "code that did not parse", false)),
                         .argument_count = loss->borrowed->len,
                         .span = loss->span},
         (const IrArgument *)(void *)loss->borrowed->data);
}

static void end_loss(Loss *loss) {
    emit_borrowing(loss);
    for (guint i = 0; loss->runs_later && i < loss->arguments->len; i++) {
        IrId place = g_array_index(loss->arguments, IrArgument, i).value;
        if (expr_at(loss->body, place)->kind == IR_VARIABLE) watch(loss->body, place, loss->span);
    }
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
    g_array_unref(loss->borrowed);
    g_hash_table_unref(loss->seen);
}

static void add_place(Loss *loss, IrId address) {
    IrArgument argument = {.value = address, .span = loss->span};
    if (expr_at(loss->body, address)->kind > IR_OPAQUE &&
        g_hash_table_add(loss->seen, GUINT_TO_POINTER(address + 1)))
        g_array_append_val(loss->arguments, argument);
}

// Names the variable that the address starts from.
static void add_root(Loss *loss, IrId address) {
    if (address == IR_NONE) return;
    while (expr_at(loss->body, address)->kind >= IR_FIELD) address = expr_at(loss->body, address)->left;
    add_place(loss, address);
}

static void add_name(Loss *loss, const ScannedToken *name) {
    Body *b = loss->body;
    Exposure exposure = exposure_of(b, name);
    if (exposure.kind == EXPOSED_THIS) add_root(loss, exposure.place.id);
    if (exposure.kind == EXPOSED_PLACE) add_place(loss, exposure.place.id);
    if (exposure.kind == EXPOSED_BORROWED)
        g_array_append_vals(loss->borrowed,
                            &(IrArgument){.value = value_of(b, exposure.place), .span = loss->span}, 1);
    Name text = token_name(name->token);
    CXCursor declaration = find_declaration(b->unit, text.text);
    if (declaration.kind == CXCursor_FunctionDecl)
        function_symbol(b->unit, function_of(b->unit, declaration)); // so that it is analysed
}

// Whether the token heads code that runs at another time: `[&] {`, `^(int i) {`, `f(int i) {`, `DEFER(`. If
// so, `after` is moved past that code.
static bool heads_deferred_code(const ScannedToken *at, Reader *after) {
    bool is_name = at->token.kind == WORD_NAME;
    if (is_name ? token_is_any(at->token, "if for while switch catch constexpr")
                : !token_is_any(at->token, "] ^"))
        return false;
    bool has_brackets = reader_accept(after, "(");
    if (has_brackets) reader_skip_group(after);
    reader_accept(after, "mutable");
    bool has_body = reader_accept(after, "{");
    if (has_body) reader_skip_group(after);
    if (is_name && is_deferring_name(token_name(at->token).text)) return has_brackets || has_body;
    return has_body && (has_brackets || !is_name);
}

// A `return` in a lambda or a nested function leaves only that. `FOR_EACH(x) {` looks the same, but for its
// type.
static void note_deferred_code(Loss *loss, const ScannedToken *at) {
    Reader after = at->rest;
    if (!heads_deferred_code(at, &after)) return;
    loss->runs_later = true;
    bool has_type =
        at->previous.kind == WORD_NAME ? !token_is_any(at->previous, "else do") : token_is(at->previous, "*");
    if (at->token.kind == WORD_NAME && !has_type) return;
    loss->inner_function = after;
    loss->inner_function.end = after.at;
    loss->inner_function.at = at->token.begin;
}

static bool add_token(const ScannedToken *at, void *data) {
    Loss *loss = data;
    const Reader *inner = &loss->inner_function;
    bool is_inside =
        at->rest.text == inner->text && inner->at < at->token.begin && at->token.begin < inner->end;
    if (!is_inside) note_deferred_code(loss, at);
    if (at->token.kind != WORD_NAME || token_is_any(at->previous, ". ->")) return false;
    loss->may_jump |=
        token_is_any(at->token, is_inside ? "goto" : "return goto break continue throw exit abort");
    add_name(loss, at);
    return false;
}

static void add_text(Loss *loss, Range range) {
    loss->scanned = range;
    scan_text(loss->body->unit, range, add_token, loss);
}

bool is_deferring_name(const char *name) {
    g_autofree char *plain = g_ascii_strdown(name, -1);
    return has_listed_part(plain, "scope_exit scopeexit scope_guard scopeguard scope_fail finally") ||
           is_listed(plain, "defer on_exit at_exit") || g_str_has_suffix(plain, "_defer");
}

void note_damage(Body *b, Range range) {
    if (!b->damage.is_damaged) b->damage.first_loss = range;
    b->damage.is_damaged = true;
}

void lose_text(Body *b, Range range) {
    Loss loss = begin_loss(b, range.span);
    add_text(&loss, range);
    end_loss(&loss);
    note_damage(b, range);
}

// The text says more of a name than the tree of broken code does.
static bool was_scanned(const Loss *loss, CXCursor name) {
    Range token = cursor_range(loss->body->unit, name), all = loss->scanned;
    if (!all.source || token.source != all.source || token.begin < all.begin || token.end > all.end)
        return false;
    Reader reader = source_reader(loss->body->unit, token.source, token.begin, token.end);
    Token first = reader_next(&reader);
    Name text = token_name(first);
    return !find_macro(loss->body->unit, first) && reader_peek(&reader).kind == WORD_END &&
           (token_is(first, "this") || name.kind == CXCursor_MemberRefExpr ||
            find_variable(loss->body, text.text).id != IR_NONE);
}

static enum CXChildVisitResult add_cursor(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Loss *loss = data;
    Body *b = loss->body;
    bool is_name = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
                   cursor.kind == CXCursor_CXXThisExpr;
    if (is_name && was_scanned(loss, cursor)) return CXChildVisit_Continue;
    loss->runs_later |= cursor.kind == CXCursor_LambdaExpr || cursor.kind == CXCursor_BlockExpr;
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
    bool is_dependent = clang_getCursorType(node->cursor).kind == CXType_Dependent;
    if (b->damage.is_suspect || is_dependent || node->cursor.kind == CXCursor_BlockExpr)
        add_text(&loss, range);
    add_cursor(node->cursor, node->cursor, &loss);
    clang_visitChildren(node->cursor, add_cursor, &loss);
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
