// Lowers a translation unit. It starts from what the source file defines and what other units can call, and
// goes on to whatever that code mentions, so the unused helpers of a header cost nothing.
#include "frontend/lower/lower.h"

#include "frontend/gpu_names.h"
#include "frontend/lower/emit/builder.h"
#include "frontend/lower/emit/scopes.h"
#include "frontend/lower/emit/tidy.h"
#include "frontend/lower/functions.h"
#include "frontend/lower/recovery/dropped.h"
#include "frontend/lower/recovery/scan.h"
#include "frontend/lower/syntax/declarations.h"
#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/specials.h"
#include "frontend/lower/tree/symbols.h"
#include "frontend/lower/tree/top_level.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

typedef struct {
    Unit *unit;
    GArray *roots;            // of CXCursor: functions and globals
    GArray *templates;        // of CXCursor: the source file's own
    GHashTable *instantiated; // the identities of templates that have an instance
    GArray *bodies;           // of CXCursor: the functions that the parser kept
} Survey;

// The outermost template that the declaration is part of, or the null cursor.
static CXCursor enclosing_template(CXCursor cursor) {
    CXCursor found = clang_getNullCursor();
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            found = cursor;
    return found;
}

static void note_instance(Survey *survey, CXCursor instance, CXCursor pattern) {
    // A generic lambda needs its captures, which are known once the function around it has been lowered.
    const Record *owner = function_of(survey->unit, instance)->owner;
    if (owner && owner->kind == RECORD_CLOSURE) return;
    note_instance_method(survey->unit, instance);
    for (; is_present(pattern); pattern = clang_getSpecializedCursorTemplate(pattern))
        g_hash_table_add(survey->instantiated, (void *)entity_identity(enclosing_template(pattern)));
    // A header's `constexpr` helpers are many, and a shared opening does not list them.
    if (is_in_source_file(survey->unit, instance) || !is_constexpr_function(instance))
        g_array_append_val(survey->roots, instance);
}

static void survey_function(Survey *survey, CXCursor cursor) {
    Unit *unit = survey->unit;
    if (!clang_isCursorDefinition(cursor) && !clang_isInvalidDeclaration(cursor)) return;
    g_array_append_val(survey->bodies, cursor);
    if (unit->is_cxx && is_present(enclosing_template(cursor))) {
        if (is_in_source_file(unit, cursor)) g_array_append_val(survey->templates, cursor);
    } else if (unit->is_cxx && is_present(clang_getSpecializedCursorTemplate(cursor))) {
        note_instance(survey, cursor, clang_getSpecializedCursorTemplate(cursor));
    } else if (!clang_CXXMethod_isDefaulted(clang_getCanonicalCursor(cursor))) {
        bool is_exported =
            clang_getCursorLinkage(cursor) == CXLinkage_External && !clang_Cursor_isFunctionInlined(cursor);
        if (is_exported || is_in_source_file(unit, cursor)) g_array_append_val(survey->roots, cursor);
    }
}

static void survey_variable(Survey *survey, CXCursor cursor) {
    bool is_exported = clang_getCursorLinkage(cursor) == CXLinkage_External;
    if (!defines_global(cursor) || is_present(enclosing_template(cursor))) return;
    if (is_exported || is_in_source_file(survey->unit, cursor)) g_array_append_val(survey->roots, cursor);
}

static bool is_lifetime_call(const ScannedToken *at, void *data) {
    (void)data;
    return at->token.kind == WORD_NAME && token_is(reader_peek(&at->rest), "(") &&
           gpu_api_of_lifetime_call(token_name(at->token).text);
}

// A header's class that acquires or releases is a library's interface, whether or not these files use it.
static void survey_class(Survey *survey, CXCursor cursor) {
    Unit *unit = survey->unit;
    if (!clang_isCursorDefinition(cursor) || is_present(enclosing_template(cursor)) ||
        is_in_source_file(unit, cursor))
        return;
    Cursors members = cursor_children(unit->scratch, cursor);
    bool has_buffers = false;
    for (uint32_t i = 0; i < members.count && !has_buffers; i++) {
        bool is_special =
            members.items[i].kind == CXCursor_Constructor || members.items[i].kind == CXCursor_Destructor;
        CXCursor definition =
            is_special ? clang_getCursorDefinition(members.items[i]) : clang_getNullCursor();
        has_buffers =
            is_present(definition) && scan_text(unit, cursor_range(unit, definition), is_lifetime_call, NULL);
    }
    for (uint32_t i = 0; i < members.count && has_buffers; i++) {
        CXCursor member = members.items[i];
        if (is_function_cursor(member) && member.kind != CXCursor_FunctionTemplate &&
            !clang_CXXMethod_isDefaulted(member) && is_present(clang_getCursorDefinition(member)))
            g_array_append_val(survey->roots, member);
    }
}

