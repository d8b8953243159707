// Structs, classes and their fields, with keys that agree between units.
//
// A record's key is where it is defined, since that alone is the same in C and C++, survives a field of
// unknown type, and keeps apart the `struct Model` of two programs.
#include "frontend/lower/tree/records.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/sources.h"
#include "frontend/lower/tree/stand_ins.h"
#include "frontend/lower/tree/types.h"

#include <string.h>

// clang attaches no typedef's name to an invalid struct, so take the word after its closing brace.
static const char *name_from_text(Unit *unit, CXCursor cursor) {
    Range range = cursor_range(unit, cursor);
    Reader reader = source_reader(unit, range.source, range.end, UINT32_MAX);
    Token token = reader_next(&reader);
    if (token.kind != WORD_NAME) return "struct";
    Name name = token_name(token);
    return arena_strdup(unit->scratch, name.text);
}

static void name_record(Unit *unit, Record *record) {
    record->name = keep_string(unit->scratch, clang_getCursorSpelling(record->cursor));
    bool is_system = is_in_system_header(record->cursor);
    if (is_system) record->kind = library_kind(unit, record);
    record->is_tuple =
        is_system && unit->is_cxx && record->kind == RECORD_PLAIN && g_str_equal(record->name, "tuple");
    if (strstr(record->name, "(lambda")) {
        record->name = "lambda";
        if (!is_system) record->kind = RECORD_CLOSURE;
    } else if (!record->name[0] || strchr(record->name, '(')) {
        record->name = is_system ? "struct" : name_from_text(unit, record->cursor);
    }
}

Record *record_of(Unit *unit, CXCursor cursor) {
    const void *identity = entity_identity(cursor);
    Record *record = g_hash_table_lookup(unit->record_by_decl, identity);
    if (record) return record;
    record = ARENA_NEW(unit->scratch, Record);
    g_hash_table_insert(unit->record_by_decl, (void *)identity, record);
    CXCursor definition = clang_getCursorDefinition(cursor);
    record->cursor = is_present(definition) ? definition : cursor;
    record->id = IR_NONE;
    record->is_union = cursor.kind == CXCursor_UnionDecl;
    record->type = new_type(unit, TYPE_RECORD);
    record->type->clang = clang_getCanonicalType(clang_getCursorType(record->cursor));
    record->type->record = record;
    name_record(unit, record);
    return record;
}

CXCursor record_home(const Record *record) {
    return is_bare_pair(record)
               ? clang_getCursorDefinition(clang_getSpecializedCursorTemplate(record->cursor))
               : record->cursor;
}

// Whether it is one of several made from the same text.
static bool is_instantiated(CXCursor cursor) {
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (is_present(clang_getSpecializedCursorTemplate(cursor))) return true;
    return false;
}

// Other units know such a struct only by its name: a header declares it, and one source file defines it.
static bool is_opaque_to_others(Unit *unit, const Record *record) {
    CXCursor first = clang_getCanonicalCursor(record->cursor);
    return is_in_source_file(unit, record->cursor) && !is_in_source_file(unit, first);
}

const char *with_lambdas_told_apart(Unit *unit, const char *usr, CXCursor cursor) {
    if (!strstr(usr, "@Sa")) return usr;
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    return arena_printf(unit->scratch, "%s %s", usr, keep_string(unit->scratch, clang_getTypeSpelling(type)));
}

