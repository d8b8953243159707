// Keeps the families and the models of a set, and finds the model for a name.
#include "model/registry.h"

#include "model/names.h"

#include <string.h>

typedef struct {
    Effect *effect;
    const Family *const *stated;
    uint32_t stated_count;
} Release;

// A name under `uses-end`, `uses-last` or `streams`.
typedef struct {
    const char *name, *origin;
    unsigned rank; // the highest one that matches decides
    bool do_end;
    const Queueing *queueing;
} Listed;

enum { SLOT_CHUNK_BYTES = 256 };

ModelSet *registry_new(void) {
    Arena *arena = arena_new();
    ModelSet *set = ARENA_NEW(arena, ModelSet);
    *set = (ModelSet){
        .arena = arena,
        .families = g_ptr_array_new(),
        .by_id = g_hash_table_new(g_str_hash, g_str_equal),
        .releases = g_array_new(FALSE, FALSE, sizeof(Release)),
        .exact = g_hash_table_new(g_str_hash, g_str_equal),
        .patterns = g_ptr_array_new(),
        .pattern_initials = g_string_new(NULL),
        .uses = g_array_new(FALSE, FALSE, sizeof(Listed)),
        .never_waiting = g_ptr_array_new_with_free_func(g_free),
        .queueings = g_array_new(FALSE, FALSE, sizeof(Listed)),
        .slots = g_string_chunk_new(SLOT_CHUNK_BYTES),
        .resolved = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return set;
}

void model_set_free(ModelSet *set) {
    if (!set) return;
    g_ptr_array_unref(set->families);
    g_hash_table_unref(set->by_id);
    g_array_unref(set->releases);
    g_hash_table_unref(set->exact);
    g_ptr_array_unref(set->patterns);
    g_string_free(set->pattern_initials, true);
    g_array_unref(set->uses);
    g_array_unref(set->queueings);
    g_ptr_array_unref(set->never_waiting);
    g_string_chunk_free(set->slots);
    g_hash_table_unref(set->resolved);
    arena_free(set->arena);
}

FamilyEntry *registry_find_family(const ModelSet *set, const char *id) {
    return g_hash_table_lookup(set->by_id, id);
}

FamilyEntry *registry_add_family(ModelSet *set, const char *id) {
    FamilyEntry *entry = ARENA_NEW(set->arena, FamilyEntry);
    entry->family.id = arena_strdup(set->arena, id);
    g_ptr_array_add(set->families, entry);
    g_hash_table_insert(set->by_id, (char *)entry->family.id, entry);
    return entry;
}

static FamilyEntry *group_of(const Family *family) {
    FamilyEntry *entry = (FamilyEntry *)family;
    while (entry->like) entry = entry->like;
    return entry;
}

void registry_join_families(FamilyEntry *family, FamilyEntry *other) {
    FamilyEntry *group = group_of(&family->family);
    FamilyEntry *other_group = group_of(&other->family);
    if (group != other_group) group->like = other_group;
}

const Family *const *registry_only(ModelSet *set, const FamilyEntry *entry) {
    const Family **families = ARENA_NEW(set->arena, const Family *);
    *families = &entry->family;
    return families;
}

void registry_add_release(ModelSet *set, Effect *release) {
    Release row = {release, release->families, release->family_count};
    g_array_append_val(set->releases, row);
}

static bool accepts_unstated(const Release *release, const FamilyEntry *entry) {
    bool accepts = entry->is_like_any || release->stated_count == 0;
    for (uint32_t i = 0; i < release->stated_count; i++) {
        if (release->stated[i] == &entry->family) return false;
        accepts = accepts || group_of(release->stated[i]) == group_of(&entry->family);
    }
    return accepts;
}

// The stated families stay first.
static void link_release(ModelSet *set, const Release *release, GPtrArray *accepted) {
    g_ptr_array_set_size(accepted, 0);
    for (uint32_t i = 0; i < release->stated_count; i++)
        g_ptr_array_add(accepted, (Family *)release->stated[i]);
    for (guint i = 0; i < set->families->len; i++) {
        FamilyEntry *entry = g_ptr_array_index(set->families, i);
        if (accepts_unstated(release, entry)) g_ptr_array_add(accepted, &entry->family);
    }
    // A list only ever grows, so the same length means the same list.
    if (accepted->len == release->effect->family_count) return;
    release->effect->families = (const Family *const *)arena_copy(set->arena, (void *)accepted->pdata,
                                                                  accepted->len * sizeof(Family *));
    release->effect->family_count = accepted->len;
}

void registry_link(ModelSet *set) {
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    for (guint i = 0; i < set->releases->len; i++)
        link_release(set, &g_array_index(set->releases, Release, i), accepted);
}

void registry_add_name(ModelSet *set, const char *name, const char *origin, const Model *model) {
    NameEntry *entry = ARENA_NEW(set->arena, NameEntry);
    *entry = (NameEntry){arena_strdup(set->arena, name), origin, model, pattern_length(name)};
    if (name_is_pattern(name)) {
        g_ptr_array_add(set->patterns, entry);
        g_string_append_c(set->pattern_initials, *name == '[' ? '*' : *name);
    } else {
        g_hash_table_insert(set->exact, (char *)entry->name, entry);
    }
    if (g_hash_table_size(set->resolved)) g_hash_table_remove_all(set->resolved);
}

static Listed *list_name(ModelSet *set, GArray *list, const char *name, const char *origin) {
    Listed listed = {.name = arena_strdup(set->arena, name),
                     .origin = origin,
                     .rank = name_is_pattern(name) ? pattern_length(name) : G_MAXUINT};
    g_array_append_val(list, listed);
    return &g_array_index(list, Listed, list->len - 1);
}

void registry_add_uses(ModelSet *set, const char *name, const char *origin, bool do_end) {
    list_name(set, set->uses, name, origin)->do_end = do_end;
}

void registry_add_queueing(ModelSet *set, const char *name, const char *origin, const Queueing *queueing) {
    list_name(set, set->queueings, name, origin)->queueing = queueing;
}

const char *registry_slot(ModelSet *set, const char *name) {
    return g_string_chunk_insert_const(set->slots, name);
}

// Of patterns of one length, the one stated last wins.
static const NameEntry *longest_pattern(const ModelSet *set, const char *name, const char *plain) {
    const NameEntry *best = NULL;
    bool is_decorated = strcmp(name, plain) != 0;
    const char *initials = set->pattern_initials->str;
    const char wanted[] = {'*', *name, *plain, '\0'};
    // Most names are the project's own, and differ from a pattern in their first letter.
    for (const char *at = strpbrk(initials, wanted); at; at = strpbrk(at + 1, wanted)) {
        const NameEntry *entry = g_ptr_array_index(set->patterns, at - initials);
        if (best && entry->length < best->length) continue;
        if (pattern_matches(entry->name, name) || (is_decorated && pattern_matches(entry->name, plain)))
            best = entry;
    }
    return best;
}

static const NameEntry *find_entry(const ModelSet *set, const char *name, const char *plain) {
    const NameEntry *entry = g_hash_table_lookup(set->exact, name);
    if (!entry) entry = g_hash_table_lookup(set->exact, plain);
    return entry ? entry : longest_pattern(set, name, plain);
}

static bool lends_a_buffer(const Model *model) {
    for (uint32_t i = 0; i < model->effect_count; i++)
        if (model->effects[i].kind == EFFECT_LEND && model->effects[i].source.argument != MODEL_NOWHERE)
            return true;
    return false;
}

static const Listed *best_listed(const GArray *list, const NameEntry *entry, const char *name,
                                 const char *plain) {
    const Listed *best = NULL;
    for (guint i = 0; i < list->len; i++) {
        const Listed *listed = &g_array_index(list, Listed, i);
        if (listed->origin != entry->origin || (best && listed->rank < best->rank)) continue;
        if (pattern_matches(listed->name, name) || pattern_matches(listed->name, plain)) best = listed;
    }
    return best;
}

// Where the file does not say, a function counts as reviewed if it is named in full. A pattern also covers
// setters and callbacks that its author never saw.
static bool uses_end(const ModelSet *set, const NameEntry *entry, const char *name, const char *plain) {
    const Listed *best = best_listed(set->uses, entry, name, plain);
    return best ? best->do_end : !name_is_pattern(entry->name) && !lends_a_buffer(entry->model);
}

// Messages name the call as people write it, so a model carries that name and not a pattern.
static Model *resolve(ModelSet *set, const char *name) {
    g_autofree char *plain = name_undecorated(name);
    const NameEntry *entry = find_entry(set, name, plain);
    if (!entry || !entry->model) return NULL;
    Model *model = arena_copy(set->arena, entry->model, sizeof *model);
    model->name = name_is_pattern(entry->name) ? name : entry->name;
    model->library = entry->origin;
    model->uses_end = uses_end(set, entry, name, plain);
    const Listed *listed = best_listed(set->queueings, entry, name, plain);
    model->queueing = listed ? listed->queueing : NULL;
    model->is_per_thread = g_str_has_suffix(name, "_ptsz") || g_str_has_suffix(name, "_ptds");
    return model;
}

const Model *model_set_find(ModelSet *set, const char *name) {
    void *model = NULL;
    if (g_hash_table_lookup_extended(set->resolved, name, NULL, &model)) return model;
    const char *key = arena_strdup(set->arena, name);
    model = resolve(set, key);
    g_hash_table_insert(set->resolved, (char *)key, model);
    return model;
}

bool model_set_never_waits(const ModelSet *set, const char *name) {
    for (guint i = 0; i < set->never_waiting->len; i++)
        if (pattern_matches(set->never_waiting->pdata[i], name)) return true;
    return false;
}
