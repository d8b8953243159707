#include "project/wrappers.h"

#include <string.h>

typedef struct Name {
    Word word; // first, so that a Word finds its Name in the table
    struct Use *users;
    struct Use *uses; // by its definitions, of names that may acquire or release
    bool is_api;
    bool is_wrapper; // in some build; also true of the API
    bool returns_object;
    unsigned visit;
} Name;

// One name in the definition of another.
typedef struct Use {
    Name *user, *used;
    const Branches *branches;
    size_t offset;
    struct Use *next_user, *next_use;
} Use;

struct Wrappers {
    Arena *arena;
    LifetimeCalls calls;
    GHashTable *names; // a set of Name
    GPtrArray *apis;   // of Name
    unsigned visit;
};

Wrappers *wrappers_new(LifetimeCalls calls) {
    Arena *arena = arena_new();
    Wrappers *wrappers = ARENA_NEW(arena, Wrappers);
    *wrappers = (Wrappers){arena, calls, g_hash_table_new(word_hash, words_match), g_ptr_array_new(), 0};
    return wrappers;
}

void wrappers_free(Wrappers *wrappers) {
    g_hash_table_unref(wrappers->names);
    g_ptr_array_unref(wrappers->apis);
    arena_free(wrappers->arena);
}

static void mark_api(Wrappers *wrappers, Name *name) {
    if (!name->is_api) g_ptr_array_add(wrappers->apis, name);
    name->is_api = name->is_wrapper = true;
}

// Its text is copied, since a question may be about a text that does not last.
static Name *name_of(Wrappers *wrappers, Word word) {
    Name *name = g_hash_table_lookup(wrappers->names, &word);
    if (name) return name;
    name = ARENA_NEW(wrappers->arena, Name);
    char *text = memcpy(arena_alloc(wrappers->arena, word.length + 1), word.start, word.length);
    name->word = (Word){.start = text, .length = word.length};
    g_hash_table_add(wrappers->names, name);
    LifetimeCalls calls = wrappers->calls;
    if (gpu_api_of_lifetime_call(text) || (calls.knows && calls.knows(text, calls.context)))
        mark_api(wrappers, name);
    return name;
}

static Name *name_used_by(Wrappers *wrappers, const Mention *mention) {
    const CallText *call = mention->call;
    Name *full =
        call && call->full_name.length > mention->word.length ? name_of(wrappers, call->full_name) : NULL;
    return full && full->is_api ? full : name_of(wrappers, mention->word);
}

// A function that makes a handle once and hands out the same one leaves its callers nothing to release.
static bool fills_singleton(const Mention *mention) {
    const CallText *call = mention->call;
    Word kept = mention->owner->returned_static;
    return call && kept.length && words_equal(kept, call->passes_address ? call->argument : call->target);
}

void wrappers_add(Wrappers *wrappers, const GArray *mentions, const Branches *branches) {
    Name *user = NULL;
    for (guint i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        if (mention->kind != MENTION_USE && mention->kind != MENTION_ANNOTATION) continue;
        if (!mention->owner || !mention->owner->name.length || fills_singleton(mention)) continue;
        if (!user || !words_equal(user->word, mention->owner->name))
            user = name_of(wrappers, mention->owner->name);
        Name *used = name_used_by(wrappers, mention);
        user->returns_object |= !mention->owner->returns_number;
        if (mention->kind == MENTION_ANNOTATION) mark_api(wrappers, user);
        Use *use = ARENA_NEW(wrappers->arena, Use);
        *use = (Use){user, used, branches, mention->offset, used->users, NULL};
        used->users = use;
    }
}

void wrappers_link(Wrappers *wrappers) {
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(wrappers->apis, NULL, NULL);
    for (guint i = 0; i < pending->len; i++) {
        for (Use *use = ((Name *)pending->pdata[i])->users; use; use = use->next_user) {
            use->next_use = use->user->uses;
            use->user->uses = use;
            if (!use->user->is_wrapper) g_ptr_array_add(pending, use->user);
            use->user->is_wrapper = true;
        }
    }
}

static bool reaches_api(Wrappers *wrappers, Name *start, const MacroKnowledge *macros) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, start);
    start->visit = ++wrappers->visit;
    for (guint i = 0; i < pending->len; i++) {
        const Name *name = pending->pdata[i];
        if (name->is_api) return true;
        for (const Use *use = name->uses; use; use = use->next_use) {
            if (use->used->visit == wrappers->visit ||
                branch_truth(branch_at(use->branches, use->offset), macros) == TRUTH_NO)
                continue;
            use->used->visit = wrappers->visit;
            g_ptr_array_add(pending, use->used);
        }
    }
    return false;
}

bool wrappers_include(Wrappers *wrappers, const Mention *use, const MacroKnowledge *macros) {
    Name *known = name_used_by(wrappers, use);
    return known->is_wrapper && (!macros || reaches_api(wrappers, known, macros));
}

// `cudaMalloc(&p, n)`, `status = cudaFree(p)`, `p = make(n)` and `pool_put(p)`.
Word wrappers_buffer_of(Wrappers *wrappers, const Mention *use) {
    const CallText *call = use->call;
    if (!call) return (Word){0};
    const Name *name = name_used_by(wrappers, use);
    bool returns_status = gpu_api_of_name(name->word.start) == GPU_CUDA;
    if (call->passes_address || returns_status) return call->argument;
    if (call->target.length) return name->is_api || name->returns_object ? call->target : (Word){0};
    return name->is_api ? call->argument : (Word){0};
}