static enum CXChildVisitResult survey_declaration(CXCursor cursor, CXCursor parent, CXClientData data) {
    Survey *survey = data;
    Unit *unit = survey->unit;
    if (!clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_FieldDecl || is_in_system_header(cursor))
        return CXChildVisit_Continue;
    unit->has_invalid_declarations |= clang_isInvalidDeclaration(cursor);
    if (!is_record_cursor(parent) && !is_record_cursor(clang_getCursorSemanticParent(cursor)))
        g_array_append_val(unit->declarations, cursor);
    if (is_function_cursor(cursor)) survey_function(survey, cursor);
    if (unit->is_cxx && is_record_cursor(cursor)) survey_class(survey, cursor);
    if (cursor.kind == CXCursor_VarDecl) survey_variable(survey, cursor);
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                    cursor.kind == CXCursor_UnexposedDecl || cursor.kind == CXCursor_FriendDecl ||
                    (unit->is_cxx && is_record_cursor(cursor));
    return is_scope || cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

// It looks after its own members, as they are private or it has virtual methods, and all its methods are in
// sight.
static bool is_closed(Unit *unit, Record *record) {
    load_members(unit, record);
    Cursors members = cursor_children(unit->scratch, record->cursor);
    bool is_open = false, is_polymorphic = false;
    for (const CXCursor *member = members.items; member < members.items + members.count; member++) {
        is_open |=
            member->kind == CXCursor_FriendDecl ||
            (member->kind == CXCursor_FieldDecl && clang_getCXXAccessSpecifier(*member) != CX_CXXPrivate);
        if (!is_function_cursor(*member)) continue;
        is_polymorphic |= clang_CXXMethod_isVirtual(*member);
        if (!clang_CXXMethod_isDefaulted(*member) && !clang_CXXMethod_isDeleted(*member) &&
            !clang_CXXMethod_isPureVirtual(*member) && !is_present(clang_getCursorDefinition(*member)))
            return false;
    }
    return record->field_count > 0 && (!is_open || is_polymorphic);
}

// What such a class acquires and no method releases is left behind by its destructor, be that implicit and
// unused.
static void request_destructor(Unit *unit, Record *record) {
    if (!record || record->has_requested_destructor || record->kind == RECORD_CLOSURE) return;
    record->has_requested_destructor = true;
    if (is_closed(unit, record)) function_symbol(unit, special_member(unit, record, SPECIAL_DESTROY));
    for (uint32_t i = 0; i < record->base_count; i++)
        if (record->bases[i]->kind == RECORD_PLAIN && !is_in_system_header(record->bases[i]->cursor))
            request_destructor(unit, record->bases[i]);
}

static void request(Unit *unit, CXCursor cursor) {
    if (cursor.kind == CXCursor_VarDecl) {
        global_symbol(unit, cursor);
        return;
    }
    Function *function = function_of(unit, cursor);
    if (function->is_device_only) return;
    function_symbol(unit, function);
    if (function->has_this) request_destructor(unit, function->owner);
}

// A template that nothing instantiates is lowered as it stands.
static void request_roots(const Survey *survey) {
    for (guint i = 0; i < survey->roots->len; i++)
        request(survey->unit, g_array_index(survey->roots, CXCursor, i));
    for (guint i = 0; i < survey->templates->len; i++) {
        CXCursor pattern = g_array_index(survey->templates, CXCursor, i);
        if (!g_hash_table_contains(survey->instantiated, entity_identity(enclosing_template(pattern))))
            request(survey->unit, pattern);
    }
}

static void lower_pending(Unit *unit) {
    Body initializer;
    open_function(&initializer, unit, NULL);
    new_temporary(&initializer, unit->integer_type, NULL);
    for (guint functions = 0, globals = 0;
         functions < unit->pending_functions->len || globals < unit->pending_globals->len;) {
        if (functions < unit->pending_functions->len)
            lower_function(unit, unit->pending_functions->pdata[functions++]);
        else
            initialize_global(&initializer, g_array_index(unit->pending_globals, CXCursor, globals++));
    }
    end_with(&initializer, IR_RETURN, NO_SPAN);
    if (is_over_budget(&initializer))
        add_gap(unit, GAP_BUDGET, NO_SPAN, NULL, "the initial values of its globals are too many to follow");
    else if (initializer.instructions->len > 0)
        add_function(&initializer, (IrFunction){.symbol = IR_NONE, .role = IR_INITIALIZER});
    close_body(&initializer);
}

static bool is_cxx(CXTranslationUnit tu) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(clang_getTranslationUnitCursor(tu));
    bool is_c = clang_PrintingPolicy_getProperty(policy, CXPrintingPolicy_UseVoidForZeroParams);
    clang_PrintingPolicy_dispose(policy);
    return !is_c;
}

