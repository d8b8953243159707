// Decides whether a kernel can keep an argument past its launch.
//
// Device code is not lowered, so this follows the argument through libclang's tree: through locals, casts,
// arithmetic and device functions, until it is stored somewhere else or meets code that is not understood.
// The tree lacks what did not parse and the branches for the device, so those are checked in the text.
#include "frontend/lower/tree/kernels.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/macros.h"
#include "frontend/lower/tree/sources.h"

enum { MAX_VISITS = 200000, MAX_DEPTH = 400, MAX_MACRO_DEPTH = 4 };

// How an expression or a variable relates to the buffer, as a set of these bits.
enum {
    HOLDS = 1,  // its value may contain an address in the buffer
    INSIDE = 2, // it is a place in the buffer
};
typedef unsigned Taint;

typedef struct {
    Unit *unit;
    Arena *arena;
    uint32_t visits, depth;
    bool escapes;
} Search;

// One call of a kernel or a device function.
typedef struct {
    Search *search;
    CXCursor function;
    Taint object, result;  // of `*this`, and of what it returns
    GHashTable *variables; // Taint by declaration
    GArray *tainted;       // of CXCursor: the same declarations
    GHashTable *mentions;  // the offsets of the names that the tree accounts for
    bool has_grown;
} Activation;

static Taint taint_of(Activation *a, CXCursor cursor);

static Taint escape_if(Activation *a, bool escapes) {
    a->search->escapes |= escapes;
    return 0;
}

static CXType plain_type(CXCursor cursor) { return clang_getCanonicalType(clang_getCursorType(cursor)); }

static bool is_array(CXType type) { return clang_getArrayElementType(type).kind != CXType_Invalid; }

static bool is_reference(CXType type) {
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

static bool can_hold_address(CXType type);

static enum CXVisitorResult find_wide_field(CXCursor field, CXClientData found) {
    *(bool *)found |= can_hold_address(plain_type(field));
    return CXVisit_Continue;
}

static bool can_hold_address(CXType type) {
    if (is_array(type)) return can_hold_address(clang_getArrayElementType(type));
    if (type.kind != CXType_Record)
        return !(type.kind >= CXType_Void && type.kind <= CXType_UInt) &&
               !(type.kind >= CXType_Char_S && type.kind <= CXType_Int) && type.kind != CXType_Float &&
               type.kind != CXType_Double && type.kind != CXType_Enum;
    // An instance of a template does not show its bases, so only plain data is judged by its fields.
    bool found = !clang_isPODType(type) ||
                 is_present(find_child(clang_getTypeDeclaration(type), CXCursor_CXXBaseSpecifier));
    if (!found) clang_Type_visitFields(type, find_wide_field, &found);
    return found;
}

// The children that are of a kind, such as clang_isExpression.
static Cursors children_that(Activation *a, CXCursor cursor, unsigned (*is_wanted)(enum CXCursorKind)) {
    Cursors all = cursor_children(a->search->arena, cursor), kept = {all.items, 0};
    for (uint32_t i = 0; i < all.count; i++)
        if (is_wanted(all.items[i].kind)) kept.items[kept.count++] = all.items[i];
    return kept;
}

static Cursors operands_of(Activation *a, CXCursor cursor) {
    return children_that(a, cursor, clang_isExpression);
}

static unsigned is_parameter(enum CXCursorKind kind) { return kind == CXCursor_ParmDecl; }

static unsigned is_code(enum CXCursorKind kind) {
    return clang_isExpression(kind) || clang_isStatement(kind) || kind == CXCursor_VarDecl ||
           kind == CXCursor_UnexposedDecl;
}

static Taint taint_of_children(Activation *a, CXCursor cursor) {
    Cursors children = children_that(a, cursor, is_code);
    Taint taint = 0;
    for (uint32_t i = 0; i < children.count; i++) taint |= taint_of(a, children.items[i]);
    return taint;
}

static CXCursor unwrapped(Activation *a, CXCursor cursor) {
    while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr) {
        Cursors inner = operands_of(a, cursor);
        if (inner.count != 1) break;
        cursor = inner.items[0];
    }
    return cursor;
}