static const char *make_key(Unit *unit, const Record *record) {
    CXCursor cursor = record->cursor;
    const char *common = library_key(unit, record);
    if (common) return common;
    const char *usr = keep_string(unit->scratch, clang_getCursorUSR(cursor));
    // Each unit writes its own stand-in, at a place of its own.
    if (is_stand_in(unit, cursor)) return arena_printf(unit->scratch, "%s@stand-in", record->name);
    bool is_instance = is_instantiated(cursor);
    if (is_instance && record->kind != RECORD_CLOSURE) usr = with_lambdas_told_apart(unit, usr, cursor);
    if (is_instance && record->kind != RECORD_CLOSURE && !is_in_system_header(cursor)) {
        CXCursor pattern = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(cursor));
        Range home = cursor_token_range(unit, is_present(pattern) ? pattern : cursor);
        return arena_printf(unit->scratch, "%s@%s", usr, home.source ? home.source->path : "");
    }
    if (is_in_system_header(cursor) || !clang_isCursorDefinition(cursor) || is_opaque_to_others(unit, record))
        return usr;
    Range where = cursor_token_range(unit, cursor);
    bool has_tag = !clang_Cursor_isAnonymous(cursor) && !strstr(usr, "@SA@") && !strstr(usr, "@UA@");
    const char *tag = has_tag ? record->name : "";
    unsigned written_at = 0; // tells apart the structs that one macro defines
    clang_getSpellingLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &written_at);
    return arena_printf(unit->scratch, "%s@%s:%u:%u", is_instance ? usr : tag,
                        where.source ? where.source->path : "", where.begin, has_tag ? 0 : written_at);
}

IrId record_id(Unit *unit, Record *record) {
    if (record->id != IR_NONE) return record->id;
    const char *key = make_key(unit, record);
    void *known = NULL;
    if (g_hash_table_lookup_extended(unit->record_by_key, key, NULL, &known))
        return record->id = GPOINTER_TO_UINT(known);
    IrRecord entry = {.key = arena_strdup(unit->arena, key),
                      .name = arena_strdup(unit->arena, record->name),
                      .bare_base = IR_NONE};
    record->id = unit->records->len;
    g_array_append_val(unit->records, entry);
    g_hash_table_insert(unit->record_by_key, (void *)entry.key, GUINT_TO_POINTER(record->id));
    return record->id;
}

const char *record_key(Unit *unit, Record *record) {
    IrId id = record_id(unit, record);
    return g_array_index(unit->records, IrRecord, id).key;
}

// libclang shows no member of a template's instance but its fields; its methods come as top-level cursors.
void note_instance_method(Unit *unit, CXCursor method) {
    CXCursor parent = clang_getCursorSemanticParent(method);
    if (!is_record_cursor(parent)) return;
    Record *record = record_of(unit, parent);
    if (!record->instances) {
        record->instances = g_array_new(false, false, sizeof(CXCursor));
        g_ptr_array_add(unit->instances, record);
    }
    g_array_append_val(record->instances, method);
}

Type *template_argument(Unit *unit, const Record *record, unsigned index) {
    return type_of(unit, clang_Type_getTemplateArgumentAsType(record->type->clang, index));
}

static Field *new_field(Unit *unit, Record *owner, const char *name, Type *type) {
    Field *field = ARENA_NEW(unit->scratch, Field);
    *field = (Field){.name = name, .type = type, .owner = owner, .id = IR_NONE};
    field->cursor = field->captured = clang_getNullCursor();
    return field;
}

Field *field_of(Unit *unit, CXCursor cursor) {
    Field *field = g_hash_table_lookup(unit->field_by_decl, cursor_identity(cursor));
    if (field) return field;
    Record *owner = record_of(unit, clang_getCursorSemanticParent(cursor));
    const char *name = keep_string(unit->scratch, clang_getCursorSpelling(cursor));
    field = new_field(unit, owner, name, cursor_type(unit, cursor));
    field->cursor = cursor;
    field->is_anonymous = field->type->record && (!name[0] || strchr(name, '(')) &&
                          clang_Cursor_isAnonymousRecordDecl(field->type->record->cursor);
    g_hash_table_insert(unit->field_by_decl, (void *)cursor_identity(cursor), field);
    return field;
}

typedef struct {
    Unit *unit;
    GPtrArray *fields;
} FieldList;

static enum CXVisitorResult add_field(CXCursor cursor, CXClientData data) {
    FieldList *list = data;
    Field *field = field_of(list->unit, cursor);
    bool is_padding = !field->name[0] && clang_Cursor_isBitField(cursor);
    if (!is_padding) g_ptr_array_add(list->fields, field);
    return CXVisit_Continue;
}

static void add_library_fields(Unit *unit, Record *record, GPtrArray *fields) {
    LibraryField parts[MAX_LIBRARY_FIELDS];
    for (uint32_t i = 0, count = library_fields(unit, record, parts); i < count; i++) {
        Field *field = new_field(unit, record, parts[i].name, parts[i].type);
        field->kind = parts[i].kind;
        g_ptr_array_add(fields, field);
    }
}

