// Lists the members of each struct that an analysis reads or leaves behind, for storing and for hashing it.
//
// A list is an initializer without names, so the compiler refuses one that forgets a member, and a member of
// a type that is not known here. After adding a member to a struct, add it at the same place in its list:
//
//     M(name)               a number, a string, an entity, a listed struct, or a pointer to one listed struct
//     ARRAY(name, count)    a pointer to several
//     {RAW(name)}           an array of numbers
//     APART(name)           it is passed by hand, or no analysis depends on it; say which
//
// A new struct gets a list, and its name goes into LISTED_TYPES.
#ifndef GPULINT_ENGINE_STORE_MEMBERS_H
#define GPULINT_ENGINE_STORE_MEMBERS_H

#include "engine/link/containers.h"
#include "engine/link/dispatch.h"
#include "engine/ownership/owners.h"
#include "engine/store/stream.h"
#include "model/queueing.h"

#pragma GCC diagnostic error "-Wmissing-field-initializers"

// clang-format off
#define LISTED_TYPES(X) \
    /* summaries.c */ \
    X(Step) X(FieldList) X(Accumulation) X(Cycle) X(Lineage) X(Cause) X(Buffer) X(LatentId) X(Scratch) \
    X(GuardNode) X(Traits) X(SavedTerm) X(SavedObject) X(SavedEffect) X(SavedChoice) X(SavedWrite) \
    X(SavedLatent) X(SavedApart) X(SavedParty) X(SavedOp) X(DroppedMove) X(Summary) \
    /* outcomes.c */ \
    X(Decision) X(Destructor) X(Race) X(Obstacle) X(Verdict) X(Incident) X(Suspect) X(Refill) X(Sighting) \
    X(Observation) X(FieldRelease) X(RecordList) X(SymbolList) X(FieldState) X(Variant) X(Fill) X(StepList) \
    X(NotFollowed) X(Site) X(Call) X(Outcome) X(Row) X(Owner) \
    /* entities.c */ \
    X(FunctionList) X(TableEntry) X(Place) X(Container) X(Dispatch) X(Origin) X(StreamFacts) \
    X(ModelPlace) X(Queueing) \
    /* code.c */ \
    X(IrVariable) X(IrArgument) X(IrInstruction) X(IrBlock)

#define ENTITY_TYPES(X) X(Function) X(Symbol) X(Record) X(Field) X(Model) X(Effect) X(Family)
#define NUMBER_TYPES(X) X(_Bool) X(uint8_t) X(uint16_t) X(int) X(uint32_t) X(int64_t) X(uint64_t)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members

#define DECLARE_LISTED(Type) \
    void pass_##Type(Stream *stream, void *item); \
    static inline void pass_pointer_to_##Type(Stream *stream, void *slot) { \
        stream_pointer(stream, slot, sizeof(Type), pass_##Type); \
    }
LISTED_TYPES(DECLARE_LISTED)

#define DECLARE_NUMBER(Type) \
    static inline void pass_##Type(Stream *stream, void *item) { \
        uint64_t number = stream_number(stream, (uint64_t)*(Type *)item); \
        if (stream->arena) *(Type *)item = (Type)number; \
    }
NUMBER_TYPES(DECLARE_NUMBER)

#define FOR_NUMBER(Type) Type *: pass_##Type, const Type *: pass_##Type,
#define FOR_ENTITY(Type) Type **: stream_entity, const Type **: stream_entity, const Type *const *: stream_entity,
#define FOR_LISTED(Type) \
    FOR_NUMBER(Type) Type **: pass_pointer_to_##Type, const Type **: pass_pointer_to_##Type,

// The Pass for what is at an address.
#define PASS_FOR(address) \
    _Generic(address, NUMBER_TYPES(FOR_NUMBER) ENTITY_TYPES(FOR_ENTITY) LISTED_TYPES(FOR_LISTED) \
             Location *: stream_location, const Location *: stream_location, IrSpan *: stream_span, \
             const char **: stream_text)

#define M(member) (PASS_FOR(&it->member)(stream, (void *)&it->member), it->member)
#define ARRAY(member, count) \
    (stream_array(stream, (void *)&it->member, it->count, sizeof *it->member, PASS_FOR(it->member)), it->member)
#define RAW(member) (stream_raw(stream, it->member, sizeof it->member), it->member[0])
#define APART(member) it->member

// Passes the members of `it`.
#define MEMBERS(Type, ...) (void)(Type){__VA_ARGS__}
// Defines the Pass of a struct that needs no more than that.
#define LIST(Type, ...) \
    void pass_##Type(Stream *stream, void *item) { \
        Type *it = item; \
        MEMBERS(Type, __VA_ARGS__); \
    } \
    struct Stream

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// These are only written. They pass what an entity is now, and name the others that it points to.
void pass_entity_state(Stream *stream, void *entity);
void pass_program_state(Stream *stream, void *program);
// Of a Function: all its IR; and only what is outside its braces.
void pass_code(Stream *stream, void *function);
void pass_heading(Stream *stream, void *function);

#endif