static void note_mention(Activation *a, CXCursor cursor) {
    unsigned offset = 0;
    clang_getFileLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &offset);
    g_hash_table_add(a->mentions, GUINT_TO_POINTER(offset));
}

static Taint variable_taint(const Activation *a, CXCursor variable) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(a->variables, cursor_identity(variable)));
}

static void taint_variable(Activation *a, CXCursor variable, Taint taint) {
    // The parser drops the uses of a variable whose type it does not know.
    escape_if(a, (taint & HOLDS) && clang_isInvalidDeclaration(variable));
    if (!is_reference(plain_type(variable))) taint &= can_hold_address(plain_type(variable)) ? HOLDS : 0;
    escape_if(a, taint && !is_local_variable(variable));
    Taint known = variable_taint(a, variable);
    if (!(taint & ~known)) return;
    if (!known) g_array_append_val(a->tainted, variable);
    g_hash_table_insert(a->variables, (void *)cursor_identity(variable), GUINT_TO_POINTER(known | taint));
    a->has_grown = true;
}

// An address may be stored only in a local or a part of one. A constructor's object counts as its result.
static void store_address(Activation *a, CXCursor target) {
    target = unwrapped(a, target);
    Cursors base = operands_of(a, target);
    CXCursor whole = base.count ? unwrapped(a, base.items[0]) : target;
    bool is_member = target.kind == CXCursor_MemberRefExpr;
    bool is_part = is_member ? plain_type(whole).kind == CXType_Record
                             : target.kind == CXCursor_ArraySubscriptExpr && is_array(plain_type(whole));
    CXCursor named = clang_getCursorReferenced(target);
    if (is_member && (!base.count || whole.kind == CXCursor_CXXThisExpr))
        escape_if(a, a->function.kind != CXCursor_Constructor || named.kind != CXCursor_FieldDecl ||
                         is_reference(plain_type(named)));
    else if (is_part && !is_reference(plain_type(named)))
        store_address(a, whole);
    else if (target.kind == CXCursor_DeclRefExpr && !is_reference(plain_type(named)))
        taint_variable(a, named, HOLDS);
    else
        escape_if(a, true);
}

// The address of a variable that holds the buffer's is not followed.
static Taint address_taint(Activation *a, Taint place) {
    escape_if(a, place & HOLDS);
    return place & INSIDE ? HOLDS : 0;
}

static Taint pointee_taint(Activation *a, CXCursor pointer) {
    CXCursor inner = unwrapped(a, pointer);
    if (inner.kind == CXCursor_CXXThisExpr) return a->object;
    if (is_array(plain_type(inner)) && clang_getCursorReferenced(inner).kind != CXCursor_ParmDecl)
        return taint_of(a, inner);
    return taint_of(a, pointer) & HOLDS ? INSIDE : 0;
}

static Taint member_taint(Activation *a, CXCursor member) {
    Cursors base = operands_of(a, member);
    if (!base.count) return a->object;
    bool is_arrow = plain_type(base.items[0]).kind == CXType_Pointer;
    return is_arrow ? pointee_taint(a, base.items[0]) : taint_of(a, base.items[0]);
}

static Taint unary_taint(Activation *a, CXCursor cursor, CXCursor operand) {
    switch (clang_getCursorUnaryOperatorKind(cursor)) {
    case CXUnaryOperator_Deref: return pointee_taint(a, operand);
    case CXUnaryOperator_AddrOf: return address_taint(a, taint_of(a, operand));
    case CXUnaryOperator_LNot: return taint_of(a, operand) & INSIDE;
    default: return taint_of(a, operand);
    }
}

static Taint binary_taint(Activation *a, CXCursor cursor, CXCursor left, CXCursor right) {
    if (cursor.kind == CXCursor_ArraySubscriptExpr) return pointee_taint(a, left) | pointee_taint(a, right);
    enum CXBinaryOperatorKind op = clang_getCursorBinaryOperatorKind(cursor);
    Taint first = taint_of(a, left), second = taint_of(a, right);
    bool assigns = op >= CXBinaryOperator_Assign && op <= CXBinaryOperator_OrAssign;
    bool tests = (op >= CXBinaryOperator_Cmp && op <= CXBinaryOperator_NE) || op == CXBinaryOperator_LAnd ||
                 op == CXBinaryOperator_LOr;
    if (assigns && (second & HOLDS)) store_address(a, left);
    return tests || (op == CXBinaryOperator_Sub && (first & second & HOLDS)) ? 0 : first | second;
}

