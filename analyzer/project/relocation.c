// Each path votes for the move that keeps the longest tail of it.
#include "project/relocation.h"

#include "project/folders.h"

#include <string.h>

enum { MAX_VOTERS = 500 };

typedef struct {
    Relocation move;
    size_t votes;
} Candidate;

static Relocation vote_of(Arena *arena, const char *path, const GPtrArray *folders) {
    for (const char *tail = path; tail; tail = strchr(tail + 1, '/'))
        for (guint i = 0; i < folders->len; i++)
            if (folder_has(folders->pdata[i], tail))
                return (Relocation){arena_printf(arena, "%.*s", MAX((int)(tail - path), 1), path),
                                    arena_strdup(arena, folders->pdata[i])};
    return (Relocation){0};
}

static Candidate *candidate_for(GArray *candidates, Relocation move) {
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *known = &g_array_index(candidates, Candidate, i);
        if (g_str_equal(known->move.from, move.from) && g_str_equal(known->move.to, move.to)) return known;
    }
    g_array_append_vals(candidates, &(Candidate){move, 0}, 1);
    return &g_array_index(candidates, Candidate, candidates->len - 1);
}

Relocation relocation_find(Arena *arena, const GPtrArray *paths, const GPtrArray *folders) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    Candidate best = {0};
    for (guint i = 0; i < paths->len; i += 1 + (paths->len / MAX_VOTERS)) {
        Relocation move = vote_of(arena, paths->pdata[i], folders);
        Candidate *candidate = move.from ? candidate_for(candidates, move) : NULL;
        if (candidate && ++candidate->votes > best.votes) best = *candidate;
    }
    return best.move;
}

char *relocated_path(Relocation relocation, const char *name, const char *folder) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (!relocation.from || !path_is_within(path, relocation.from)) return g_steal_pointer(&path);
    char *moved = g_build_filename(relocation.to, path + strlen(relocation.from), NULL);
    // A project that was mounted at `/` or `/usr` did not bring the system's headers along.
    if (g_file_test(moved, G_FILE_TEST_EXISTS) || !g_file_test(path, G_FILE_TEST_EXISTS)) return moved;
    g_free(moved);
    return g_steal_pointer(&path);
}
