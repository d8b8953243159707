// Lowers statements other than loops. Chains of `else if` and of labels are walked, not recursed into, so
// their length has no limit.
#include "frontend/lower/syntax/statements.h"

#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/control.h"
#include "frontend/lower/emit/descent.h"
#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/recovery/damage.h"
#include "frontend/lower/recovery/lost.h"
#include "frontend/lower/syntax/conditions.h"
#include "frontend/lower/syntax/declarations.h"
#include "frontend/lower/syntax/handlers.h"
#include "frontend/lower/syntax/loops.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/sources.h"

#include <string.h>

static void lower_expression_statement(Body *b, Node *node, const Want *want) {
    Local *outer = b->scope;
    lower_into(b, node, want);
    if (b->scope != outer) leave_scope(b, outer, node_span(b, node));
    cover_node(b, node);
}

void lower_statements(Body *b, Node *block, const Want *want) {
    uint32_t count = child_count(b, block);
    for (uint32_t i = 0; i < count && !is_over_budget(b); i++) {
        Node *statement = &block->children[i];
        if (want && i + 1 == count && clang_isExpression(statement->cursor.kind)) {
            check_text_before(b, statement);
            lower_expression_statement(b, statement, want);
        } else {
            lower_statement(b, statement);
        }
    }
    check_text_inside(b, block);
}

void lower_substatement(Body *b, Node *node) {
    Local *outer = b->scope;
    lower_statement(b, node);
    if (b->scope != outer) leave_scope(b, outer, closing_brace(b, node));
}

static void lower_block(Body *b, Node *node) {
    Local *outer = b->scope;
    cover_start(b, node);
    lower_statements(b, node, NULL);
    if (b->scope != outer) leave_scope(b, outer, closing_brace(b, node));
}

void lower_test(Body *b, Node *node, IrId then, IrId otherwise) {
    check_text_before(b, node);
    lower_condition(b, node, then, otherwise);
    cover_node(b, node);
}

// Reads on from just inside the brackets of `keyword (`, if the statement is written out and not a macro's.
static bool open_header(Body *b, const Node *node, const char *keyword, Reader *reader) {
    Range start = cursor_token_range(b->unit, node->cursor);
    *reader = source_reader(b->unit, start.source, start.begin, UINT32_MAX);
    if (!reader_accept(reader, keyword)) return false;
    reader_accept(reader, "constexpr");
    return reader_accept(reader, "(");
}

static bool has_initializer(Body *b, Node *node, uint32_t first) {
    uint32_t rest = node->child_count - first;
    if (!b->unit->is_cxx || rest < 3) return false;
    if (rest > 3 || node->children[first].cursor.kind == CXCursor_DeclStmt) return true;
    Reader reader;
    return clang_isExpression(node->children[first + 1].cursor.kind) && open_header(b, node, "if", &reader) &&
           reader_skip_past(&reader, ";");
}

// Lowers the `if` up to the end of its first arm, and goes on in its second. Returns that arm, or NULL.
static Node *lower_if_arm(Body *b, Node *node, JumpTarget join) {
    if (child_count(b, node) < 2) {
        lose_node(b, node);
        return NULL;
    }
    Node *variable = node->children->cursor.kind == CXCursor_VarDecl ? node->children : NULL;
    uint32_t next = variable ? 1 : 0;
    if (has_initializer(b, node, next)) lower_statement(b, &node->children[next++]);
    if (variable) lower_statement(b, variable);
    IrId then = new_block(b), otherwise = new_block(b);
    lower_test(b, &node->children[next], then, otherwise);
    enter_block(b, then);
    Node *arm = child_at(b, node, next + 1);
    if (arm) lower_substatement(b, arm);
    if (b->scope == join.scope)
        end_with_goto(b, join.block, NO_SPAN);
    else
        jump_to(b, join, closing_brace(b, arm ? arm : node));
    enter_block(b, otherwise);
    return child_at(b, node, next + 2);
}

static void lower_if(Body *b, Node *node) {
    JumpTarget join = {new_block(b), b->scope};
    Node *rest = lower_if_arm(b, node, join);
    while (rest && rest->cursor.kind == CXCursor_IfStmt) {
        check_text_before(b, rest);
        rest = lower_if_arm(b, rest, join);
    }
    if (rest) lower_substatement(b, rest);
    if (b->scope != join.scope) leave_scope(b, join.scope, closing_brace(b, node));
    enter_block(b, join.block);
}

static IrId case_value(Body *b, Node *node) {
    int64_t value = 0;
    return evaluate_integer(node->cursor, &value) ? make_integer(b, value) : IR_NONE;
}