static bool has_any_prefix(const char *name, const char *const *prefixes) {
    while (*prefixes && !g_str_has_prefix(name, *prefixes)) prefixes++;
    return *prefixes != NULL;
}

// Whether the toolkit's function only reads or writes through its argument, or prints it. A texture fetch
// is not among them, since destroying a texture object does not wait for the kernels that use it.
static bool builtin_only_accesses(const char *name, uint32_t index) {
    static const char *const first[] = {"atomic", "__ld", "__st", "__isGlobal", "__builtin_prefetch", NULL};
    static const char *const any[] = {
        "memcpy", "memset",   "__builtin_mem",    "__pipeline_memcpy", "printf", "curand",
        "sincos", "__sincos", "load_matrix_sync", "store_matrix_sync", NULL};
    return has_any_prefix(name, any) || (index == 0 && has_any_prefix(name, first));
}

typedef struct {
    Cursors cursors;
    Taint *taints;
    Taint object, all;
} Arguments;

static Taint library_call_taint(Activation *a, const char *name, const Arguments *arguments, CXType result) {
    escape_if(a, arguments->object & HOLDS);
    for (uint32_t i = 0; i < arguments->cursors.count; i++)
        escape_if(a, (arguments->taints[i] & HOLDS) && !builtin_only_accesses(name, i));
    return result.kind == CXType_Pointer ? HOLDS : is_reference(result) ? INSIDE : 0;
}

// The function with its body, or the null cursor. An instance that did not compile has only its template's.
static CXCursor with_body(CXCursor function) {
    for (; is_present(function); function = clang_getSpecializedCursorTemplate(function)) {
        CXCursor definition = clang_getCursorDefinition(function);
        if (is_present(definition) && is_present(find_child(definition, CXCursor_CompoundStmt)))
            return definition;
    }
    return function;
}

static Taint follow_call(Search *search, CXCursor function, const Arguments *arguments);

static Taint callee_taint(Activation *a, CXCursor callee, const Arguments *arguments) {
    const char *name = keep_string(a->search->arena, clang_getCursorSpelling(callee));
    if (!is_function_cursor(callee) || clang_CXXMethod_isVirtual(callee)) return escape_if(a, true);
    if (clang_CXXMethod_isDefaulted(callee)) {
        bool assigns = callee.kind != CXCursor_Constructor;
        return assigns ? escape_if(a, arguments->all & HOLDS) : arguments->all & HOLDS;
    }
    if (is_in_system_header(callee) || g_str_has_prefix(name, "__builtin_"))
        return library_call_taint(a, name, arguments,
                                  clang_getCanonicalType(clang_getCursorResultType(callee)));
    return follow_call(a->search, callee, arguments);
}

// A call that clang did not resolve may mean any function of that name. With none, it is the toolkit's.
static Taint overloads_taint(Activation *a, CXCursor overloads, const Arguments *arguments) {
    unsigned count = clang_getNumOverloadedDecls(overloads);
    const char *name = keep_string(a->search->arena, clang_getCursorSpelling(overloads));
    Taint taint = count ? 0 : library_call_taint(a, name, arguments, (CXType){0});
    for (unsigned i = 0; i < count; i++)
        taint |= callee_taint(a, clang_getOverloadedDecl(overloads, i), arguments);
    return taint;
}

static Arguments evaluate_arguments(Activation *a, Cursors cursors, Taint object) {
    Arguments arguments = {cursors, ARENA_ARRAY(a->search->arena, Taint, cursors.count), object, object};
    for (uint32_t i = 0; i < cursors.count; i++) {
        arguments.taints[i] = taint_of(a, cursors.items[i]);
        arguments.all |= arguments.taints[i];
    }
    return arguments;
}

