// A handler is entered by the project's own exceptions, and for those of a library from the state in which
// the `try` began. The type of an exception is not followed, so only a handler that takes nearly all of them,
// or one that is seen to be thrown, gets the former.
#include "frontend/lower/syntax/handlers.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/syntax/statements.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/throws.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

static bool takes_own_exceptions(Body *b, Node *handler, const Node *tried) {
    Node *variable = child_at(b, handler, 0);
    if (!variable || variable->cursor.kind != CXCursor_VarDecl) return true; // `...`
    const Record *record = referred_type(node_type(b, variable))->record;
    return record &&
           (!is_in_system_header(record->cursor) || is_listed(record->name, "exception runtime_error") ||
            throws_class(b->unit, tried->cursor, record));
}

static bool is_in_macro(Body *b, const Node *statement) {
    Range start = cursor_outer_range(b->unit, statement->cursor);
    Reader reader = source_reader(b->unit, start.source, start.begin, start.end);
    return !reader_accept(&reader, "if");
}

// Outside a loop, `main` catches only to say why it ends.
static bool carries_on(Body *b, Node *handler) {
    bool is_in_main = strcmp(b->function->key, "main") == 0;
    if (is_in_main && b->on_continue.block == IR_NONE) return false;
    Node *block = last_child(b, handler);
    for (uint32_t i = 0; block && i < child_count(b, block); i++) {
        Node *statement = &block->children[i];
        Range text = cursor_outer_range(b->unit, statement->cursor);
        // As in a retry, which gives up after some attempts.
        if (statement->cursor.kind == CXCursor_IfStmt && !text_has_any(b, text, "else") &&
            !is_in_macro(b, statement))
            continue;
        if (text_has_any(b, text, "throw rethrow_exception exit _Exit quick_exit abort terminate FATAL") ||
            (is_in_main && text_has_any(b, text, "return")))
            return false;
    }
    return true;
}

// The one that the project's exceptions go to, or NULL. Of several, the first is taken.
static Node *own_handler(Body *b, Node *node) {
    Node *found = NULL;
    for (uint32_t i = 1; i < child_count(b, node); i++) {
        Node *handler = child_at(b, node, i);
        if (!handler || !takes_own_exceptions(b, handler, node->children)) continue;
        if (b->catcher.kind == CATCHER_NONE && !carries_on(b, handler)) return NULL;
        if (!found) found = handler;
    }
    return found;
}

void lower_try(Body *b, Node *node) {
    IrId join = new_block(b);
    Node *own = b->function ? own_handler(b, node) : NULL;
    Catcher outer = b->catcher,
            inner = {own ? CATCHER_HANDLER : CATCHER_NONE, {own ? new_block(b) : IR_NONE, b->scope}};
    for (uint32_t i = 0; i < child_count(b, node); i++) {
        Node *part = &node->children[i];
        IrSpan span = cursor_token_range(b->unit, node->cursor).span;
        IrId next = i + 1 < node->child_count ? begin_if(b, make_opaque(b, IR_INTEGER), span) : new_block(b);
        Node *block = part->cursor.kind == CXCursor_CXXCatchStmt ? last_child(b, part) : part;
        if (part == own) enter_block(b, inner.handler.block);
        b->catcher = i == 0 ? inner : outer;
        if (block && block != part) cover_start(b, block);
        if (block) lower_substatement(b, block);
        end_with_goto(b, join, NO_SPAN);
        enter_block(b, next);
    }
    b->catcher = outer;
    end_with(b, IR_HALT, NO_SPAN);
    enter_block(b, join);
}