static void lower_case_label(Body *b, Node *node) {
    uint32_t count = child_count(b, node);
    if (count < 2) {
        add_case(b, IR_NONE, IR_NONE, cursor_token_range(b->unit, node->cursor).span);
        return;
    }
    Range label = cursor_token_range(b->unit, node->cursor), last = node_range(b, &node->children[count - 2]);
    if (last.source == label.source && last.end > label.end) {
        label.span.end_line = last.span.end_line;
        label.span.end_column = last.span.end_column;
    }
    add_case(b, case_value(b, node->children), count > 2 ? case_value(b, &node->children[1]) : IR_NONE,
             label.span);
    cover_node(b, &node->children[count - 2]);
}

static void lower_label(Body *b, Node *node) {
    if (node->cursor.kind == CXCursor_CaseStmt) {
        lower_case_label(b, node);
        return;
    }
    cover_start(b, node);
    if (node->cursor.kind == CXCursor_LabelStmt) {
        place_label(b, keep_string(b->arena, clang_getCursorSpelling(node->cursor)));
    } else if (b->in_switch) {
        b->in_switch->default_block = new_block(b);
        enter_block(b, b->in_switch->default_block);
    }
}

static void branch_to_case(Body *b, const Case *label, Operand value) {
    IrId next = new_block(b), tested = value_of(b, value), condition = IR_NONE;
    if (label->low == IR_NONE) {
        condition = make_opaque(b, IR_INTEGER);
    } else if (label->high == IR_NONE) {
        condition = make_binary(b, IR_EQUAL, tested, label->low, value.type);
    } else {
        IrId above = new_block(b);
        end_with_branch(b, make_binary(b, IR_LESS_EQUAL, label->low, tested, value.type), above, next,
                        label->span);
        enter_block(b, above);
        condition = make_binary(b, IR_LESS_EQUAL, tested, label->high, value.type);
    }
    end_with_branch(b, condition, label->block, next, label->span);
    enter_block(b, next);
}

// libclang does not show the initializer of `switch (init; value)`.
static void lose_switch_initializer(Body *b, const Node *node) {
    Reader reader;
    if (!b->unit->is_cxx || !open_header(b, node, "switch", &reader)) return;
    uint32_t begin = reader.at;
    if (reader_skip_past(&reader, ";"))
        lose_text(b, text_range(cursor_token_range(b->unit, node->cursor).source, begin, reader.at));
}

static void lower_switch(Body *b, Node *node) {
    Local *outer = b->scope;
    uint32_t count = node->child_count;
    lose_switch_initializer(b, node);
    if (count > 2) lower_statement(b, node->children);
    Operand value = lower_expression(b, &node->children[count - 2], NULL);
    cover_node(b, &node->children[count - 2]);
    IrId tests = new_block(b), exit = new_block(b);
    end_with_goto(b, tests, NO_SPAN);
    Switch inner = {g_array_new(false, false, sizeof(Case)), exit}, *enclosing = b->in_switch;
    JumpTarget on_break = b->on_break;
    b->in_switch = &inner;
    b->on_break = (JumpTarget){exit, b->scope};
    lower_substatement(b, &node->children[count - 1]);
    end_with_goto(b, exit, NO_SPAN);
    b->in_switch = enclosing;
    b->on_break = on_break;
    enter_block(b, tests);
    for (guint i = 0; i < inner.cases->len; i++)
        branch_to_case(b, &g_array_index(inner.cases, Case, i), value);
    end_with_goto(b, inner.default_block, NO_SPAN);
    g_array_unref(inner.cases);
    enter_block(b, exit);
    leave_scope(b, outer, closing_brace(b, node));
}

// The local that `return local;` builds in the result's place, so that it is neither copied nor destroyed.
static const Local *elided_local(Body *b, Node *value) {
    if (!b->result_type->record || !b->unit->is_cxx) return NULL;
    value = unwrap(b, value);
    if (value->cursor.kind == CXCursor_CallExpr && child_count(b, value) == 1 &&
        clang_Cursor_getNumArguments(value->cursor) == 1)
        value = unwrap(b, value->children);
    if (value->cursor.kind != CXCursor_DeclRefExpr) return NULL;
    CXCursor variable = clang_getCursorReferenced(value->cursor);
    const Local *local = g_hash_table_lookup(b->local_by_decl, cursor_identity(variable));
    bool is_own = local && variable.kind == CXCursor_VarDecl && local->variable != IR_NONE;
    return is_own && local->type->record == b->result_type->record ? local : NULL;
}