static Cursors without_first(Cursors cursors, uint32_t count) {
    return (Cursors){cursors.items + count, cursors.count - count};
}

// An operator's children are its first operand, its name, and the others.
static Taint operator_taint(Activation *a, CXCursor callee, Cursors children) {
    children.items[1] = children.items[0];
    bool is_method = callee.kind != CXCursor_FunctionDecl;
    Taint object = is_method ? taint_of(a, children.items[0]) : 0;
    Arguments arguments = evaluate_arguments(a, without_first(children, is_method ? 2 : 1), object);
    if (!is_method || !clang_CXXMethod_isDefaulted(callee))
        return arguments.all ? callee_taint(a, callee, &arguments) : 0;
    if (arguments.cursors.count && (arguments.taints[0] & HOLDS)) store_address(a, children.items[0]);
    return arguments.all;
}

static Taint call_taint(Activation *a, CXCursor call, Cursors children) {
    CXCursor callee = clang_getCursorReferenced(call);
    if (!children.count) return 0;
    if (children.count > 1 && is_function_cursor(callee) && callee.kind != CXCursor_Constructor &&
        clang_equalCursors(clang_getCursorReferenced(children.items[1]), callee) &&
        unwrapped(a, children.items[1]).kind == CXCursor_DeclRefExpr)
        return operator_taint(a, callee, children);
    bool has_name = clang_Cursor_getNumArguments(call) != (int)children.count;
    if (has_name) callee = clang_getCursorReferenced(unwrapped(a, children.items[0]));
    Taint object = has_name ? taint_of(a, children.items[0]) : 0;
    Arguments arguments = evaluate_arguments(a, without_first(children, has_name), object);
    // A launch from the device has its configuration before the arguments.
    int count = clang_Cursor_getNumArguments(call);
    if (!arguments.all || (count >= 0 && count != (int)arguments.cursors.count))
        return escape_if(a, arguments.all);
    if (callee.kind == CXCursor_OverloadedDeclRef) return overloads_taint(a, callee, &arguments);
    // What is left is a conversion or a functor of a template's type, which is given values.
    return is_function_cursor(callee) || (arguments.all & HOLDS) ? callee_taint(a, callee, &arguments)
                                                                 : INSIDE;
}

// An implicit conversion, or what is left of an expression with an error.
static Taint unexposed_taint(Activation *a, CXCursor cursor, Cursors operands) {
    if (!operands.count) return 0;
    CXCursor first = operands.items[0], named = clang_getCursorReferenced(first);
    if (first.kind == CXCursor_DeclRefExpr &&
        (named.kind == CXCursor_OverloadedDeclRef || is_function_cursor(named)))
        return call_taint(a, cursor, operands);
    Taint taint = taint_of_children(a, cursor);
    if (operands.count > 1) return taint | escape_if(a, taint & HOLDS);
    bool decays = is_array(plain_type(first)) && plain_type(cursor).kind == CXType_Pointer &&
                  named.kind != CXCursor_ParmDecl;
    return decays ? address_taint(a, taint) : taint;
}

// Whether the template of the `asm` statement has operand `index` only as an address, as in `[%1]`.
static bool is_address_operand(Activation *a, CXCursor statement, uint32_t index) {
    g_autofree char *pattern = g_strdup_printf("(^|[^\\[\\s])\\s*%%%u(?!\\d)|%%\\[", index);
    Reader reader = spelling_reader(a->search->unit, statement);
    if (!reader_skip_past(&reader, "(") || reader_peek(&reader).kind != WORD_LITERAL) return false;
    Token token = reader_next(&reader);
    for (; token.kind == WORD_LITERAL; token = reader_next(&reader)) {
        g_autofree char *text = g_strndup(token.text, token.end - token.begin);
        if (g_regex_match_simple(pattern, text, G_REGEX_RAW, 0)) return false;
    }
    return token_is_any(token, ": ::");
}

static Taint assembly_taint(Activation *a, CXCursor statement, Cursors operands) {
    for (uint32_t i = 0; i < operands.count; i++)
        escape_if(a, (taint_of(a, operands.items[i]) & HOLDS) && !is_address_operand(a, statement, i));
    return 0;
}

