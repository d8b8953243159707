// The classes of the C++ library that are followed, each as a struct of a few fields that are made up.
#ifndef GPULINT_FRONTEND_LOWER_TREE_LIBRARY_RECORDS_H
#define GPULINT_FRONTEND_LOWER_TREE_LIBRARY_RECORDS_H

#include "frontend/lower/tree/unit.h"

enum { MAX_LIBRARY_FIELDS = 8 };

typedef struct {
    const char *name;
    Type *type;
    IrFieldKind kind;
} LibraryField;

// Of a class in a system header.
RecordKind library_kind(Unit *unit, const Record *record);
// A map's `std::pair` is not instantiated where the library's bodies are left out, so it gets its fields here
// too.
bool is_bare_pair(const Record *record);
// Returns how many it has.
uint32_t library_fields(Unit *unit, const Record *record, LibraryField fields[MAX_LIBRARY_FIELDS]);
// The key of several classes that are one record, as a shared_ptr and its bases are; else NULL.
const char *library_key(Unit *unit, const Record *record);

static inline bool has_library_fields(const Record *record) {
    return record->kind > RECORD_CLOSURE && record->kind < RECORD_OPAQUE;
}
static inline bool is_iterator_record(const Record *record) {
    return record && (record->kind == RECORD_ITERATOR || record->kind == RECORD_MAP_ITERATOR);
}
static inline bool is_of_kind(const Type *type, RecordKind kind) {
    return type->record && type->record->kind == kind;
}
static inline bool is_smart_ptr(const Type *type) {
    return is_of_kind(type, RECORD_UNIQUE_PTR) || is_of_kind(type, RECORD_SHARED_PTR);
}

#endif
