// Reads the saved conditions of a field's releases with one flag at a given value.
#include "engine/ownership/flags.h"

#include "engine/ownership/owners.h"

// The number that a saved term reads from the release's own struct, or NULL.
static const Field *flag_read_by(const FieldRelease *release, uint32_t term) {
    const SavedTerm *terms = release->summary->terms, *address = &terms[terms[term].left];
    if (terms[term].kind != TERM_INITIAL || address->kind != TERM_FIELD || address->left != release->base)
        return NULL;
    return ((const Field *)address->entity)->is_number ? address->entity : NULL;
}

typedef struct {
    const FieldRelease *release;
    const Field *flag;
    int64_t value;
    bool *is_seen; // by node
} Trial;

static bool can_hold(const Trial *trial, Guard guard) {
    if (guard <= GUARD_ALWAYS) return guard == GUARD_ALWAYS;
    if (trial->is_seen[guard]) return false;
    trial->is_seen[guard] = true;
    const GuardNode *node = &trial->release->summary->guards[guard];
    if (flag_read_by(trial->release, node->symbol) == trial->flag)
        return can_hold(trial, trial->value <= node->bound ? node->low : node->high);
    return can_hold(trial, node->low) || can_hold(trial, node->high);
}

static bool stops(const FieldRelease *release, const Field *flag, int64_t value) {
    g_autofree bool *is_seen = g_new0(bool, release->summary->guard_count);
    return !can_hold(&(Trial){release, flag, value, is_seen}, release->may);
}

static bool stops_every_release(const Field *field, const Field *flag, int64_t value) {
    for (const FieldRelease *release = field->row->releases; release; release = release->next_in_row)
        if (release->summary && release->effect && !stops(release, flag, value)) return false;
    return true;
}

bool field_has_ownership_flag(const Field *field) {
    const FieldRelease *release = owners_any_release(field);
    while (release && !(release->summary && release->effect)) release = release->next_in_row;
    for (uint32_t term = 1; release && term < release->summary->term_count; term++) {
        const Field *flag = flag_read_by(release, term);
        if (flag && (stops_every_release(field, flag, 0) || stops_every_release(field, flag, 1))) return true;
    }
    return false;
}

bool release_needs_low_level(const FieldRelease *release) {
    for (uint32_t term = 1; term < release->summary->term_count; term++) {
        const Field *level = flag_read_by(release, term);
        if (level && stops(release, level, INT32_MAX) && !stops(release, level, 0)) return true;
    }
    return false;
}
