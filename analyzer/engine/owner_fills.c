// Finds the fields that own a function's buffers when it returns, and puts them on record.
#include "engine/algebra.h"
#include "engine/holders.h"
#include "engine/owners.h"
#include "engine/spell.h"

enum { MIN_BUFFERS_OF_SETUP = 4 };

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

// The fields above a pointer of the caller's were filled by someone else; only the nearest is taken.
static void add_callers_link(OwningPath *path, const Holder *holder, Track *holding, unsigned hops) {
    for (Term *part = holder->address->root; !path->link_count && part; part = part->left) {
        hops += part->kind == TERM_INITIAL;
        if (part->kind == TERM_FIELD)
            path->links[path->link_count++] = (Link){part, holding, NULL, holder->address, hops};
        if (part->kind == TERM_FRESH) break;
    }
}

static void finish_path(PathFinder *finder, OwningPath *path, const Term *root) {
    path->root = root;
    if (finder->count == MAX_PATHS || !path->link_count)
        finder->is_unclear = true;
    else
        finder->paths[finder->count++] = *path;
}

static void extend(PathFinder *finder, Track *track, OwningPath from, unsigned hops) {
    if (track->term->is_visited) return;
    track->term->is_visited = true;
    for (const Holder *holder = track->holders; holder && !finder->is_unclear; holder = holder->next) {
        // The address of an embedded struct stands for the whole, as a base class does.
        if (holder->pointer != track->term && (holder->pointer->kind != TERM_FIELD || track_is_buffer(track)))
            continue;
        OwningPath path = from;
        if (path.link_count && path.links[path.link_count - 1].address == holder->pointer) path.link_count--;
        path.guard = both(finder->frame, both(finder->frame, from.guard, holder->guard),
                          holders_reach(finder->frame, holder->address));
        if (!path.guard) continue;
        Term *root = holder->address->root;
        if (!add_links(&path, holder, track, &hops))
            finder->is_unclear = true;
        else if (root->kind == TERM_OBJECT)
            extend(finder, root->track, path, hops + 1);
        else {
            add_callers_link(&path, holder, track, hops);
            finish_path(finder, &path, root);
        }
    }
    track->term->is_visited = false;
}

uint32_t owners_find_paths(Frame *frame, Track *buffer, OwningPath paths[MAX_PATHS]) {
    Guard live = unless(frame, both(frame, frame->returned, buffer->acquired),
                        either(frame, buffer->released, buffer->kept));
    PathFinder finder = {frame, paths, 0, false};
    if (live && buffer->reached) extend(&finder, buffer, (OwningPath){.guard = live}, 1);
    return finder.is_unclear ? 0 : finder.count;
}

bool owners_is_claimed(const Track *buffer, const Field *field) {
    for (const FieldList *item = buffer->lineage.claimed; item; item = item->next)
        if (item->field == field) return true;
    return false;
}

static void add_fill(Frame *frame, const Field *field, bool creates_owner) {
    Fill *fill = frame->outcome->fills;
    while (fill && fill->field != field) fill = fill->next;
    if (!fill) {
        fill = ARENA_NEW(frame->program->arena, Fill);
        *fill = (Fill){.field = (Field *)field, .next = frame->outcome->fills};
        frame->outcome->fills = fill;
    }
    fill->creates_owner |= creates_owner;
}

static bool is_taken_elsewhere(const Frame *frame, const Track *old) {
    for (const Holder *holder = old->holders; holder; holder = holder->next)
        if (holder->address != old->term->left && !term_is_loan(holder->address) &&
            holders_reach(frame, holder->address))
            return true;
    return false;
}

// It reads something of the caller's that this function writes, as a flag for "done once" would be.
static bool is_rewritten(const Term *term) {
    if (!term) return false;
    if (term->kind == TERM_INITIAL) return term->left->kind != TERM_LOCAL && term->left->cell;
    return term->kind >= TERM_SUM && (is_rewritten(term->left) || is_rewritten(term->right));
}

static bool is_kept_up(const void *terms, uint32_t symbol) {
    const Term *term = ((const Terms *)terms)->all[symbol];
    return !term_has(term, TERM_IS_LATE) && is_rewritten(term);
}

static bool is_same_next_time(const void *terms, uint32_t symbol) { return !is_kept_up(terms, symbol); }

static const Field *field_read_by(const Term *term, const Term *object) {
    if (!term) return NULL;
    if (term->kind == TERM_INITIAL) return term->left->root == object ? term_last_field(term->left) : NULL;
    const Field *field = term->kind >= TERM_SUM ? field_read_by(term->left, object) : NULL;
    return field || term->kind < TERM_SUM ? field : field_read_by(term->right, object);
}

static const Event *store_at(const Track *track, const Term *address) {
    const Event *event = track->events;
    while (event && !(event->kind == EVENT_STORED && event->address == address)) event = event->earlier;
    return event;
}

// It allocates a whole series of buffers for later, where a step allocates what it works with.
static bool only_sets_up(const Frame *frame, const Track *buffer) {
    uint32_t unused = 0;
    Guard together = buffer->acquired;
    EACH_TRACK(track, frame) {
        if (!track_is_buffer(track) || !track->reached || track->is_used) continue;
        Guard with_it = both(frame, together, track->acquired);
        if (!with_it) continue;
        together = with_it;
        unused++;
    }
    return unused >= MIN_BUFFERS_OF_SETUP;
}

