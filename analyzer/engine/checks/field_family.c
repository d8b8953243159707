// A function fills a field with a buffer that another function's release of that field cannot release.
#include "engine/checks/checks.h"
#include "engine/link/linker.h"
#include "engine/ownership/owners.h"
#include "engine/ownership/variants.h"
#include "engine/state/holders.h"
#include "engine/state/lifetime.h"
#include "engine/state/spell.h"

// The global or the field that holds the struct, or NULL if that is not known.
static const void *home_of_released(const FieldRelease *release) {
    if (!release->summary) return NULL;
    const SavedTerm *terms = release->summary->terms, *term = &terms[release->base];
    while (term->kind == TERM_INITIAL || term->kind == TERM_ELEMENT || term->kind == TERM_DECAY)
        term = &terms[term->left];
    return term->kind == TERM_GLOBAL || term->kind == TERM_FIELD ? term->entity : NULL;
}

static const void *home_of_filled(const OwningPath *path) {
    if (path->link_count > 1) return path->links[1].address->entity;
    const Term *term = path->links[0].address->left;
    while (term->kind == TERM_INITIAL || term->kind == TERM_ELEMENT || term->kind == TERM_DECAY)
        term = term->left;
    return term->kind == TERM_GLOBAL || term->kind == TERM_FIELD ? term->entity : NULL;
}

// A struct may have a host's and a device's instance, each in a place of its own.
static Pairing pair_by_place(const FieldRelease *release, const OwningPath *path) {
    const void *released = home_of_released(release), *filled = home_of_filled(path);
    if (!released || !filled) return PAIRING_UNKNOWN;
    return released == filled ? PAIRED : UNPAIRED;
}

// The buffer has a release of its own for the same occasion, through any field that holds it.
static bool has_own_release(const FieldRelease *wrong, const Track *buffer) {
    for (const Holder *holder = buffer->holders; holder; holder = holder->next) {
        const Field *field = term_last_field(holder->address);
        for (const FieldRelease *own = field && field->row ? field->row->releases : NULL; own;
             own = own->next_in_row)
            if (own->function != wrong->function && own->is_refilled == wrong->is_refilled && own->effect &&
                effect_accepts(own->effect, buffer->lineage.family))
                return true;
    }
    return false;
}

static bool fills_with_accepted(const Function *filler, const FieldRelease *release) {
    for (const Fill *fill = filler->outcome->fills; fill; fill = fill->next)
        if (fill->field == release->field && effect_accepts(release->effect, fill->family)) return true;
    return false;
}

// Some objects do hold what the release expects: another function leaves that, or this function itself finds
// it there.
static bool is_right_for_others(const Frame *frame, const FieldRelease *wrong) {
    for (const FunctionList *filler = wrong->field->row->fillers; filler; filler = filler->next)
        if (filler->function != frame->function && fills_with_accepted(filler->function, wrong)) return true;
    for (const Variant *variant = variants_of(wrong->field); variant; variant = variant->next_of_record) {
        const FieldState *state =
            variant->constructor == frame->function ? NULL : variant_state(variant, wrong->field);
        if (state && state->family && effect_accepts(wrong->effect, state->family)) return true;
    }
    for (const FieldRelease *own = wrong->field->row->releases; own; own = own->next_in_row)
        if (own->function == frame->function && own->effect &&
            effect_accepts(own->effect, wrong->effect->families[0]))
            return true;
    return false;
}

// Where nothing pairs the two, the release is taken to be for another kind of object if the code shows such a
// kind. Who fills a field with host memory is not on record. Every object needs a destructor, but not a
// resize.
static bool may_be_for_other_kind(const Frame *frame, const FieldRelease *wrong, const Track *buffer) {
    bool is_hosts = effect_is_quiet(wrong->effect), has_other_kind = is_right_for_others(frame, wrong);
    // One function may make both kinds, by a virtual method whose twin releases each.
    if (has_own_release(wrong, buffer))
        return has_other_kind || is_hosts || fills_with_accepted(frame->function, wrong);
    if (wrong->function->outcome->is_destructor) return false;
    return has_other_kind || (is_hosts && wrong->is_refilled && frame->function->outcome->is_resize);
}