static void load_fields(Unit *unit, Record *record) {
    FieldList list = {unit, g_ptr_array_new()};
    if (has_library_fields(record) || record->is_tuple || is_bare_pair(record))
        add_library_fields(unit, record, list.fields);
    else if (record->type->clang.kind == CXType_Record)
        clang_Type_visitFields(record->type->clang, add_field, &list);
    // A template has no type to ask, and an invalid struct's type gives no answer.
    Cursors children = list.fields->len ? (Cursors){0} : cursor_children(unit->scratch, record->cursor);
    for (uint32_t i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        if (child.kind == CXCursor_FieldDecl) add_field(child, &list);
        if (!is_record_cursor(child) || !clang_Cursor_isAnonymousRecordDecl(child)) continue;
        Field *member = new_field(unit, record, "", record_of(unit, child)->type);
        member->is_anonymous = true;
        g_ptr_array_add(list.fields, member);
    }
    record->field_count = list.fields->len;
    record->fields =
        (Field **)arena_copy(unit->scratch, (void *)list.fields->pdata, sizeof(Field *) * list.fields->len);
    g_ptr_array_unref(list.fields);
}

static bool has_same_arguments(Unit *unit, const Record *base, const Record *derived) {
    int count = clang_Type_getNumTemplateArguments(base->type->clang);
    for (int i = 0; i < count; i++) {
        const Type *argument = template_argument(unit, base, (unsigned)i);
        if (argument != template_argument(unit, derived, (unsigned)i) && argument->record != derived)
            return false;
    }
    return true;
}

// The instance that `Base<T>` stands for in an instance of the derived template. It shows only through its
// instantiated methods, so it is the one instance of that template with the derived record's arguments.
static Record *instantiated_base(Unit *unit, const Record *derived, CXCursor wanted) {
    if (!derived->pattern) return is_record_cursor(wanted) ? record_of(unit, wanted) : NULL;
    Record *found = NULL;
    for (guint i = 0; i < unit->instances->len; i++) {
        Record *candidate = unit->instances->pdata[i];
        CXCursor pattern = clang_getSpecializedCursorTemplate(candidate->cursor);
        if (!is_present(pattern) || entity_identity(pattern) != entity_identity(wanted)) continue;
        if (!has_same_arguments(unit, candidate, derived)) continue;
        if (found) return NULL;
        found = candidate;
    }
    return found;
}

static void add_base(Unit *unit, Record *record, CXCursor specifier) {
    Record *base = cursor_type(unit, specifier)->record;
    CXCursor name =
        base ? clang_getNullCursor() : clang_getCursorReferenced(find_child(specifier, CXCursor_TemplateRef));
    if (is_present(name) && is_in_system_header(name)) return; // nothing looks inside those
    if (cursor_type(unit, specifier)->is_stand_in || is_stand_in(unit, name)) {
        record->has_stand_in_base = true;
        return;
    }
    if (is_present(name)) base = instantiated_base(unit, record, name);
    // A base that is still being loaded is this record again, as in a recursive template.
    if (base) load_members(unit, base);
    if (base && base->fields)
        record->bases[record->base_count++] = base;
    else
        record->has_unknown_base = true;
}

static void load_methods_and_bases(Unit *unit, Record *record, Cursors children) {
    record->methods.items = ARENA_ARRAY(unit->scratch, CXCursor, children.count);
    record->bases = ARENA_ARRAY(unit->scratch, Record *, children.count);
    for (uint32_t i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        if (child.kind == CXCursor_CXXBaseSpecifier) add_base(unit, record, child);
        if (!is_function_cursor(child)) continue;
        record->methods.items[record->methods.count++] = child;
        record->has_constructor |= child.kind == CXCursor_Constructor && !clang_CXXMethod_isDefaulted(child);
    }
}

static bool shows_members(Cursors children) {
    for (uint32_t i = 0; i < children.count; i++)
        if (clang_isDeclaration(children.items[i].kind) ||
            children.items[i].kind == CXCursor_CXXBaseSpecifier)
            return true;
    return false;
}

