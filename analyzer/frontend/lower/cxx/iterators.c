#include "frontend/lower/cxx/iterators.h"

#include "frontend/lower/emit/nodes.h"
#include "frontend/lower/emit/operands.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/types.h"

enum { INITIALIZER, CONDITION, STEP, BODY, PART_COUNT };

static bool is_call_of(Body *b, const Node *node, const char *names) {
    return node->cursor.kind == CXCursor_CallExpr &&
           is_listed(keep_string(b->arena, clang_getCursorSpelling(node->cursor)), names);
}

Node *bare_iterator(Body *b, Node *node) {
    for (node = unwrap(b, node); node->cursor.kind == CXCursor_CallExpr && child_count(b, node) == 1 &&
                                 clang_Cursor_getNumArguments(node->cursor) == 1;)
        node = unwrap(b, node->children);
    return node;
}

bool is_call_named(Body *b, Node *node, const char *names) {
    return is_call_of(b, bare_iterator(b, node), names);
}

static bool is_same_entity(CXCursor one, CXCursor other) {
    return is_present(one) && is_present(other) && cursor_identity(one) == cursor_identity(other);
}

static bool names(Body *b, Node *node, CXCursor variable) {
    node = bare_iterator(b, node);
    return node->cursor.kind == CXCursor_DeclRefExpr &&
           is_same_entity(clang_getCursorReferenced(node->cursor), variable);
}

// The `v` of `v.begin()`, or NULL.
static Node *object_of(Body *b, Node *node, const char *methods) {
    node = bare_iterator(b, node);
    if (!is_call_of(b, node, methods) || child_count(b, node) != 1) return NULL;
    Node *object = child_at(b, unwrap(b, node->children), 0);
    return object ? unwrap(b, object) : NULL;
}

// Both are the same variable, or the same path of members.
static bool is_same_place(Body *b, Node *one, Node *other) {
    while (one->cursor.kind == other->cursor.kind && child_count(b, one) == child_count(b, other)) {
        enum CXCursorKind kind = one->cursor.kind;
        if (kind == CXCursor_CXXThisExpr) return true;
        if ((kind != CXCursor_DeclRefExpr && kind != CXCursor_MemberRefExpr) ||
            !is_same_entity(clang_getCursorReferenced(one->cursor), clang_getCursorReferenced(other->cursor)))
            return false;
        if (one->child_count == 0) return true;
        one = unwrap(b, one->children);
        other = unwrap(b, other->children);
    }
    return false;
}

Node *spanned_container(Body *b, Node *first, Node *last) {
    Node *container = object_of(b, first, "begin cbegin rbegin crbegin");
    Node *again = object_of(b, last, "end cend rend crend");
    return container && again && is_same_place(b, container, again) ? container : NULL;
}

static bool is_access(Body *b, Node *node, CXCursor iterator) {
    return is_call_of(b, node, "operator* operator->") && child_count(b, node) == 2 &&
           names(b, node->children, iterator);
}

typedef struct {
    Body *body;
    CXCursor iterator;
    bool has_other_use;
} Uses;

static enum CXChildVisitResult find_other_use(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Uses *uses = data;
    if (cursor.kind == CXCursor_CallExpr &&
        is_access(uses->body, new_node(uses->body, cursor), uses->iterator))
        return CXChildVisit_Continue;
    uses->has_other_use = cursor.kind == CXCursor_LambdaExpr ||
                          (cursor.kind == CXCursor_DeclRefExpr &&
                           is_same_entity(clang_getCursorReferenced(cursor), uses->iterator));
    return uses->has_other_use ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static CXCursor iterator_of(Body *b, Node *loop) {
    Node *declaration = &loop->children[INITIALIZER];
    bool is_one = declaration->cursor.kind == CXCursor_DeclStmt && child_count(b, declaration) == 1;
    return is_one ? declaration->children->cursor : clang_getNullCursor();
}

// The children of an operator's call are its first operand, the operator, and its other operands.
Node *walked_vector(Body *b, Node *loop) {
    if (!b->unit->is_cxx || child_count(b, loop) != PART_COUNT) return NULL;
    CXCursor iterator = iterator_of(b, loop);
    CXCursor start = is_present(iterator) ? clang_Cursor_getVarDeclInitializer(iterator) : iterator;
    Node *test = unwrap(b, &loop->children[CONDITION]), *step = unwrap(b, &loop->children[STEP]);
    if (!is_present(start) || !is_call_of(b, test, "operator!= operator<") || child_count(b, test) != 3 ||
        !is_call_of(b, step, "operator++") || child_count(b, step) < 2)
        return NULL;
    Node *vector = spanned_container(b, new_node(b, start), &test->children[2]);
    if (!vector || !names(b, test->children, iterator) || !names(b, step->children, iterator)) return NULL;
    const Record *record = node_type(b, vector)->record;
    if (!record || record->kind != RECORD_VECTOR) return NULL;
    Uses uses = {b, iterator, false};
    if (find_other_use(loop->children[BODY].cursor, loop->cursor, &uses) == CXChildVisit_Recurse)
        clang_visitChildren(loop->children[BODY].cursor, find_other_use, &uses);
    return uses.has_other_use ? NULL : vector;
}

void bind_iterator(Body *b, Node *loop, Operand element) {
    CXCursor iterator = iterator_of(b, loop);
    bind_alias(b, keep_string(b->arena, clang_getCursorSpelling(iterator)), iterator, element.id,
               element.type);
    b->scope->is_iterator = true;
}

bool lower_iterator_access(Body *b, Node *call, Operand *result) {
    if (!b->unit->is_cxx || child_count(b, call) != 2) return false;
    Node *name = unwrap(b, call->children);
    if (name->cursor.kind != CXCursor_DeclRefExpr) return false;
    CXCursor variable = clang_getCursorReferenced(name->cursor);
    const Local *local = g_hash_table_lookup(b->local_by_decl, cursor_identity(variable));
    if (!local || !local->is_iterator) return false;
    *result = is_call_of(b, call, "operator*")
                  ? place_operand(local->address, local->type)
                  : value_operand(b, local->address, pointer_to(b->unit, local->type));
    return true;
}
