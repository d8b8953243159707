// Functions and globals: their keys, names and attributes. To mention one is to ask for its definition.
#include "frontend/lower/tree/symbols.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/stand_ins.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

IrSymbol *symbol_at(const Unit *unit, IrId id) { return &g_array_index(unit->symbols, IrSymbol, id); }

static IrId intern_symbol(Unit *unit, IrSymbol symbol) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(unit->symbol_by_key, symbol.key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    bool is_plain = strcmp(symbol.key, symbol.name) == 0;
    symbol.key = arena_strdup(unit->arena, symbol.key);
    symbol.name = is_plain ? symbol.key : arena_strdup(unit->arena, symbol.name);
    IrId id = unit->symbols->len;
    g_array_append_val(unit->symbols, symbol);
    g_hash_table_insert(unit->symbol_by_key, (void *)symbol.key, GUINT_TO_POINTER(id));
    return id;
}

// A USR names only the base name of an internal entity's file. It also names the file of an external
// function that takes an invalid struct, though its declaration and its definition are in different ones.
static const char *key_from_usr(Unit *unit, CXCursor cursor, const char *usr, bool is_internal) {
    if (!is_internal) return strchr(usr, '@') ? strchr(usr, '@') : usr;
    Range where = cursor_token_range(unit, cursor);
    return arena_printf(unit->scratch, "%s@%s", usr, where.source ? where.source->path : "");
}

static bool is_global_scope(const char *name) { return !strstr(name, "::"); }

static const char *function_key(Unit *unit, const Function *function, CXCursor first) {
    // The toolkit's C++ overloads mean the same as the C functions that they wrap.
    if (function->is_system && is_global_scope(function->name)) return function->name;
    if (!unit->is_cxx) {
        const char *name = function->name;
        return function->is_internal ? key_from_usr(unit, first, name, true) : name;
    }
    const char *usr = keep_string(unit->scratch, clang_getCursorUSR(first));
    bool has_c_linkage = first.kind == CXCursor_FunctionDecl && usr[0] && !strchr(usr, '#');
    if (!function->is_internal && (has_c_linkage || strcmp(function->name, "main") == 0))
        return function->short_name;
    if (function->owner && function->owner->kind == RECORD_CLOSURE)
        return arena_printf(unit->scratch, "%s::%s", record_key(unit, function->owner), usr);
    usr = with_lambdas_told_apart(unit, usr, first);
    if (function->owner) usr = with_lambdas_told_apart(unit, usr, function->owner->cursor);
    return key_from_usr(unit, first, usr[0] ? usr : function->name, function->is_internal);
}

static bool has_noreturn_attribute(CXCursor cursor) {
    g_autofree char *text = print_declaration(cursor, false);
    return strstr(text, "_Noreturn") || strstr(text, "noreturn]]") || strstr(text, "noreturn__]]");
}

static void read_attributes(Unit *unit, Function *function) {
    Cursors children = cursor_children(unit->scratch, function->cursor);
    bool is_host = false, is_device = false, has_other = false;
    for (uint32_t i = 0; i < children.count; i++) {
        enum CXCursorKind kind = children.items[i].kind;
        function->is_kernel |= kind == CXCursor_CUDAGlobalAttr;
        is_host |= kind == CXCursor_CUDAHostAttr;
        is_device |= kind == CXCursor_CUDADeviceAttr;
        has_other |= kind == CXCursor_UnexposedAttr;
    }
    function->is_device_only = function->is_kernel || (is_device && !is_host);
    if (has_other && !function->is_noreturn)
        function->is_noreturn = has_noreturn_attribute(function->cursor) ||
                                has_noreturn_attribute(clang_getCanonicalCursor(function->cursor));
}

static bool is_internal(CXCursor cursor) {
    enum CXLinkageKind linkage = clang_getCursorLinkage(cursor);
    return linkage == CXLinkage_Internal || linkage == CXLinkage_NoLinkage;
}

