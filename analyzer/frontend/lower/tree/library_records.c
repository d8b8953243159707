// The names of iterators and of base classes are those of libstdc++ and libc++.
#include "frontend/lower/tree/library_records.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/types.h"
#include "frontend/tokens.h"

#include <string.h>

static bool is_std(Unit *unit, CXCursor cursor) {
    CXCursor scope = clang_getCursorSemanticParent(cursor);
    while (scope.kind == CXCursor_Namespace && clang_Cursor_isInlineNamespace(scope))
        scope = clang_getCursorSemanticParent(scope);
    return scope.kind == CXCursor_Namespace &&
           is_listed(keep_string(unit->scratch, clang_getCursorSpelling(scope)), "std __gnu_cxx __detail");
}

static CXType argument_of(CXType type, int index) {
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, (unsigned)index));
}

// A text, or a number that is too narrow for an address.
static bool holds_nothing(Unit *unit, CXType type) {
    if (type.kind == CXType_Record)
        return g_str_equal(
            keep_string(unit->scratch, clang_getCursorSpelling(clang_getTypeDeclaration(type))),
            "basic_string");
    return type.kind == CXType_Double || clang_Type_getSizeOf(type) < (long long)sizeof(void *);
}

// A map's last argument is the allocator of its elements.
static CXType keyed_element(CXType map) {
    return argument_of(argument_of(map, clang_Type_getNumTemplateArguments(map) - 1), 0);
}

static bool is_worth_following(Unit *unit, const Record *map, CXType type) {
    if (keyed_element(type).kind == CXType_Invalid) return false;
    return !holds_nothing(unit, argument_of(type, 0)) ||
           (g_str_has_suffix(map->name, "map") && !holds_nothing(unit, argument_of(type, 1)));
}

static bool is_tuple_worth_following(Unit *unit, CXType type) {
    int count = clang_Type_getNumTemplateArguments(type), first = 0;
    while (first < count && holds_nothing(unit, argument_of(type, first))) first++;
    return first < count && count <= MAX_LIBRARY_FIELDS;
}

RecordKind library_kind(Unit *unit, const Record *record) {
    static const struct {
        const char *names;
        RecordKind kind;
    } KINDS[] = {
        {"pair tuple array", RECORD_PLAIN},
        {"unique_ptr", RECORD_UNIQUE_PTR},
        {"shared_ptr __shared_ptr __shared_ptr_access", RECORD_SHARED_PTR},
        {"optional", RECORD_OPTIONAL},
        {"vector deque list queue stack", RECORD_VECTOR},
        {"map unordered_map multimap unordered_multimap set unordered_set", RECORD_MAP},
        {"__normal_iterator _Deque_iterator _List_iterator _List_const_iterator __wrap_iter __deque_iterator "
         "__list_iterator __list_const_iterator",
         RECORD_ITERATOR},
        {"_Rb_tree_iterator _Rb_tree_const_iterator _Node_iterator _Node_const_iterator _Node_iterator_base "
         "__map_iterator __map_const_iterator __tree_iterator __tree_const_iterator __hash_map_iterator "
         "__hash_map_const_iterator __hash_iterator __hash_const_iterator",
         RECORD_MAP_ITERATOR},
    };
    if (!unit->is_cxx) return RECORD_PLAIN;
    CXType type = clang_getCursorType(record->cursor), element = argument_of(type, 0);
    if (element.kind == CXType_Invalid || !is_std(unit, record->cursor)) return RECORD_OPAQUE;
    RecordKind kind = RECORD_OPAQUE;
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (is_listed(record->name, KINDS[i].names)) kind = KINDS[i].kind;
    bool is_left_out = (kind == RECORD_VECTOR && element.kind == CXType_Bool) ||
                       (g_str_equal(record->name, "tuple") && !is_tuple_worth_following(unit, type)) ||
                       (kind == RECORD_OPTIONAL && holds_nothing(unit, element)) ||
                       (kind == RECORD_MAP && !is_worth_following(unit, record, type));
    return is_left_out ? RECORD_OPAQUE : kind;
}

bool is_bare_pair(const Record *record) {
    return record->kind == RECORD_PLAIN && g_str_equal(record->name, "pair") &&
           is_in_system_header(record->cursor) &&
           clang_Type_getSizeOf(record->type->clang) == CXTypeLayoutError_Incomplete;
}

static uint32_t tuple_fields(Unit *unit, CXType type, LibraryField fields[MAX_LIBRARY_FIELDS]) {
    int count = clang_Type_getNumTemplateArguments(type);
    for (int i = 0; i < count; i++)
        fields[i] = (LibraryField){arena_printf(unit->scratch, "get<%d>", i),
                                   type_of(unit, argument_of(type, i)), IR_OWN_FIELD};
    return (uint32_t)count;
}

uint32_t library_fields(Unit *unit, const Record *record, LibraryField fields[MAX_LIBRARY_FIELDS]) {
    CXType type = record->type->clang;
    if (record->is_tuple) return tuple_fields(unit, type, fields);
    Type *element = type_of(unit, record->kind == RECORD_MAP ? keyed_element(type) : argument_of(type, 0));
    Type *pointee = element->kind == TYPE_ARRAY ? element->inner : element;
    switch (record->kind) {
    case RECORD_PLAIN:
        fields[0] = (LibraryField){"first", element, IR_OWN_FIELD};
        fields[1] = (LibraryField){"second", type_of(unit, argument_of(type, 1)), IR_OWN_FIELD};
        return 2;
    case RECORD_UNIQUE_PTR:
        fields[0] = (LibraryField){"get()", pointer_to(unit, pointee), IR_OWN_FIELD};
        fields[1] = (LibraryField){"get_deleter()", type_of(unit, argument_of(type, 1)), IR_OWN_FIELD};
        return 2;
    case RECORD_SHARED_PTR:
        fields[0] = (LibraryField){"get()", pointer_to(unit, pointee), IR_SHARED};
        return 1;
    case RECORD_OPTIONAL:
        fields[0] = (LibraryField){"value()", element, IR_OWN_FIELD};
        fields[1] = (LibraryField){"has_value()", unit->bool_type, IR_OWN_FIELD};
        return 2;
    case RECORD_VECTOR:
    case RECORD_MAP:
        fields[0] = (LibraryField){"data()", pointer_to(unit, element), IR_ELEMENTS};
        fields[1] = (LibraryField){"size()", unit->integer_type, IR_OWN_FIELD};
        fields[2] = (LibraryField){"capacity()", unit->integer_type, IR_OWN_FIELD};
        return 3;
    default:
        fields[0] = (LibraryField){"container()", pointer_to(unit, unit->unknown_type), IR_OWN_FIELD};
        fields[1] = (LibraryField){"index()", unit->integer_type, IR_OWN_FIELD};
        fields[2] = (LibraryField){"left()", unit->integer_type, IR_OWN_FIELD};
        return 3;
    }
}

const char *library_key(Unit *unit, const Record *record) {
    if (is_iterator_record(record)) return "std::iterator";
    if (record->kind != RECORD_SHARED_PTR) return NULL;
    CXType element = argument_of(record->type->clang, 0);
    return arena_printf(unit->scratch, "std::shared_ptr<%s>",
                        keep_string(unit->scratch, clang_getTypeSpelling(element)));
}