static Taint statement_taint(Activation *a, CXCursor cursor) {
    if (cursor.kind == CXCursor_GCCAsmStmt) return assembly_taint(a, cursor, operands_of(a, cursor));
    Taint taint = taint_of_children(a, cursor);
    if (cursor.kind == CXCursor_ReturnStmt) a->result |= taint;
    if (cursor.kind == CXCursor_VarDecl) {
        note_mention(a, cursor);
        taint_variable(a, cursor, taint);
    }
    escape_if(a, taint && (cursor.kind == CXCursor_CXXForRangeStmt || cursor.kind == CXCursor_UnexposedDecl));
    return taint;
}

static Taint expression_taint(Activation *a, CXCursor cursor) {
    Cursors operands = operands_of(a, cursor);
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr:
        note_mention(a, cursor);
        return variable_taint(a, clang_getCursorReferenced(cursor));
    case CXCursor_CXXThisExpr: return address_taint(a, a->object);
    case CXCursor_MemberRefExpr: return member_taint(a, cursor);
    case CXCursor_CallExpr: return call_taint(a, cursor, operands);
    case CXCursor_UnexposedExpr: return unexposed_taint(a, cursor, operands);
    case CXCursor_UnaryOperator: return operands.count ? unary_taint(a, cursor, operands.items[0]) : 0;
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return operands.count == 2 ? binary_taint(a, cursor, operands.items[0], operands.items[1])
                                   : escape_if(a, true);
    case CXCursor_InitListExpr: return taint_of_children(a, cursor) ? HOLDS : 0;
    case CXCursor_UnaryExpr:
    case CXCursor_ParenExpr:
    case CXCursor_StmtExpr:
    case CXCursor_ConditionalOperator:
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr: return taint_of_children(a, cursor);
    default: return escape_if(a, taint_of_children(a, cursor));
    }
}

static Taint taint_of(Activation *a, CXCursor cursor) {
    Search *search = a->search;
    if (search->escapes || ++search->visits > MAX_VISITS || search->depth > MAX_DEPTH)
        return escape_if(a, true);
    bool is_expression = clang_isExpression(cursor.kind);
    search->depth++;
    Taint taint = is_expression ? expression_taint(a, cursor) : statement_taint(a, cursor);
    search->depth--;
    return (taint & HOLDS) && is_expression && !can_hold_address(plain_type(cursor)) ? taint & INSIDE : taint;
}

// Whether the text, or a macro that it uses, has the name.
static bool macro_mentions(Unit *unit, Token use, const char *name, int depth) {
    for (const Macro *macro = depth ? find_macro(unit, use) : NULL; macro; macro = macro->other) {
        Reader body = macro->body, parameters = macro->parameters;
        if (reader_accept(&parameters, "(") && reader_skip_past(&parameters, name)) continue;
        for (Token token = reader_next(&body); token.kind != WORD_END; token = reader_next(&body))
            if (token_is(token, name) || macro_mentions(unit, token, name, depth - 1)) return true;
    }
    return false;
}

// `before` holds the three tokens before a pointer's name, the nearest first.
static bool reads_as_access(const Token *before, Token after) {
    bool takes_address = token_is(before[0], "&");
    const Token *call = before + takes_address;
    if (token_is(call[0], "(") && builtin_only_accesses(token_name(call[1]).text, 0))
        return takes_address == token_is(after, "[");
    return !takes_address && token_is_any(after, "[ == !=");
}

// Where the tree lacks a mention of the variable, the text must show an access through it.
static bool text_only_accesses(const Activation *a, Range range, CXCursor variable, bool is_damaged) {
    const char *name = keep_string(a->search->arena, clang_getCursorSpelling(variable));
    CXType pointee = clang_getPointeeType(plain_type(variable));
    bool is_flat =
        plain_type(variable).kind == CXType_Pointer && !is_array(pointee) && pointee.kind != CXType_Record;
    Reader reader = {.text = range.source->text, .at = range.begin, .end = range.end};
    Token before[3] = {{.text = ""}, {.text = ""}, {.text = ""}};
    for (Token token = reader_next(&reader); token.kind != WORD_END; token = reader_next(&reader)) {
        bool is_unseen = token.kind == WORD_NAME && !token_is_any(before[0], ". -> ::") &&
                         !g_hash_table_contains(a->mentions, GUINT_TO_POINTER(token.begin));
        if (is_unseen && token_is(token, name) && !(is_flat && reads_as_access(before, reader_peek(&reader))))
            return false;
        if (is_unseen && is_damaged && macro_mentions(a->search->unit, token, name, MAX_MACRO_DEPTH))
            return false;
        before[2] = before[1];
        before[1] = before[0];
        before[0] = token;
    }
    return true;
}