static void describe_member(Unit *unit, Function *function, CXCursor first) {
    CXCursor parent = clang_getCursorSemanticParent(first);
    if (!is_record_cursor(parent)) return;
    function->owner = record_of(unit, parent);
    function->has_this = !clang_CXXMethod_isStatic(first);
    function->is_virtual = clang_CXXMethod_isVirtual(first);
    function->is_const = clang_CXXMethod_isConst(first);
    function->special = special_kind(first);
}

static Function *new_function(Unit *unit) {
    Function *function = ARENA_NEW(unit->scratch, Function);
    function->cursor = clang_getNullCursor();
    function->type = unit->unknown_type;
    function->special = SPECIAL_NONE;
    function->symbol = IR_NONE;
    return function;
}

// Overloads that differ only in types that did not parse would share a key.
static void keep_key_apart(Unit *unit, Function *function) {
    while (!g_hash_table_add(unit->defined_keys, (void *)function->key)) {
        function->key = arena_printf(unit->scratch, "%s %u", function->key,
                                     cursor_token_range(unit, function->cursor).begin);
        function->is_internal = true;
    }
}

Function *function_of(Unit *unit, CXCursor cursor) {
    CXCursor first = clang_getCanonicalCursor(cursor);
    Function *function = g_hash_table_lookup(unit->function_by_decl, cursor_identity(first));
    if (function) return function;
    function = new_function(unit);
    g_hash_table_insert(unit->function_by_decl, (void *)cursor_identity(first), function);
    CXCursor definition = clang_getCursorDefinition(cursor);
    function->cursor = is_present(definition) ? definition : cursor;
    function->type = cursor_type(unit, function->cursor);
    function->short_name = keep_string(unit->scratch, clang_getCursorSpelling(cursor));
    function->name = unit->is_cxx ? qualified_name(unit, first) : function->short_name;
    function->is_system = is_in_system_header(function->cursor) ||
                          g_str_has_prefix(function->name, "__builtin_") ||
                          (!is_present(definition) && is_in_system_header(first));
    function->is_internal = !function->is_system && is_internal(first);
    function->is_noreturn = function->type->is_noreturn;
    // In C, a call declares its callee on the spot.
    function->is_undeclared = !unit->is_cxx && !function->is_system && !is_present(definition) &&
                              function->type->clang.kind == CXType_FunctionNoProto &&
                              !clang_isInvalidDeclaration(cursor);
    function->is_stand_in = !is_present(definition) && is_stand_in(unit, first);
    if (unit->is_cxx) describe_member(unit, function, first);
    bool may_matter = !function->is_system || function->type->inner->kind == TYPE_VOID;
    bool may_have_attributes =
        cursor.kind == CXCursor_FunctionTemplate || clang_Cursor_hasAttrs(function->cursor);
    if (may_matter && may_have_attributes) read_attributes(unit, function);
    function->key = function_key(unit, function, first);
    if (is_present(definition) && !function->is_system) keep_key_apart(unit, function);
    return function;
}

Function *named_function(Unit *unit, const char *name, bool is_system) {
    Function *function = g_hash_table_lookup(unit->function_by_key, name);
    if (function) return function;
    function = new_function(unit);
    function->key = function->name = function->short_name = arena_strdup(unit->scratch, name);
    function->is_system = is_system;
    function->is_undeclared = !is_system;
    g_hash_table_insert(unit->function_by_key, (void *)function->key, function);
    return function;
}

// A copy of the function that is lowered apart, under another key.
static Function *variant_of(Unit *unit, const Function *function, const char *key) {
    Function *variant = g_hash_table_lookup(unit->function_by_key, key);
    if (variant) return variant;
    variant = arena_copy(unit->scratch, function, sizeof *function);
    variant->key = key;
    variant->symbol = IR_NONE;
    g_hash_table_insert(unit->function_by_key, (void *)key, variant);
    return variant;
}

