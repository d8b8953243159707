// A view of libclang's tree that holds only what runs: statements, expressions and variables. Children are
// fetched on first use, so unevaluated operands cost nothing.
#include "frontend/lower/emit/nodes.h"

#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/types.h"

enum { INLINE_CHILDREN = 16 };

Node *new_node(Body *b, CXCursor cursor) {
    Node *node = ARENA_NEW(b->arena, Node);
    node->cursor = cursor;
    return node;
}

typedef struct {
    Node *parent;
    CXCursor first[INLINE_CHILDREN];
    GArray *rest;
} Expansion;

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Expansion *expansion = data;
    Node *node = expansion->parent;
    node->names_member |= child.kind == CXCursor_MemberRef;
    bool is_variable = child.kind == CXCursor_VarDecl || child.kind == CXCursor_UnexposedDecl;
    if (!is_variable && !clang_isExpression(child.kind) && !clang_isStatement(child.kind))
        return CXChildVisit_Continue;
    if (node->child_count < INLINE_CHILDREN) {
        expansion->first[node->child_count] = child;
    } else {
        if (!expansion->rest) expansion->rest = g_array_new(false, false, sizeof(CXCursor));
        g_array_append_val(expansion->rest, child);
    }
    node->child_count++;
    return CXChildVisit_Continue;
}

static void expand(Body *b, Node *node) {
    Expansion expansion;
    expansion.parent = node;
    expansion.rest = NULL;
    node->is_expanded = true;
    clang_visitChildren(node->cursor, add_child, &expansion);
    node->children = ARENA_ARRAY(b->arena, Node, node->child_count);
    for (uint32_t i = 0; i < MIN(node->child_count, INLINE_CHILDREN); i++)
        node->children[i].cursor = expansion.first[i];
    if (!expansion.rest) return;
    for (guint i = 0; i < expansion.rest->len; i++)
        node->children[INLINE_CHILDREN + i].cursor = g_array_index(expansion.rest, CXCursor, i);
    g_array_unref(expansion.rest);
}

uint32_t child_count(Body *b, Node *node) {
    if (!node->is_expanded) expand(b, node);
    return node->child_count;
}

Node *child_at(Body *b, Node *node, uint32_t index) {
    return index < child_count(b, node) ? &node->children[index] : NULL;
}

Node *last_child(Body *b, Node *node) { return child_at(b, node, child_count(b, node) - 1); }

Type *node_type(Body *b, Node *node) {
    if (!node->type) node->type = cursor_type(b->unit, node->cursor);
    return node->type;
}

Range node_range(Body *b, const Node *node) {
    return b->borrowed_range ? *b->borrowed_range : cursor_range(b->unit, node->cursor);
}

IrSpan node_span(Body *b, const Node *node) { return node_range(b, node).span; }

char last_character(Range range) {
    return (char)(range.end > range.begin ? range.source->text[range.end - 1] : '\0');
}

IrSpan closing_brace(Body *b, const Node *node) {
    Range range = node_range(b, node);
    if (last_character(range) == '}') {
        range.span.line = range.span.end_line;
        range.span.column = range.span.end_column - 1;
    }
    return range.span;
}

bool is_argument_list(const Type *type) {
    const Record *record = type->record ? type->record : type->inner->record;
    return record && g_str_has_prefix(record->name, "__va_list");
}

// Conversions, `va_arg` and what is left of a broken expression are all "unexposed", and only a conversion
// covers the same text as its operand. That test is slow, so it is made only where there is doubt.
static bool is_conversion(Body *b, Node *node, Node *operand) {
    bool is_in_doubt = b->damage.is_suspect || node_type(b, node)->kind == TYPE_UNKNOWN ||
                       is_argument_list(node_type(b, operand));
    return !is_in_doubt ||
           clang_equalRanges(clang_getCursorExtent(node->cursor), clang_getCursorExtent(operand->cursor));
}

Node *wrapped_node(Body *b, Node *node) {
    enum CXCursorKind kind = node->cursor.kind;
    if (kind == CXCursor_ParenExpr) return last_child(b, node);
    if (kind != CXCursor_UnexposedExpr || child_count(b, node) != 1 || node->names_member) return NULL;
    return is_conversion(b, node, node->children) ? node->children : NULL;
}

Node *unwrap(Body *b, Node *node) {
    for (Node *inner = wrapped_node(b, node); inner; inner = wrapped_node(b, node)) node = inner;
    return node;
}

bool is_omitted(Body *b, Node *node) {
    return node->cursor.kind == CXCursor_UnexposedExpr && child_count(b, node) == 0 &&
           clang_Range_isNull(clang_getCursorExtent(node->cursor));
}
