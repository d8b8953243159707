// Decides what C++ does to construct, copy, move, assign and destroy an object: nothing beyond its bytes,
// a member that the class declares, or an implicit one. libclang shows none of this.
#include "frontend/lower/tree/specials.h"

#include "frontend/lower/tree/cursors.h"
#include "frontend/lower/tree/library_records.h"
#include "frontend/lower/tree/records.h"
#include "frontend/lower/tree/symbols.h"

Special special_kind(CXCursor method) {
    if (method.kind == CXCursor_Destructor) return SPECIAL_DESTROY;
    if (method.kind == CXCursor_CXXMethod) {
        if (clang_CXXMethod_isMoveAssignmentOperator(method)) return SPECIAL_MOVE_ASSIGN;
        return clang_CXXMethod_isCopyAssignmentOperator(method) ? SPECIAL_COPY_ASSIGN : SPECIAL_NONE;
    }
    if (method.kind != CXCursor_Constructor) return SPECIAL_NONE;
    if (clang_CXXConstructor_isMoveConstructor(method)) return SPECIAL_MOVE;
    if (clang_CXXConstructor_isCopyConstructor(method)) return SPECIAL_COPY;
    return clang_CXXConstructor_isDefaultConstructor(method) ? SPECIAL_CREATE : SPECIAL_NONE;
}

static CXCursor declared_member(Unit *unit, Record *record, Special special) {
    load_members(unit, record);
    for (uint32_t i = 0; i < record->methods.count; i++)
        if (special_kind(record->methods.items[i]) == special) return record->methods.items[i];
    return clang_getNullCursor();
}

static bool is_written(CXCursor method) {
    return is_present(method) && !clang_CXXMethod_isDefaulted(method) && !clang_CXXMethod_isDeleted(method);
}

// A class that declares any of its copying, moving or destruction gets no implicit move, and is copied.
static Special chosen_special(Unit *unit, Record *record, Special special) {
    if (special != SPECIAL_MOVE && special != SPECIAL_MOVE_ASSIGN) return special;
    if (is_present(declared_member(unit, record, special))) return special;
    for (int other = SPECIAL_COPY; other <= SPECIAL_DESTROY; other++)
        if (is_present(declared_member(unit, record, (Special)other)))
            return special == SPECIAL_MOVE ? SPECIAL_COPY : SPECIAL_COPY_ASSIGN;
    return special;
}

static bool members_need_special(Unit *unit, const Record *record, Special special) {
    for (uint32_t i = 0; i < record->base_count; i++)
        if (needs_special(unit, record->bases[i]->type, special)) return true;
    for (uint32_t i = 0; i < record->field_count; i++) {
        const Field *field = record->fields[i];
        if (special == SPECIAL_CREATE && is_present(field_initializer(unit, field))) return true;
        if (!record->is_union && needs_special(unit, field->type, special)) return true;
    }
    return record->has_unknown_base;
}

static bool record_needs_special(Unit *unit, Record *record, Special special) {
    if (record->kind == RECORD_OPAQUE || is_iterator_record(record)) return false;
    if (record->kind == RECORD_OPTIONAL)
        return special == SPECIAL_CREATE || needs_special(unit, template_argument(unit, record, 0), special);
    if (has_library_fields(record)) return true;
    if (!clang_isInvalidDeclaration(record->cursor) && clang_isPODType(record->type->clang)) return false;
    special = chosen_special(unit, record, special);
    CXCursor declared = declared_member(unit, record, special);
    if (is_written(declared) || (special == SPECIAL_DESTROY && clang_CXXMethod_isVirtual(declared)))
        return true;
    return members_need_special(unit, record, special);
}

bool needs_special(Unit *unit, const Type *type, Special special) {
    while (type->kind == TYPE_ARRAY) type = type->inner;
    Record *record = type->record;
    if (!unit->is_cxx || !record) return false;
    if (record->needs[special] == ANSWER_UNKNOWN) {
        record->needs[special] = ANSWER_NO; // a broken class may contain itself
        if (record_needs_special(unit, record, special)) record->needs[special] = ANSWER_YES;
    }
    return record->needs[special] == ANSWER_YES;
}

static Function *new_implicit_member(Unit *unit, Record *record, Special special) {
    static const char *const KINDS[] = {"create", "copy", "move", "copy=", "move=", "destroy"};
    bool is_assignment = special == SPECIAL_COPY_ASSIGN || special == SPECIAL_MOVE_ASSIGN;
    Function *function = ARENA_NEW(unit->scratch, Function);
    function->cursor = clang_getNullCursor();
    function->short_name = arena_printf(unit->scratch, "%s%s", special == SPECIAL_DESTROY ? "~" : "",
                                        is_assignment ? "operator=" : record->name);
    function->name = arena_printf(unit->scratch, "%s::%s", record->name, function->short_name);
    function->key = arena_printf(unit->scratch, "%s::%s", record_key(unit, record), KINDS[special]);
    function->type = unit->unknown_type;
    function->owner = record;
    function->special = special;
    function->symbol = IR_NONE;
    function->has_this = true;
    if (special == SPECIAL_DESTROY)
        function->is_virtual = clang_CXXMethod_isVirtual(declared_member(unit, record, special)) ||
                               overridden_destructor(unit, record);
    return function;
}

Function *special_member(Unit *unit, Record *record, Special special) {
    special = chosen_special(unit, record, special);
    CXCursor declared = declared_member(unit, record, special);
    if (is_written(declared)) return method_of(unit, record, declared);
    if (!record->implicit[special]) record->implicit[special] = new_implicit_member(unit, record, special);
    return record->implicit[special];
}

const char *overridden_destructor(Unit *unit, Record *record) {
    load_members(unit, record);
    for (uint32_t i = 0; i < record->base_count; i++) {
        Record *base = record->bases[i];
        const char *above = overridden_destructor(unit, base);
        if (above) return above;
        if (clang_CXXMethod_isVirtual(declared_member(unit, base, SPECIAL_DESTROY)))
            return special_member(unit, base, SPECIAL_DESTROY)->key;
    }
    return NULL;
}

static bool is_bare(Unit *unit, Record *record) {
    return clang_CXXRecord_isAbstract(record->cursor) &&
           !special_member(unit, record, SPECIAL_DESTROY)->is_virtual;
}

static Record *bare_base(Unit *unit, Record *record) {
    load_members(unit, record);
    Record *found = NULL;
    for (uint32_t i = 0; i < record->base_count && !found; i++)
        found = is_bare(unit, record->bases[i]) ? record->bases[i] : bare_base(unit, record->bases[i]);
    return found;
}

static IrRecord *entry_of(Unit *unit, Record *record) {
    IrId id = record_id(unit, record);
    return &g_array_index(unit->records, IrRecord, id);
}

void note_made(Unit *unit, Record *record) {
    Record *base = record && record->kind == RECORD_PLAIN ? bare_base(unit, record) : NULL;
    if (!base) return;
    IrId id = record_id(unit, base);
    entry_of(unit, record)->bare_base = id;
    entry_of(unit, record)->is_made = true;
}

// A unique_ptr that is only converted to its base's has a `delete` too, which never runs.
void note_deleted(Unit *unit, Record *record, bool is_by_name) {
    if (record && record->kind == RECORD_PLAIN &&
        (is_bare(unit, record) || (is_by_name && bare_base(unit, record))))
        entry_of(unit, record)->is_deleted = true;
}