static void open_refill(Frame *frame, Track *buffer, const Link *link, Guard bad) {
    const Event *store = store_at(buffer, link->cell);
    // A callee that makes the buffer and names the field has seen for itself what was there.
    if (!store || (store->named && store->step.instruction == buffer->acquired_at.instruction)) return;
    Case *open = outcome_open_case(frame, INCIDENT_LOST, buffer, spell_event(frame, store));
    const Step *step = step_keep(frame->program->arena, store->step);
    open->incident.overwritten = store->named ? step_innermost(step) : step;
    open->incident.is_refill = true;
    open->field = link->address->entity;
    open->is_dropped = true;
    Refill *refill = link->cell->refill = ARENA_NEW(frame->program->arena, Refill);
    *refill = (Refill){.pending = open, .next = frame->outcome->refills};
    // A function that clears the field first, or sets the object up, takes it to hold nothing yet.
    refill->is_untested =
        !link->cell->nulled_at.instruction && !only_sets_up(frame, buffer) &&
        guard_forget(frame->guards, bad, is_same_next_time, &frame->terms) ==
            guard_not(frame->guards,
                      term_is_zero(&frame->terms, term_unary(&frame->terms, TERM_INITIAL, link->cell)));
    refill->is_sized_by_call = term_varies_by_call(buffer->size);
    refill->size_field = field_read_by(buffer->size, link->cell->root);
    frame->outcome->refills = refill;
}

// The new buffer replaces what the caller had in the field, which may be a live one.
static void note_refill(Frame *frame, Track *buffer, const OwningPath *path) {
    const Link *link = &path->links[0];
    const Refill *known = link->cell->refill;
    if (link->cell != link->address || (known && known->pending) ||
        frame->function->ir->role == IR_CONSTRUCTOR)
        return;
    if (link->cell->root->kind != TERM_INITIAL || link->cell->left->cell) return;
    Term *block = term_block(&frame->terms, link->cell->root);
    if (block->cell) return;
    Term *old = term_unary(&frame->terms, TERM_INITIAL, link->cell);
    Guard safe = term_is_zero(&frame->terms, old);
    if (old->track && is_taken_elsewhere(frame, old->track)) return;
    if (old->track) safe = either(frame, safe, either(frame, old->track->released, old->track->gone));
    // A capacity or a flag that this function keeps up may stand for "there is a buffer".
    if (old->track)
        safe =
            either(frame, safe, guard_forget(frame->guards, old->track->released, is_kept_up, &frame->terms));
    if (link->cell->root->track) safe = either(frame, safe, link->cell->root->track->kept);
    Guard bad = frame_certain(frame, unless(frame, path->guard, safe), both(frame, path->guard, safe));
    if (bad) open_refill(frame, buffer, link, bad);
}

// Whether some objects that the function makes are left without the buffer.
static bool is_optional(const Frame *frame, const OwningPath *path) {
    const Track *owner = path->links[0].address->root->track;
    Guard made = track_is_object(owner) ? both(frame, owner->acquired, owner->reached) : GUARD_ALWAYS;
    return frame_successes(frame, unless(frame, both(frame, frame->returned, made), path->guard));
}

// A field that shares its buffer with another may be a mere alias.
static void claim(Frame *frame, Track *buffer, const OwningPath *path, bool is_shared) {
    for (const Link *link = path->links; link < path->links + path->link_count; link++) {
        const Field *field = link->address->entity;
        if (owners_is_claimed(buffer, field)) continue;
        if (link == path->links && !is_shared) note_refill(frame, buffer, path);
        TermKind root = link->address->root->kind;
        bool creates_owner =
            (root != TERM_INITIAL && root != TERM_GLOBAL) || frame->function->ir->role == IR_CONSTRUCTOR;
        add_fill(frame, field, creates_owner && !is_optional(frame, path));
        FieldList *claimed = ARENA_NEW(frame->program->arena, FieldList);
        *claimed = (FieldList){field, buffer->lineage.claimed};
        buffer->lineage.claimed = claimed;
    }
}

// Directly, or by a wrapper that knows nothing of the struct.
static bool is_made_here(const Track *block) {
    const Step *inner = block->acquired_at.inner;
    return !inner || !inner->function->outcome || !inner->function->outcome->created;
}

// A block that the caller gets is an object of the struct whose fields were written into it.
static void note_created(Frame *frame, const Term *block) {
    const Term *part = block->first_child;
    while (part && !(part->kind == TERM_FIELD && ((const Field *)part->entity)->owner))
        part = part->next_sibling;
    if (!part) return;
    RecordList *created = ARENA_NEW(frame->program->arena, RecordList);
    *created = (RecordList){((const Field *)part->entity)->owner, frame->outcome->created};
    frame->outcome->created = created;
}

void owners_record_fills(Frame *frame) {
    note_created(frame, term_local(&frame->terms, IR_RESULT));
    EACH_TRACK(track, frame) {
        if (track_is_object(track) && track->reached && is_made_here(track)) note_created(frame, track->term);
        OwningPath paths[MAX_PATHS];
        uint32_t count = track_is_buffer(track) ? owners_find_paths(frame, track, paths) : 0;
        bool is_shared = false;
        for (uint32_t i = 1; i < count; i++)
            is_shared |= paths[i].links[0].address->entity != paths[0].links[0].address->entity;
        for (uint32_t i = 0; i < count; i++) claim(frame, track, &paths[i], is_shared);
    }
}