// Where the template's own file defines and instantiates it, the key must be the one that it has there. That
// can be told for a member with no parameters.
static const char *instance_key(Unit *unit, Record *record, const Function *pattern) {
    const char *class_usr = strchr(keep_string(unit->scratch, clang_getCursorUSR(record->cursor)), '@');
    bool is_plain =
        pattern->special == SPECIAL_DESTROY ||
        (pattern->special == SPECIAL_CREATE && clang_Cursor_getNumArguments(pattern->cursor) == 0);
    if (!is_plain || !class_usr || clang_isCursorDefinition(pattern->cursor))
        return arena_printf(unit->scratch, "%s::%s", record_key(unit, record), pattern->key);
    return arena_printf(unit->scratch, "%s@F@%.*s#", class_usr, (int)strcspn(pattern->short_name, "<"),
                        pattern->short_name);
}

Function *method_of(Unit *unit, Record *record, CXCursor method) {
    if (!record->pattern) return function_of(unit, method);
    for (guint i = 0; record->instances && i < record->instances->len; i++) {
        CXCursor instance = g_array_index(record->instances, CXCursor, i);
        if (entity_identity(clang_getSpecializedCursorTemplate(instance)) == entity_identity(method))
            return function_of(unit, instance);
    }
    // Only code that the parser skipped would have instantiated it, so the template's text has to do.
    const Function *pattern = function_of(unit, method);
    Function *variant = variant_of(unit, pattern, instance_key(unit, record, pattern));
    variant->owner = record;
    return variant;
}

Function *without_closure(Unit *unit, const Function *call_operator) {
    Function *variant =
        variant_of(unit, call_operator, arena_printf(unit->scratch, "%s static", call_operator->key));
    variant->has_this = false;
    return variant;
}

Function *throwing_twin(Unit *unit, const Function *function) {
    Function *twin = variant_of(unit, function, arena_printf(unit->scratch, "%s throws", function->key));
    twin->only_throws = true;
    twin->is_noreturn = false;
    return twin;
}

static const char *overridden_key(Unit *unit, const Function *function) {
    if (function->special == SPECIAL_DESTROY) return overridden_destructor(unit, function->owner);
    CXCursor top = clang_getNullCursor();
    for (CXCursor method = clang_getCanonicalCursor(function->cursor);; method = top) {
        CXCursor *overridden = NULL;
        unsigned count = 0;
        clang_getOverriddenCursors(method, &overridden, &count);
        if (count) top = overridden[0];
        if (overridden) clang_disposeOverriddenCursors(overridden);
        if (count == 0) return is_present(top) ? function_of(unit, top)->key : NULL;
    }
}

static void add_annotations_of(Unit *unit, CXCursor cursor, IrId symbol, IrId parameter) {
    if (!clang_Cursor_hasAttrs(cursor)) return;
    Cursors children = cursor_children(unit->scratch, cursor);
    guint first = unit->annotations->len;
    for (uint32_t i = 0; i < children.count; i++) {
        if (children.items[i].kind != CXCursor_AnnotateAttr) continue;
        IrAnnotation annotation = {symbol, parameter,
                                   keep_string(unit->arena, clang_getCursorSpelling(children.items[i]))};
        bool is_repeated = false; // by the definition, after its declaration
        for (guint j = first; j < unit->annotations->len; j++)
            is_repeated |=
                strcmp(g_array_index(unit->annotations, IrAnnotation, j).text, annotation.text) == 0;
        if (!is_repeated) g_array_append_val(unit->annotations, annotation);
    }
}

static void add_annotations(Unit *unit, const Function *function) {
    add_annotations_of(unit, function->cursor, function->symbol, IR_NONE);
    int count = clang_Cursor_getNumArguments(function->cursor);
    for (int i = 0; i < count; i++)
        add_annotations_of(unit, clang_Cursor_getArgument(function->cursor, (unsigned)i), function->symbol,
                           (IrId)i + function->has_this);
}