void load_members(Unit *unit, Record *record) {
    if (record->is_loaded) return;
    record->is_loaded = true;
    if (unit->is_cxx && !is_in_system_header(record->cursor)) {
        Cursors children = cursor_children(unit->scratch, record->cursor);
        CXCursor pattern = clang_getSpecializedCursorTemplate(record->cursor);
        if (is_record_cursor(pattern) && !shows_members(children)) {
            record->pattern = record_of(unit, pattern);
            children = cursor_children(unit->scratch, record->pattern->cursor);
        }
        load_methods_and_bases(unit, record, children);
    }
    load_fields(unit, record);
}

// The member that stands for all scalar members of a union: its first pointer, since that is the one to name.
static Field *union_representative(Unit *unit, Field *field) {
    load_members(unit, field->owner);
    Field *first = NULL;
    for (uint32_t i = 0; i < field->owner->field_count; i++) {
        Field *member = field->owner->fields[i];
        if (member->type->kind == TYPE_POINTER) return member;
        if (!first && type_shape(member->type) != IR_AGGREGATE) first = member;
    }
    return first ? first : field;
}

static Record *named_owner(Unit *unit, Record *owner) {
    while (clang_Cursor_isAnonymousRecordDecl(owner->cursor)) {
        CXCursor parent = clang_getCursorSemanticParent(owner->cursor);
        if (!is_record_cursor(parent)) break;
        owner = record_of(unit, parent);
    }
    return owner;
}

IrId field_id(Unit *unit, Field *field) {
    if (field->id != IR_NONE) return field->id;
    bool is_shared = field->owner->is_union && type_shape(field->type) != IR_AGGREGATE;
    const Field *shown = is_shared ? union_representative(unit, field) : field;
    IrId owner = record_id(unit, named_owner(unit, field->owner));
    const char *key = arena_printf(unit->scratch, "%u %s", owner, shown->name);
    void *known = NULL;
    if (g_hash_table_lookup_extended(unit->field_by_key, key, NULL, &known))
        return field->id = GPOINTER_TO_UINT(known);
    IrField entry = {arena_strdup(unit->arena, shown->name),
                     owner,
                     type_record_id(unit, shown->type),
                     type_shape(shown->type),
                     shown->kind,
                     type_is_number(shown->type),
                     type_leads_to_reals(shown->type)};
    field->id = unit->fields->len;
    g_array_append_val(unit->fields, entry);
    g_hash_table_insert(unit->field_by_key, (void *)key, GUINT_TO_POINTER(field->id));
    return field->id;
}

bool derives_from(Unit *unit, Record *record, const Record *base) {
    if (record) load_members(unit, record);
    for (uint32_t i = 0; record && i < record->base_count; i++)
        if (record->bases[i] == base || derives_from(unit, record->bases[i], base)) return true;
    return false;
}

Field *find_field(Unit *unit, Record *record, const char *name) {
    load_members(unit, record);
    Field *found = NULL;
    for (uint32_t i = 0; i < record->field_count && !found; i++) {
        Field *field = record->fields[i];
        if (field->is_anonymous)
            found = find_field(unit, field->type->record, name);
        else if (strcmp(field->name, name) == 0)
            found = field;
    }
    for (uint32_t i = 0; i < record->base_count && !found; i++)
        found = find_field(unit, record->bases[i], name);
    return found;
}

CXCursor field_initializer(Unit *unit, const Field *field) {
    CXCursor none = clang_getNullCursor();
    if (!unit->is_cxx || !is_present(field->cursor) || clang_Cursor_isBitField(field->cursor)) return none;
    Cursors children = cursor_children(unit->scratch, field->cursor);
    if (children.count == 0) return none;
    CXCursor last = children.items[children.count - 1];
    if (!clang_isExpression(last.kind)) return none;
    // An array's bound and the operand of `decltype` are children too.
    if (field->type->kind == TYPE_ARRAY && cursor_type(unit, last)->kind != TYPE_ARRAY) return none;
    return cursor_range(unit, last).end > cursor_token_range(unit, field->cursor).begin ? last : none;
}
