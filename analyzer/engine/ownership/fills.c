// Finds the fields that own a function's buffers when it returns, and puts them on record.
#include "engine/logic/algebra.h"
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/sharing.h"
#include "engine/state/spell.h"
#include "engine/state/value.h"

typedef struct {
    Frame *frame;
    OwningPath *paths;
    uint32_t count;
    bool is_unclear;
} PathFinder;

static bool add_links(OwningPath *path, const Holder *holder, Track *holding, unsigned *hops) {
    Track *element = path->element;
    if (term_last_field(holder->address))
        path->element = NULL;
    else if (!element)
        path->element = holding;
    for (Term *part = holder->address; part != part->root; part = part->left) {
        if (part->kind != TERM_FIELD) continue;
        if (path->link_count == PATH_MAX_LINKS || !((const Field *)part->entity)->owner) return false;
        path->links[path->link_count] =
            (Link){part, holding, element, holder->address, path->link_count ? HOPS_DEEP : *hops};
        path->link_count++;
    }
    return true;
}

// The fields above a pointer of the caller's were filled by someone else; only the nearest is taken. A
// standard container's storage goes with the field that holds the container.
static void add_callers_link(OwningPath *path, const Holder *holder, Track *holding, unsigned hops) {
    Term *storage = holder->address->root;
    if (path->link_count && path->link_count < PATH_MAX_LINKS && storage->kind == TERM_INITIAL &&
        term_is_field_of_kind(storage->left, IR_ELEMENTS) && storage->left->left->kind == TERM_FIELD)
        path->links[path->link_count++] =
            (Link){storage->left->left, holding, NULL, holder->address, HOPS_DEEP};
    for (Term *part = holder->address->root; !path->link_count && part && part->kind != TERM_FRESH;
         part = part->left) {
        hops += part->kind == TERM_INITIAL;
        if (part->kind != TERM_FIELD) continue;
        path->links[path->link_count++] = (Link){part, holding, NULL, holder->address, hops};
        if (field_is_storage(part->entity) && part->left->kind == TERM_FIELD)
            path->links[path->link_count++] = (Link){part->left, holding, NULL, holder->address, HOPS_DEEP};
    }
}

static void finish_path(PathFinder *finder, OwningPath *path, const Term *root) {
    path->root = root;
    if (finder->count == MAX_PATHS || !path->link_count)
        finder->is_unclear = true;
    else
        finder->paths[finder->count++] = *path;
}

// Every pointer to the buffer has been moved along it, as one is that is rounded up to a page.
static bool is_only_pointed_into(Frame *frame, const Track *buffer) {
    for (const Holder *holder = buffer->holders; holder; holder = holder->next)
        if (holder->pointer->kind != TERM_ELEMENT && holders_reach(frame, holder->address)) return false;
    return !buffer->gone;
}

static void extend(PathFinder *finder, Track *track, OwningPath from, unsigned hops) {
    if (track->term->is_visited) return;
    track->term->is_visited = true;
    for (const Holder *holder = track->holders; holder && !finder->is_unclear; holder = holder->next) {
        // The address of an embedded struct stands for the whole, as a base class does; and one block may
        // hold two arrays.
        bool is_part = holder->pointer->kind == TERM_FIELD || holder->pointer->kind == TERM_ELEMENT;
        if (track_is_buffer(track)) is_part = is_only_pointed_into(finder->frame, track);
        if (holder->pointer != track->term && !is_part) continue;
        OwningPath path = from;
        if (path.link_count && path.links[path.link_count - 1].address == holder->pointer) path.link_count--;
        path.guard = both(finder->frame, both(finder->frame, from.guard, holder->guard),
                          holders_reach(finder->frame, holder->address));
        if (track_is_counted(track)) path.guard = unless(finder->frame, path.guard, holder->spare);
        if (!path.guard) continue;
        Term *root = holder->address->root;
        if (!add_links(&path, holder, track, &hops))
            finder->is_unclear = true;
        else if (root->kind == TERM_OBJECT &&
                 !((track_is_counted(root->track) || root->track->lineage.is_managed) && path.link_count))
            extend(finder, root->track, path, hops + 1);
        else {
            add_callers_link(&path, holder, track, hops);
            finish_path(finder, &path, root);
        }
    }
    track->term->is_visited = false;
}