#define NEW_ARRAY(Item) g_array_new(false, false, sizeof(Item))

static GHashTable *new_identity_table(void) { return g_hash_table_new(NULL, NULL); }

static GHashTable *new_string_table(void) { return g_hash_table_new(g_str_hash, g_str_equal); }

static void open_unit(Unit *unit, CXTranslationUnit tu, const char *path) {
    *unit = (Unit){.tu = tu,
                   .arena = arena_new(),
                   .scratch = arena_new(),
                   .is_cxx = is_cxx(tu),
                   .files = NEW_ARRAY(const char *),
                   .symbols = NEW_ARRAY(IrSymbol),
                   .annotations = NEW_ARRAY(IrAnnotation),
                   .records = NEW_ARRAY(IrRecord),
                   .fields = NEW_ARRAY(IrField),
                   .functions = NEW_ARRAY(IrFunction),
                   .gaps = NEW_ARRAY(Gap),
                   .sources = g_ptr_array_new_with_free_func(free_source),
                   .source_by_file = new_identity_table(),
                   .types = new_identity_table(),
                   .record_by_decl = new_identity_table(),
                   .field_by_decl = new_identity_table(),
                   .function_by_decl = new_identity_table(),
                   .global_by_decl = new_identity_table(),
                   .symbol_by_key = new_string_table(),
                   .record_by_key = new_string_table(),
                   .field_by_key = new_string_table(),
                   .function_by_key = new_string_table(),
                   .defined_keys = new_string_table(),
                   .declarations = NEW_ARRAY(CXCursor),
                   .instances = g_ptr_array_new(),
                   .pending_functions = g_ptr_array_new(),
                   .pending_globals = NEW_ARRAY(CXCursor)};
    unit->unknown_type = new_type(unit, TYPE_UNKNOWN);
    unit->integer_type = new_type(unit, TYPE_INTEGER);
    unit->bool_type = new_type(unit, TYPE_BOOL);
    source_of(unit, clang_getFile(tu, path));
}

// Moves the table into the result's arena.
static void *keep_table(Unit *unit, GArray *table, uint32_t *count) {
    *count = table->len;
    void *items = arena_copy(unit->arena, table->data, (size_t)table->len * g_array_get_element_size(table));
    g_array_unref(table);
    return items;
}

static void free_working_memory(Unit *unit) {
    GHashTable *tables[] = {
        unit->source_by_file,   unit->types,           unit->record_by_decl, unit->field_by_decl,
        unit->function_by_decl, unit->global_by_decl,  unit->symbol_by_key,  unit->record_by_key,
        unit->field_by_key,     unit->function_by_key, unit->defined_keys,   unit->macros,
        unit->declaration_names};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (tables[i]) g_hash_table_unref(tables[i]);
    for (guint i = 0; i < unit->instances->len; i++)
        g_array_unref(((Record *)unit->instances->pdata[i])->instances);
    g_ptr_array_unref(unit->instances);
    g_ptr_array_unref(unit->sources);
    g_ptr_array_unref(unit->pending_functions);
    g_array_unref(unit->pending_globals);
    g_array_unref(unit->declarations);
    arena_free(unit->scratch);
}

static IrUnit *close_unit(Unit *unit) {
    IrUnit *result = ARENA_NEW(unit->arena, IrUnit);
    result->arena = unit->arena;
    result->files = (const char **)keep_table(unit, unit->files, &result->file_count);
    result->symbols = keep_table(unit, unit->symbols, &result->symbol_count);
    result->annotations = keep_table(unit, unit->annotations, &result->annotation_count);
    result->records = keep_table(unit, unit->records, &result->record_count);
    result->fields = keep_table(unit, unit->fields, &result->field_count);
    result->functions = keep_table(unit, unit->functions, &result->function_count);
    result->gaps = keep_table(unit, unit->gaps, &result->gap_count);
    free_working_memory(unit);
    return result;
}

IrUnit *lower_translation_unit(CXTranslationUnit tu, const char *path, bool has_stand_ins) {
    Unit unit;
    open_unit(&unit, tu, path);
    unit.has_stand_ins = has_stand_ins;
    collect_errors(&unit);
    Survey survey = {&unit, NEW_ARRAY(CXCursor), NEW_ARRAY(CXCursor), new_identity_table(),
                     NEW_ARRAY(CXCursor)};
    visit_declarations(tu, survey_declaration, &survey);
    request_roots(&survey);
    lower_pending(&unit);
    report_dropped_functions(&unit, survey.bodies);
    g_array_unref(survey.roots);
    g_array_unref(survey.templates);
    g_array_unref(survey.bodies);
    g_hash_table_unref(survey.instantiated);
    return close_unit(&unit);
}