// The buffer's place has a release that suits it, or the other place is filled by someone.
static bool has_own_place(const FieldRelease *wrong, const Track *buffer) {
    for (const FieldRelease *own = wrong->field->row->releases; own; own = own->next_in_row)
        if (own->effect && effect_accepts(own->effect, buffer->lineage.family)) return true;
    for (const FunctionList *filler = wrong->field->row->fillers; filler; filler = filler->next)
        if (fills_with_accepted(filler->function, wrong)) return true;
    return effect_is_quiet(wrong->effect);
}

static bool has_own_release_in_place(const FieldRelease *wrong, const Track *buffer, const OwningPath *path) {
    for (const FieldRelease *own = wrong->field->row->releases; own; own = own->next_in_row)
        if (own->effect && effect_accepts(own->effect, buffer->lineage.family) &&
            pair_by_place(own, path) != UNPAIRED)
            return true;
    return false;
}

// The function has the right release for some of the array's elements too, and picks by the index.
static bool picks_by_element(const FieldRelease *wrong, const Track *buffer, const Link *link) {
    for (const FieldRelease *own = link->cell != link->address ? wrong->field->row->releases : NULL; own;
         own = own->next_in_row)
        if (own->function == wrong->function && own->hops == wrong->hops && own->effect &&
            effect_accepts(own->effect, buffer->lineage.family))
            return true;
    return false;
}

static bool meets(Frame *frame, const FieldRelease *release, const Track *buffer, const OwningPath *path) {
    const Link *link = &path->links[0];
    Pairing by_place = pair_by_place(release, path);
    if (release->function == frame->function || (by_place == UNPAIRED && has_own_place(release, buffer)))
        return false;
    Guard wrong = owners_condition_at(frame, release, release->surely, link);
    if (!owners_certain(frame, both(frame, path->guard, wrong), unless(frame, path->guard, wrong)))
        return false;
    Pairing pairing = variant_pairing(frame, link->address->left, release->function);
    if (pairing == UNPAIRED || units_are_rivals(frame->function->unit, release->function->unit)) return false;
    if (pairing == PAIRED || (by_place == PAIRED && !has_own_release_in_place(release, buffer, path)) ||
        !may_be_for_other_kind(frame, release, buffer))
        return true;
    frame_list(frame, buffer, (Cause){REASON_OTHER_KIND, false, function_symbol(release->function)},
               *release->step);
    return false;
}

static bool check_family(Frame *frame, const Track *buffer, const OwningPath *path) {
    const Link *link = &path->links[0];
    const Field *field = link->address->entity;
    if (!field->row || owners_is_claimed(buffer, field)) return false;
    for (const FieldRelease *const *each = owners_releases_at(frame, link); *each; each++) {
        const FieldRelease *release = *each;
        if (!release->effect || release->hops != link->hops ||
            effect_accepts(release->effect, buffer->lineage.family))
            continue;
        if (picks_by_element(release, buffer, link) || !meets(frame, release, buffer, path)) continue;
        const char *name = release->spelling ? release->spelling : spell_pointer(frame, buffer->term);
        Incident *open = incident_open(frame, INCIDENT_WRONG_RELEASE, buffer, name);
        open->at = release->step;
        open->owning_field = field;
        return true;
    }
    return false;
}

// The buffer then gets no finding for being left out.
static void on_owners_known(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || track->misuse || track->lineage.is_reported) continue;
        OwningPath paths[MAX_PATHS];
        uint32_t count = owners_find_paths(frame, track, paths);
        for (uint32_t i = 0; i < count && !track->lineage.is_reported; i++)
            track->lineage.is_reported = check_family(frame, track, &paths[i]);
    }
}

// A path that shows both the acquisition and the release tells the better story.
static bool is_seen_on_path(const GPtrArray *incidents, const Incident *from_table) {
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *other = incidents->pdata[i];
        if (other->is_from_table || other->is_dropped || other->kind != INCIDENT_WRONG_RELEASE) continue;
        if (step_innermost(other->at)->instruction == step_innermost(from_table->at)->instruction &&
            step_passes_through(other->buffers[0].acquired, from_table->buffers[0].acquired))
            return true;
    }
    return false;
}

static void on_program_end(G_GNUC_UNUSED const Program *program, const GPtrArray *incidents) {
    for (guint i = 0; i < incidents->len; i++) {
        Incident *open = incidents->pdata[i];
        if (open->is_from_table && open->kind == INCIDENT_WRONG_RELEASE)
            open->is_dropped = is_seen_on_path(incidents, open);
    }
}

const Subscriber CHECK_FIELD_FAMILY = {.on_owners_known = on_owners_known, .on_program_end = on_program_end};
