// Ends the objects whose shared owners have all gone, so that what is left to be called lost has an owner
// that is lost itself, or is in a circle of owners.
#include "engine/checks/checks.h"
#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/sharing.h"
#include "engine/state/value.h"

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

static void on_ending(Frame *frame, const Ending *ending) {
    bool has_any = false;
    EACH_TRACK(track, frame) has_any |= track_is_managed(track);
    if (!has_any) return;
    g_autofree Guard *ended = g_new0(Guard, frame->tracks->len);
    find_ended(frame, ending->paths, ended);
    EACH_TRACK(track, frame) {
        if (ended[track->index]) end_track(frame, track, ended[track->index]);
    }
}

const Subscriber CHECK_SHARED_OWNERS = {.on_store = on_store,
                                        .on_owner_dropped = on_owner_dropped,
                                        .on_iteration_end = on_ending,
                                        .on_process_end = on_ending,
                                        .on_function_end = on_ending};
