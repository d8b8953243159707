// The inside of a model set: its families and its named models. Only this folder and its tests include it.
#ifndef GPULINT_MODEL_REGISTRY_H
#define GPULINT_MODEL_REGISTRY_H

#include "base/arena.h"
#include "model/model.h"

typedef struct FamilyEntry FamilyEntry;
struct FamilyEntry {
    Family family;     // first, so that a Family leads back to its entry
    FamilyEntry *like; // a family with the same releases; these links form a tree
    bool is_like_any;  // no release of it is mismatched
};

typedef struct {
    const char *name;   // a function's name, or a pattern
    const char *origin; // the file that states it
    const Model *model; // NULL where the function is stated to be unknown
    unsigned length;    // of a pattern
} NameEntry;

struct ModelSet {
    Arena *arena;
    GPtrArray *families;       // FamilyEntry, in the order of their definition
    GHashTable *by_id;         // the same, by id
    GArray *releases;          // every release effect with the families that it states
    GHashTable *exact;         // NameEntry by name
    GPtrArray *patterns;       // NameEntry, in the order in which they were stated
    GString *pattern_initials; // the first letter of each, or `*` where that is open
    GArray *uses;      // the names under `uses-end` and `uses-last`, in the order in which they were stated
    GArray *queueings; // likewise, those under `streams`
    GPtrArray *never_waiting; // the names under `never-wait`
    GStringChunk *slots;      // the names of slots, once each
    GHashTable *resolved;     // the answers of model_set_find so far
};

ModelSet *registry_new(void);

FamilyEntry *registry_find_family(const ModelSet *set, const char *id);
FamilyEntry *registry_add_family(ModelSet *set, const char *id);
// From now on, whatever releases one of the two releases the other.
void registry_join_families(FamilyEntry *family, FamilyEntry *other);

// The list of families of an effect that has one.
const Family *const *registry_only(ModelSet *set, const FamilyEntry *entry);
// Hands a release effect, which the arena owns, to registry_link. With no families it releases any.
void registry_add_release(ModelSet *set, Effect *release);
// Widens each release to the families that are like those it states. Due after any change to the families.
void registry_link(ModelSet *set);

// Replaces what was stated for that name or pattern. `origin` and `model` must last as long as the set.
void registry_add_name(ModelSet *set, const char *name, const char *origin, const Model *model);
// States whether the uses of a name or pattern end with the call. It applies to the models of that file only.
void registry_add_uses(ModelSet *set, const char *name, const char *origin, bool do_end);
// States what a name or pattern does to streams; likewise for that file only. `queueing` must last.
void registry_add_queueing(ModelSet *set, const char *name, const char *origin, const Queueing *queueing);

// The same pointer for the same name.
const char *registry_slot(ModelSet *set, const char *name);

#endif