IrId function_symbol(Unit *unit, Function *function) {
    if (function->symbol != IR_NONE) return function->symbol;
    const char *overrides = function->is_virtual ? overridden_key(unit, function) : NULL;
    if (overrides && function->only_throws) overrides = arena_printf(unit->scratch, "%s throws", overrides);
    function->symbol = intern_symbol(unit, (IrSymbol){.key = function->key,
                                                      .name = function->name,
                                                      .overrides = arena_strdup(unit->arena, overrides),
                                                      .record = IR_NONE,
                                                      .is_function = true,
                                                      .only_throws = function->only_throws,
                                                      .is_internal = function->is_internal,
                                                      .is_system = function->is_system});
    if (function->is_system || function->is_undeclared || function->is_device_only) return function->symbol;
    if (is_present(function->cursor) && !function->only_throws) add_annotations(unit, function);
    g_ptr_array_add(unit->pending_functions, function);
    return function->symbol;
}

bool defines_global(CXCursor variable) {
    if (clang_isCursorDefinition(variable)) return true;
    // What is left is a tentative definition in C, unless it is extern or a static member's declaration.
    return clang_Cursor_getStorageClass(variable) != CX_SC_Extern &&
           clang_getCursorLexicalParent(variable).kind == CXCursor_TranslationUnit;
}

static const char *global_key(Unit *unit, CXCursor first, const IrSymbol *symbol) {
    if (!symbol->is_internal && is_global_scope(symbol->name)) return symbol->name;
    const char *usr = keep_string(unit->scratch, clang_getCursorUSR(first));
    return key_from_usr(unit, first, usr[0] ? usr : symbol->name, symbol->is_internal);
}

IrId global_symbol(Unit *unit, CXCursor variable) {
    CXCursor first = clang_getCanonicalCursor(variable);
    void *known = NULL;
    if (g_hash_table_lookup_extended(unit->global_by_decl, cursor_identity(first), NULL, &known))
        return GPOINTER_TO_UINT(known);
    IrSymbol symbol = {
        .name = qualified_name(unit, first),
        .record = type_record_id(unit, cursor_type(unit, variable)),
        .is_internal = is_internal(first) || (is_function_cursor(clang_getCursorSemanticParent(first)) &&
                                              clang_Cursor_getStorageClass(first) == CX_SC_Static),
        .is_system = is_in_system_header(first),
        .is_guessed = is_stand_in(unit, first) && clang_isConstQualifiedType(clang_getCursorType(first))};
    symbol.key = global_key(unit, first, &symbol);
    IrId id = intern_symbol(unit, symbol);
    g_hash_table_insert(unit->global_by_decl, (void *)cursor_identity(first), GUINT_TO_POINTER(id));
    CXCursor definition = clang_getCursorDefinition(variable);
    if (!is_present(definition)) definition = variable;
    if (!symbol.is_system && defines_global(definition))
        g_array_append_val(unit->pending_globals, definition);
    return id;
}

IrId hidden_global(Unit *unit, const char *key, const char *name, bool is_defined) {
    return intern_symbol(
        unit,
        (IrSymbol){
            .key = key, .name = name, .record = IR_NONE, .is_internal = true, .is_defined = is_defined});
}

static bool are_overloads(Unit *unit, CXCursor earlier, CXCursor later) {
    if (!is_function_cursor(later)) return false;
    return earlier.kind != later.kind || strcmp(keep_string(unit->scratch, clang_getCursorUSR(earlier)),
                                                keep_string(unit->scratch, clang_getCursorUSR(later))) != 0;
}

CXCursor find_declaration(Unit *unit, const char *name) {
    if (!unit->declaration_names) {
        unit->declaration_names = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < unit->declarations->len; i++) {
            CXCursor *declaration = &g_array_index(unit->declarations, CXCursor, i);
            const char *spelling = keep_string(unit->scratch, clang_getCursorSpelling(*declaration));
            const CXCursor *earlier = g_hash_table_lookup(unit->declaration_names, spelling);
            if (unit->is_cxx && earlier && are_overloads(unit, *earlier, *declaration))
                declaration->kind = CXCursor_UnexposedDecl;
            g_hash_table_insert(unit->declaration_names, (void *)spelling, declaration);
        }
    }
    const CXCursor *found = g_hash_table_lookup(unit->declaration_names, name);
    return found ? *found : clang_getNullCursor();
}