static void lower_return(Body *b, Node *node) {
    Node *value = last_child(b, node);
    Local *outer = b->scope;
    const Local *returned = value ? elided_local(b, value) : NULL;
    Want result = {make_address(b, IR_VARIABLE, IR_RESULT), b->result_type, node_span(b, node)};
    if (returned)
        emit_assign(b, result.address, make_load(b, returned->address, IR_AGGREGATE), result.span);
    else if (value)
        lower_into(b, value, b->result_type->kind == TYPE_VOID ? UNUSED : &result);
    emit_return(b, returned, result.span);
    forget_scope(b, outer);
}

static enum CXChildVisitResult jump_to_taken_label(CXCursor cursor, CXCursor parent, CXClientData data) {
    Body *b = data;
    if (cursor.kind != CXCursor_LabelRef || parent.kind != CXCursor_AddrLabelExpr)
        return CXChildVisit_Recurse;
    IrId next = begin_if(b, make_opaque(b, IR_INTEGER), b->borrowed_range->span);
    jump_to_label(b, keep_string(b->arena, clang_getCursorSpelling(cursor)), b->borrowed_range->span);
    enter_block(b, next);
    return is_over_budget(b) ? CXChildVisit_Break : CXChildVisit_Continue;
}

// It may go to any label whose address the function takes.
static void lower_computed_goto(Body *b, Node *node) {
    if (child_count(b, node)) lower_expression_statement(b, node->children, UNUSED);
    Range range = node_range(b, node);
    const Range *borrowed = b->borrowed_range;
    b->borrowed_range = &range;
    clang_visitChildren(b->definition, jump_to_taken_label, b);
    b->borrowed_range = borrowed;
    end_with(b, IR_HALT, range.span);
}

static void lower_simple_statement(Body *b, Node *node) {
    switch (node->cursor.kind) {
    case CXCursor_VarDecl: lower_declaration(b, node); break;
    case CXCursor_DeclStmt:
        for (uint32_t i = 0; i < child_count(b, node); i++) lower_declaration(b, &node->children[i]);
        break;
    case CXCursor_ReturnStmt: lower_return(b, node); break;
    case CXCursor_BreakStmt: jump_to(b, b->on_break, node_span(b, node)); break;
    case CXCursor_ContinueStmt: jump_to(b, b->on_continue, node_span(b, node)); break;
    case CXCursor_GotoStmt:
        jump_to_label(
            b, keep_string(b->arena, clang_getCursorSpelling(find_child(node->cursor, CXCursor_LabelRef))),
            node_span(b, node));
        break;
    case CXCursor_IndirectGotoStmt: lower_computed_goto(b, node); break;
    case CXCursor_GCCAsmStmt:
        for (uint32_t i = 0; i < child_count(b, node); i++)
            lose_operand(b, lower_expression(b, &node->children[i], NULL), node_span(b, node));
        break;
    default: lose_node(b, node);
    }
    cover_node(b, node);
}

static void dispatch(Body *b, Node *node) {
    enum CXCursorKind kind = node->cursor.kind;
    if (clang_isExpression(kind))
        lower_expression_statement(b, node, UNUSED);
    else if (kind == CXCursor_CompoundStmt)
        lower_block(b, node);
    else if (kind == CXCursor_IfStmt)
        lower_if(b, node);
    else if (kind == CXCursor_NullStmt)
        check_empty_statement(b, node);
    else if (kind == CXCursor_ForStmt && child_count(b, node) >= 1)
        lower_for(b, node);
    else if (kind == CXCursor_WhileStmt && child_count(b, node) >= 2)
        lower_while(b, node);
    else if (kind == CXCursor_DoStmt && child_count(b, node) == 2)
        lower_do(b, node);
    else if (kind == CXCursor_CXXForRangeStmt && child_count(b, node) == 3)
        lower_range_for(b, node);
    else if (kind == CXCursor_SwitchStmt && child_count(b, node) >= 2)
        lower_switch(b, node);
    else if (kind == CXCursor_CXXTryStmt)
        lower_try(b, node);
    else if (kind == CXCursor_UnexposedStmt && child_count(b, node) == 1) // has an attribute or a pragma
        lower_statement(b, node->children);
    else
        lower_simple_statement(b, node);
}

static bool is_label(const Node *node) {
    enum CXCursorKind kind = node->cursor.kind;
    return kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt || kind == CXCursor_LabelStmt;
}

void lower_statement(Body *b, Node *node) {
    for (; node && is_label(node); node = last_child(b, node)) {
        check_text_before(b, node);
        lower_label(b, node);
    }
    if (!node) return;
    check_text_before(b, node);
    if (!enter_nested(b, node)) return;
    dispatch(b, node);
    b->nesting--;
}
