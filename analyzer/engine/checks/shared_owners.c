// Ends the objects whose shared owners have all gone, so that what is left to be called lost has an owner
// that is lost itself, or is in a circle of owners.
#include "engine/checks/checks.h"
#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/outcome.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"

#include <string.h>

enum { MAX_CIRCLE = 6, MAX_NESTING = 3 };

typedef struct Orphan {
    Track *buffer;
    struct Orphan *next;
} Orphan;

// ---- A buffer is released with its last owner

// The instruction's other stores may give it a new owner, so it is looked at afterwards.
static void on_store(Frame *frame, const Store *store) {
    if (!term_is_shared_cell(store->address) || !store->address->cell) return;
    const Term *next = value_single(store->value);
    if (next && term_is_blank(next)) return;
    EACH_CHOICE(old, store->address->cell) {
        Track *buffer = old->term->track;
        if (track_is_managed(buffer) && track_is_buffer(buffer) &&
            overlap(frame, old->guard, on_path(frame, store->guard)))
            frame->orphans = arena_copy(frame->arena, &(Orphan){buffer, frame->orphans}, sizeof(Orphan));
    }
}

static void on_owner_dropped(Frame *frame, G_GNUC_UNUSED const IrInstruction *instruction) {
    for (const Orphan *orphan = frame->orphans; orphan; orphan = orphan->next) {
        Track *buffer = orphan->buffer;
        Guard unowned = unless(frame, sharing_unowned(frame, buffer), buffer->unreferenced);
        Release release = {.effect = frame->program->drop};
        if (overlap(frame, unowned, buffer->released))
            RAISE(frame, on_release, buffer->term, unowned, &release);
        if (unowned) lifetime_log_release(frame, buffer, unowned, &release);
    }
    frame->orphans = NULL;
}

// ---- Any other object goes unseen, with all that it holds

// Where a shared cell in a block that has not gone still points to it.
static Guard pinned(const Frame *frame, const Track *object, const Guard *ended) {
    Guard held = GUARD_NEVER;
    for (const Holder *holder = object->holders; holder; holder = holder->next) {
        const Track *block = holder->address->root->track;
        if (term_is_shared_cell(holder->address) && track_is_object(block))
            held = either(frame, held,
                          unless(frame, both(frame, holder->guard, block->acquired),
                                 either(frame, block->released, ended[block->index])));
    }
    return held;
}

static Guard inside_ended(const Frame *frame, const Track *track, const Guard *ended) {
    Guard inside = GUARD_NEVER;
    for (const Holder *holder = track->holders; holder; holder = holder->next) {
        const Track *block = holder->address->root->track;
        if (track_is_object(block) && holder->pointer->kind != TERM_VIEW)
            inside = either(frame, inside, both(frame, holder->guard, ended[block->index]));
    }
    return inside;
}

// By track: where it went with a shared object that was not seen to be destroyed.
static void find_ended(Frame *frame, Guard paths, Guard *ended) {
    for (bool has_changed = true; has_changed && !guards_exhausted(frame->guards);) {
        has_changed = false;
        EACH_TRACK(track, frame) {
            if (!track_is_object(track)) continue;
            Guard lost = unless(frame, both(frame, paths, track->acquired),
                                either(frame, track->released, track->reached));
            if (!lost) continue;
            Guard now = track->lineage.is_managed ? unless(frame, lost, pinned(frame, track, ended))
                                                  : both(frame, lost, inside_ended(frame, track, ended));
            has_changed |= now != ended[track->index];
            ended[track->index] = now;
        }
    }
}

static const Field *field_holding(const Track *buffer) {
    for (const Holder *holder = buffer->holders; holder; holder = holder->next)
        if (holder->address->root->kind == TERM_OBJECT && term_last_field(holder->address))
            return term_last_field(holder->address);
    return NULL;
}

// A buffer inside is its field's affair, and is listed if no code releases that field.
static void end_track(Frame *frame, Track *track, Guard ended) {
    const Field *field = track->lineage.claimed ? NULL : field_holding(track);
    if (field && field->owner && !track->lineage.is_managed)
        track->lineage.claimed = arena_copy(frame->results, &(FieldList){field, NULL}, sizeof(FieldList));
    bool is_sure = track->lineage.is_managed || !track_is_buffer(track);
    doors_restore(frame, track, ended, is_sure ? HANDED_OVER : because(REASON_NO_DESTRUCTOR));
}

// ---- Circles

typedef struct {
    Track *start;
    uint32_t length;
    const Term *cells[MAX_CIRCLE]; // each lies in the object that the next one points to
} Circle;