static bool is_damaged(Unit *unit, Range range) {
    Reader reader = source_reader(unit, range.source, range.begin, range.end);
    for (uint32_t i = 0; i < reader.skipped_count; i++)
        if (reader.skipped[i].begin >= range.begin && reader.skipped[i].begin < range.end) return true;
    return first_error(range.source, range.begin, range.end) != NULL;
}

// A method names its fields without `this`, and a macro's text is not at its use, so neither can be checked.
static void check_text(Activation *a, CXCursor body) {
    Range range = cursor_outer_range(a->search->unit, body);
    bool has_damage = !range.source || is_damaged(a->search->unit, range);
    escape_if(a, has_damage && (a->object || !range.source || range.source->text[range.begin] != '{'));
    for (guint i = 0; i < a->tainted->len && !a->search->escapes; i++)
        escape_if(a, !text_only_accesses(a, range, g_array_index(a->tainted, CXCursor, i), has_damage));
}

// Without its body, a function may keep whatever address it is given.
static void bind_parameters(Activation *a, const Arguments *arguments) {
    Cursors parameters = children_that(a, a->function, is_parameter);
    for (uint32_t i = 0; i < arguments->cursors.count; i++)
        if (i < parameters.count)
            taint_variable(a, parameters.items[i], arguments->taints[i]);
        else
            escape_if(a, arguments->taints[i] & HOLDS);
}

static Taint follow_call(Search *search, CXCursor function, const Arguments *arguments) {
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) mentions = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) tainted = g_array_new(false, false, sizeof(CXCursor));
    CXCursor defined = with_body(function);
    Activation a = {
        search, is_present(defined) ? defined : function, arguments->object, 0, variables, tainted, mentions,
        false};
    bind_parameters(&a, arguments);
    if (!tainted->len && !a.object) return 0;
    if (!is_present(defined)) return escape_if(&a, true);
    bool constructs = function.kind == CXCursor_Constructor;
    if (constructs) a.object = HOLDS;
    do {
        a.has_grown = false;
        taint_of_children(&a, defined);
    } while (a.has_grown && !search->escapes);
    check_text(&a, find_child(defined, CXCursor_CompoundStmt));
    bool returns_reference = is_reference(clang_getCanonicalType(clang_getCursorResultType(defined)));
    return constructs ? HOLDS : a.result & (returns_reference ? HOLDS | INSIDE : HOLDS);
}

static bool parameter_is_transient(Unit *unit, CXCursor kernel, uint32_t index) {
    Search search = {.unit = unit, .arena = arena_new()};
    Arguments arguments = {.cursors.count = index + 1, .taints = ARENA_ARRAY(search.arena, Taint, index + 1)};
    arguments.taints[index] = HOLDS;
    follow_call(&search, kernel, &arguments);
    arena_free(search.arena);
    return !search.escapes;
}

void mark_transient_arguments(Unit *unit, Function *kernel, IrArgument *arguments, uint32_t count) {
    if (!kernel || !is_present(kernel->cursor)) return;
    uint32_t known = kernel->type->parameter_count;
    if (!kernel->transient) {
        bool is_in_sight = is_present(with_body(kernel->cursor));
        kernel->transient = ARENA_ARRAY(unit->scratch, bool, known + 1);
        for (uint32_t i = 0; is_in_sight && i < known; i++)
            kernel->transient[i] = parameter_is_transient(unit, kernel->cursor, i);
    }
    for (uint32_t i = 0; i < MIN(count, known); i++) arguments[i].is_transient = kernel->transient[i];
}
