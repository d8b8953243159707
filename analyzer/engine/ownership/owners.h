// The owner table: for each struct and field in the whole program, who fills it and who releases it.
//
// A constructor and its destructor usually stand in different files, and often no caller shows both. So each
// function first puts its own releases and fills on record. Once all are known, the functions that fill
// fields are run again, and the destructors' conditions are read against the object as each of them leaves
// it.
#ifndef GPULINT_ENGINE_OWNERSHIP_OWNERS_H
#define GPULINT_ENGINE_OWNERSHIP_OWNERS_H

#include "engine/state/outcome.h"
#include "engine/summary/summary.h"

typedef struct Row {
    FieldRelease *releases;       // linked by `next_in_row`
    const struct TagIndex *index; // of those, or NULL (tagged.h)
    FunctionList *fillers;
    FunctionList *creators; // the fillers that make the struct too, and always fill it
    bool is_reported;       // as left out by a destructor
} Row;

typedef struct Owner {
    const Function *destructor; // the one that releases most, or NULL
    FunctionList *destructors;  // all of them
    const Function *releaser;   // of a counted type: the function that drops one reference, or NULL
    uint32_t rank;              // of `destructor` among them
    bool is_given_away;         // a destructor passes it whole to code that is not followed
    FunctionList *creators;
    const Variant *variants; // linked by `next_of_record`
} Owner;

// One field on the way from what the caller can reach to a buffer.
typedef struct {
    Term *address;  // of the field
    Track *holding; // what the next pointer after it leads to: the buffer, or a block on the way
    Track *element; // what that block holds, if it is an array; else NULL
    Term *cell;     // that holds the pointer to the buffer or to the next struct
    unsigned hops;  // as in FieldRelease
} Link;

enum { PATH_MAX_LINKS = 6, MAX_PATHS = 6 };

typedef struct {
    Guard guard;
    uint32_t link_count;
    Link links[PATH_MAX_LINKS]; // the innermost first
    Track *element;             // for the next link
    const Term *root;
} OwningPath;

// After holders_find. Returns the number of ways in which the caller can reach the live buffer, or 0 if there
// are too many, or if one of them is through no field.
uint32_t owners_find_paths(Frame *frame, Track *buffer, OwningPath paths[MAX_PATHS]);
bool owners_is_claimed(const Track *buffer, const Field *field);

// At a function's end, before its summary is written.
void owners_record_releases(Saver *saver, const Summary *summary);
void owners_record_fills(Frame *frame);
// Only marks the buffers, for a function whose fills another has on record.
void owners_claim_fills(Frame *frame);
// The struct whose fields were written into a new block, or that the function returns it as; else NULL.
Record *owners_record_made_at(Frame *frame, const Term *block);

void owners_build_table(Program *program);
// Whether the function fills a field that the table does not clear at a glance.
bool owners_need_check(const Function *function);

// The destructor of the field's struct. NULL if there is none, or if it hands the struct to unknown code.
const Function *owners_destructor_of(const Field *field);
// The C++ destructor that releases something through the field, or NULL.
const Function *owners_class_destructor_of(const Field *field);
// Whether the function releases such a struct's own memory, or is its C++ destructor.
bool owners_frees_struct(const Function *function, const Record *record);
// A release of a buffer in the field that does not refill it, or NULL. The field may be NULL.
const FieldRelease *owners_any_release(const Field *field);
// The releases of the link's field that may meet its struct, in a list that ends in NULL.
const FieldRelease *const *owners_releases_at(Frame *frame, const Link *link);
// One of a release's saved conditions, on the struct as the frame's function leaves it.
Guard owners_condition_at(Frame *frame, const FieldRelease *release, Guard saved, const Link *link);
// Where the release may happen to that struct. One with no saved conditions always may.
Guard owners_may_release(Frame *frame, const FieldRelease *release, const Link *link);
// As frame_certain, for any state that other code may have left in the struct.
Guard owners_certain(Frame *frame, Guard bad, Guard good);
// The destructor that leaves the field out. `family` is NULL where the field holds an object.
Destructor owners_describe_destructor(const Function *destructor, const Field *field, const Family *family);

#endif