// Returns where the way from the track back to the circle's start is closed.
static Guard close_circle(Frame *frame, Circle *circle, const Track *track, Guard guard) {
    for (const Holder *holder = track->holders; holder && circle->length < MAX_CIRCLE;
         holder = holder->next) {
        const Track *block = holder->address->root->track;
        bool owns = track->lineage.is_managed
                        ? term_is_shared_cell(holder->address)
                        : holder->address->kind == TERM_FIELD && field_is_storage(holder->address->entity);
        guards_spend(frame->guards, 1);
        if (!owns || !track_is_object(block) || guards_exhausted(frame->guards)) continue;
        Guard held = unless(frame, both(frame, guard, holder->guard), block->released);
        circle->cells[circle->length++] = holder->address;
        if (held && block != circle->start) held = close_circle(frame, circle, block, held);
        if (held) return held;
        circle->length--;
    }
    return GUARD_NEVER;
}

static bool is_on_circle(const Circle *circle, const Term *block) {
    for (uint32_t i = 0; i < circle->length; i++)
        if (circle->cells[i]->root == block) return true;
    return false;
}

// A live buffer that one of its objects holds, itself or in a part that it owns.
static bool is_held_by(const Circle *circle, const Track *track, unsigned depth) {
    for (const Holder *holder = track->holders; holder && depth < MAX_NESTING; holder = holder->next) {
        const Term *root = holder->address->root;
        if (root->kind == TERM_OBJECT &&
            (is_on_circle(circle, root) || is_held_by(circle, root->track, depth + 1)))
            return true;
    }
    return false;
}

static const char *spell_circle(Frame *frame, const Circle *circle) {
    const char *chain = NULL;
    for (uint32_t i = circle->length; i-- > 0;) {
        const Term *part = circle->cells[i];
        while (part != part->root && (part->kind != TERM_FIELD || field_is_storage(part->entity)))
            part = part->left;
        if (part == part->root) continue;
        const char *name = ((const Field *)part->entity)->name;
        chain = chain ? arena_printf(frame->results, "%s → `%s`", chain, name)
                      : arena_printf(frame->results, "`%s`", name);
    }
    return chain ? chain : "its members";
}

static void report_circle(Frame *frame, const Circle *circle, Guard lost) {
    EACH_TRACK(buffer, frame) {
        if (!track_is_buffer(buffer) || buffer->is_judged || buffer->lineage.is_reported ||
            !unless(frame, both(frame, lost, buffer->acquired),
                    either(frame, buffer->released, buffer->reached)) ||
            !is_held_by(circle, buffer, 0))
            continue;
        const char *name = spell_pointer(frame, circle->start->term);
        if (g_str_has_suffix(name, ".get()"))
            name = arena_printf(frame->results, "%.*s", (int)(strlen(name) - strlen(".get()")), name);
        Incident *open = incident_open(frame, INCIDENT_CYCLE, buffer, name);
        open->is_shared = true;
        open->chain = spell_circle(frame, circle);
        open->received = step_keep(frame->results, circle->start->acquired_at);
        return;
    }
}

// A circle that nothing else reaches is one finding, at its oldest object.
static void check_circles(Frame *frame, Guard paths) {
    EACH_TRACK(track, frame) {
        if (!track_is_managed(track)) continue;
        Guard exists = both(frame, paths, track->acquired);
        Circle circle = {.start = track};
        Guard lost =
            unless(frame, exists, either(frame, track->reached, either(frame, track->released, track->gone)));
        if (lost) lost = close_circle(frame, &circle, track, lost);
        if (!lost || !frame_certain(frame, lost, unless(frame, exists, lost))) continue;
        if (!track->is_judged) report_circle(frame, &circle, lost);
        EACH_TRACK(twin, frame) twin->is_judged |= track_same_site(twin, track);
        hand_over(frame, track->term, lost);
    }
}

static void on_ending(Frame *frame, const Ending *ending) {
    bool has_any = false;
    EACH_TRACK(track, frame) has_any |= track_is_managed(track);
    if (!has_any) return;
    g_autofree Guard *ended = g_new0(Guard, frame->tracks->len);
    find_ended(frame, ending->paths, ended);
    EACH_TRACK(track, frame) {
        if (ended[track->index]) end_track(frame, track, ended[track->index]);
    }
    check_circles(frame,
                  unless(frame, ending->paths,
                         frame->function->is_main && !ending->run ? ending->in_variables : GUARD_NEVER));
}

const Subscriber CHECK_SHARED_OWNERS = {.on_store = on_store,
                                        .on_owner_dropped = on_owner_dropped,
                                        .on_iteration_end = on_ending,
                                        .on_process_end = on_ending,
                                        .on_function_end = on_ending};