// That owner releases it, with no help from the struct around.
static bool has_shared_owner(const Track *buffer) {
    for (const Holder *holder = buffer->holders; holder && track_is_counted(buffer); holder = holder->next)
        if (term_is_shared_cell(holder->address)) return true;
    return buffer->lineage.is_managed;
}

uint32_t owners_find_paths(Frame *frame, Track *buffer, OwningPath paths[MAX_PATHS]) {
    Guard live = unless(frame, both(frame, frame->returned, buffer->acquired),
                        either(frame, buffer->released, buffer->kept));
    PathFinder finder = {frame, paths, 0, false};
    if (live && buffer->reached && !has_shared_owner(buffer))
        extend(&finder, buffer, (OwningPath){.guard = live}, 1);
    return finder.is_unclear ? 0 : finder.count;
}

bool owners_is_claimed(const Track *buffer, const Field *field) {
    for (const FieldList *item = buffer->lineage.claimed; item; item = item->next)
        if (item->field == field) return true;
    return false;
}

static void add_fill(Frame *frame, const Field *field, const Family *family, bool creates_owner) {
    Fill *fill = frame->outcome->fills;
    while (fill && (fill->field != field || fill->family != family)) fill = fill->next;
    if (!fill) {
        fill = ARENA_NEW(frame->results, Fill);
        *fill = (Fill){.field = (Field *)field, .family = family, .next = frame->outcome->fills};
        frame->outcome->fills = fill;
    }
    fill->creates_owner |= creates_owner;
}

// Whether some objects that the function makes are left without the buffer.
static bool is_optional(const Frame *frame, const OwningPath *path) {
    const Track *owner = path->links[0].address->root->track;
    Guard made = track_is_object(owner) ? both(frame, owner->acquired, owner->reached) : GUARD_ALWAYS;
    return frame_successes(frame, unless(frame, both(frame, frame->returned, made), path->guard));
}

static void claim(Frame *frame, Track *buffer, const OwningPath *path) {
    for (const Link *link = path->links; link < path->links + path->link_count; link++) {
        const Field *field = link->address->entity;
        if (owners_is_claimed(buffer, field)) continue;

        TermKind root = link->address->root->kind;
        bool creates_owner =
            (root != TERM_INITIAL && root != TERM_GLOBAL) || frame->function->ir->role == IR_CONSTRUCTOR;
        add_fill(frame, field, buffer->lineage.family, creates_owner && !is_optional(frame, path));
        FieldList *claimed = ARENA_NEW(frame->results, FieldList);
        *claimed = (FieldList){field, buffer->lineage.claimed};
        buffer->lineage.claimed = claimed;
    }
}

// Directly, or by a wrapper that knows nothing of the struct.
static bool is_made_here(const Frame *frame, const Track *block) {
    const Step *inner = block->acquired_at.inner;
    const Summary *wrapper = inner ? frame_summary_of(frame, inner->function) : NULL;
    return !wrapper || !wrapper->creates_struct;
}

Record *owners_record_made_at(Frame *frame, const Term *block) {
    for (const Term *part = block->first_child; part; part = part->next_sibling)
        if (part->kind == TERM_FIELD && ((const Field *)part->entity)->owner)
            return ((const Field *)part->entity)->owner;
    const Value *result = term_local(&frame->terms, IR_RESULT)->cell;
    IrId declared = frame->function->ir->variables[IR_RESULT].record;
    bool is_returned =
        block->kind == TERM_OBJECT && !track_is_buffer(block->track) && result && value_is(result, block);
    return is_returned && declared != IR_NONE ? frame->function->unit->records[declared] : NULL;
}

static void note_created(Frame *frame, const Term *block) {
    Record *record = owners_record_made_at(frame, block);
    if (!record) return;
    RecordList created = {record, frame->outcome->created};
    frame->outcome->created = arena_copy(frame->results, &created, sizeof created);
}

void owners_record_fills(Frame *frame) {
    note_created(frame, term_local(&frame->terms, IR_RESULT));
    EACH_TRACK(track, frame) {
        if (track_is_object(track) && track->reached && is_made_here(frame, track))
            note_created(frame, track->term);
        OwningPath paths[MAX_PATHS];
        uint32_t count = track_is_buffer(track) ? owners_find_paths(frame, track, paths) : 0;

        for (uint32_t i = 0; i < count; i++) claim(frame, track, &paths[i]);
    }
}

void owners_claim_fills(Frame *frame) {
    owners_record_fills(frame);
    frame->outcome->fills = NULL;
    frame->outcome->created = NULL;
}
