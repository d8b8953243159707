// Acquires, uses and releases buffers, and opens a case where one is misused.
#include "engine/lifetime.h"

#include "engine/algebra.h"
#include "engine/escape.h"
#include "engine/holders.h"
#include "engine/lasting.h"
#include "engine/memory.h"
#include "engine/outcome.h"
#include "engine/spell.h"
#include "engine/value.h"

// Further uses of the caller's buffer are left out of the summary.
enum { MAX_USE_NODES = 12 };

bool effect_accepts(const Effect *release, const Family *family) {
    for (uint32_t i = 0; i < release->family_count; i++)
        if (release->families[i] == family) return true;
    return false;
}

Track *lifetime_acquire(Frame *frame, Lineage lineage, Guard guard, const Step *inner) {
    Track *track = frame_track(frame, term_unique(&frame->terms, TERM_OBJECT, 0, frame->path));
    track->lineage = lineage;
    track->acquired = on_path(frame, guard);
    track->acquired_at = frame_step(frame, inner);
    track->order = ++frame->order;
    track->loop = frame->loop;
    if (!lineage.family->is_quiet) frame->buffer_order = track->order;
    return track;
}

// Returns NULL if the buffer already has a misuse that ranks as high.
static Case *open_misuse(Frame *frame, IncidentKind kind, Track *track, const Step *inner) {
    EACH_TRACK(other, frame) {
        if (!other->misuse || !track_same_site(other, track)) continue;
        const Incident *earlier = &other->misuse->incident;
        if (earlier->kind >= kind || earlier->is_consumed) return NULL;
        other->misuse->is_dropped = true;
    }
    track->misuse = outcome_open_case(frame, kind, track, spell_operand(frame, track->term));
    track->misuse->incident.at = step_keep(frame->program->arena, frame_step(frame, inner));
    return track->misuse;
}

static bool is_reported_release(const Track *track, const Event *release) {
    return release && (release->moved_to || !effect_is_quiet(release->effect) || track_is_buffer(track));
}

bool lifetime_may_end_after(const Frame *frame, const Event *release, Guard later) {
    if (!unless(frame, later, release->guard)) return false;
    for (guint i = frame->blind_calls->len; i-- > 0;) {
        const BlindCall *call = &g_array_index(frame->blind_calls, BlindCall, i);
        if (call->order < release->order) break;
        if (overlap(frame, call->path, release->guard) &&
            !unless(frame, both(frame, call->path, later), release->guard))
            return true;
    }
    return false;
}

// Two separate fields or globals decide on the two events, and the caller may never set them together.
static Guard may_be_ruled_out(const Frame *frame, Guard only_second, Guard only_first) {
    return both(frame, frame_forget_stored_state(frame, only_second),
                frame_forget_stored_state(frame, only_first));
}

// A callee that is called again may have a flag of the caller's that says whether it is to release again.
static Guard may_be_skipped(Frame *frame, const Track *track, Guard here) {
    if (track_is_object(track)) return GUARD_NEVER;
    Guard skipped = unless(frame, unless(frame, frame->path, here), term_is_zero(&frame->terms, track->term));
    return frame_forget_stored_state(frame, skipped);
}

// What the caller hands in is alive, so each count of references on the way to it starts above zero.
static Guard counted_from_one(Frame *frame, const Track *track, Guard guard) {
    for (const Term *object = track->term; object->kind == TERM_INITIAL; object = object->left->root) {
        for (Term *part = object->first_child; part; part = part->next_sibling) {
            const Field *field = part->kind == TERM_FIELD ? part->entity : NULL;
            if (!field || !(field->is_count || field == &frame->program->references)) continue;
            Term *count = term_unary(&frame->terms, TERM_INITIAL, part);
            guard = unless(frame, guard, term_at_most(&frame->terms, count, 0));
        }
    }
    return guard;
}

// Both events lie in one call of a recursive function, whose summary knows too little of what ends the
// circle.
static bool is_within_recursion(const Frame *frame, const Event *release, const Step *inner) {
    if (release->step.instruction != frame->now.instruction) return false;
    while (inner && !inner->function->is_recursive) inner = inner->inner;
    return inner != NULL;
}

// The call that released the source is already on record for dropping the copy, and this makes that worse.
static bool blame_discarded_move(Frame *frame, Track *source, const Event *release, const Step *inner) {
    for (Case *open = frame->outcome->cases; open; open = open->next) {
        Incident *incident = &open->incident;
        if (!incident->is_move_result || incident->moved->instruction != release->step.instruction) continue;
        if (!incident->is_consumed) incident->at = step_keep(frame->program->arena, frame_step(frame, inner));
        incident->is_consumed = true;
        source->misuse = open;
        return true;
    }
    return false;
}

// What was read through a pointer exists only where that pointer is not null.
static Guard where_readable(Frame *frame, const Term *value, Guard guard) {
    for (; value->kind == TERM_INITIAL && value->left->root->kind == TERM_INITIAL; value = value->left->root)
        guard = unless(frame, guard, term_is_zero(&frame->terms, value->left->root));
    return guard;
}

// Opens a case if the track was released on some of the paths `here`.
static void check_not_released(Frame *frame, IncidentKind kind, Track *track, Guard here, const Step *inner) {
    if (!overlap(frame, here, track->released)) return;
    const Event *latest = frame_last_event(frame, track, EVENT_RELEASED, here);
    if (!latest || (!is_reported_release(track, latest) && !track->is_copied)) return;
    Guard good = unless(frame, here, track->released);
    Guard spared =
        unless(frame, unless(frame, track->released, here), term_is_zero(&frame->terms, track->term));
    // A statement that meets its own release is wrong however often its loop is thought to run.
    if (latest->step.instruction == frame->now.instruction && frame->loop) spared = GUARD_NEVER;
    Guard bad = counted_from_one(frame, track, both(frame, here, track->released));
    bad = frame_certain(frame, where_readable(frame, track->term, bad), either(frame, good, spared));
    if (bad && !track_is_object(track)) bad = unless(frame, bad, may_be_ruled_out(frame, good, spared));
    if (bad && inner && latest->step.instruction == frame->now.instruction)
        bad = unless(frame, bad, may_be_skipped(frame, track, here));
    const Event *release = bad ? frame_last_event(frame, track, EVENT_RELEASED, bad) : NULL;
    if (!is_reported_release(track, release) ||
        lifetime_may_end_after(frame, release, both(frame, here, track->acquired)))
        return;
    if (is_within_recursion(frame, release, inner)) return;
    if (blame_discarded_move(frame, track, release, inner)) return;
    Case *open = open_misuse(frame, kind, track, inner);
    if (!open) return;
    open->incident.released = step_keep(frame->program->arena, release->step);
    open->incident.is_consumed = release->moved_to != NULL;
    if (release->moved_to) open->incident.moved = open->incident.released;
    case_add_decisions(frame, open, bad, good, track->order);
}

// Reading a field of a struct that the caller's struct points to is not worth telling the caller.
static void note_use(Frame *frame, const Term *pointer, Guard guard, const Step *inner) {
    if (pointer->kind == TERM_FIELD && pointer->root->left->kind != TERM_LOCAL) return;
    if (term_has(pointer->root, TERM_IS_NUMBER) || frame_is_tangled(frame, frame->path, MAX_USE_NODES))
        return;
    Track *track = frame_track(frame, pointer->root);
    Guard here = on_path(frame, guard);
    if (here == track->last_use || track->used == GUARD_ALWAYS || !here) return;
    if (guard_size(frame->guards, track->used, MAX_USE_NODES) == MAX_USE_NODES) return;
    if (!track->used) track->used_at = frame_step(frame, inner);
    track->last_use = here;
    track->used = either(frame, track->used, unless(frame, here, track->released));
}

static void note_captured(Frame *frame, Term *pointer, const Step *inner) {
    const Track *track = pointer->root->track;
    if (!track_is_object(track) || track->lineage.family->is_memory)
        lasting_mark(frame, pointer->alone, inner);
    if (pointer->root->track) pointer->root->track->captured_order = ++frame->order;
}

void lifetime_use(Frame *frame, const Value *pointers, Guard guard, const Step *inner) {
    EACH_CHOICE(choice, pointers) {
        Term *root = choice->term->root;
        if (track_is_object(root->track)) root->track->is_used = true;
        if (frame->capture_order && frame->now.touched == IR_NONE) note_captured(frame, choice->term, inner);
        bool was_released = root->track && root->track->released;
        if (!was_released && !term_is_provided(root)) continue;
        Guard chosen = both(frame, guard, choice->guard);
        if (was_released)
            check_not_released(frame, INCIDENT_LATE_USE, root->track, on_path(frame, chosen), inner);
        if (term_is_provided(root)) note_use(frame, choice->term, chosen, inner);
    }
}

static void report_wrong(Frame *frame, Track *track, WrongRelease wrong, Guard here, Guard good,
                         const Release *release) {
    Guard bad = frame_certain(frame, both(frame, here, track->acquired), good);
    Case *open = bad ? open_misuse(frame, INCIDENT_WRONG_RELEASE, track, release->inner) : NULL;
    if (!open) return;
    open->incident.wrong = wrong;
    case_add_decisions(frame, open, bad, good, track->order);
}

// Releasing what holds a pointer, in place of the pointer.
static void release_address(Frame *frame, Term *address, Guard here, const Release *release) {
    bool is_pointer = address->kind == TERM_FIELD && ((const Field *)address->entity)->shape == IR_POINTER;
    if (address->kind == TERM_LOCAL)
        is_pointer = frame->function->ir->variables[address->number].shape == IR_POINTER;
    const Value *held = memory_load(frame, address);
    EACH_CHOICE(choice, held) {
        Term *root = choice->term->root;
        bool is_suspect = is_pointer && !effect_is_quiet(release->effect) && term_is_provided(root);
        if (address->kind == TERM_FIELD && effect_is_quiet(release->effect)) continue;
        if (track_is_buffer(root->track) || is_suspect)
            report_wrong(frame, frame_track(frame, root), WRONG_ADDRESS, both(frame, here, choice->guard),
                         unless(frame, frame->path, here), release);
    }
    escape_term(frame, address, here, AWAY_KEPT);
}

static bool is_surely_inside(const Term *pointer) {
    if (pointer->kind != TERM_ELEMENT || pointer->left != pointer->root) return false;
    const Term *index = pointer->right;
    return index->kind == TERM_CONSTANT ||
           (term_has(index, TERM_IS_COUNTER) && !term_has(index, TERM_COUNTS_DOWN)) ||
           (term_has(index, TERM_IS_ENTRY) && !term_has(index, TERM_IS_VAGUE) &&
            !term_has(index, TERM_IS_LATE) && index->kind == TERM_INITIAL && index->left->kind == TERM_LOCAL);
}

// Some code releases the buffer after lending it, so the borrower cannot have kept it. One that borrows GPU
// memory is taken to borrow all that it is given. An object or a handle may be where it keeps the rest.
static void learn_borrowers(Frame *frame, const Track *track, Guard here, const Effect *effect) {
    bool is_memory = !effect_is_quiet(effect) && effect->families[0]->is_memory;
    for (const Event *event = track->events; track->gone && event; event = event->earlier) {
        Symbol *borrower = event->loan.borrower;
        uint64_t shown = is_memory ? UINT64_MAX : argument_bit(event->loan.argument);
        if (!borrower || !(shown & ~borrower->borrowed) || !overlap(frame, event->guard, here)) continue;
        borrower->borrowed |= shown;
        frame->outcome->found_borrower = true;
    }
}

static void release_held(Frame *frame, Term *holder, Guard here, const Release *release) {
    Term *held = term_find(&frame->terms, TERM_FIELD, holder, NULL, 0, &frame->program->held);
    if (!held || !held->cell || held->is_visited) return;
    held->is_visited = true;
    const Value *targets = memory_load(frame, held);
    EACH_CHOICE(choice, targets) {
        if (choice->term->kind != TERM_OBJECT && !term_has(choice->term, TERM_IS_ENTRY)) continue;
        bool is_same_kind = !track_is_object(choice->term->track) ||
                            effect_accepts(release->effect, choice->term->track->lineage.family);
        Guard chosen = both(frame, here, choice->guard);
        if (is_same_kind)
            lifetime_drop_reference(frame, choice->term->alone, chosen, release);
        else
            escape_term(frame, choice->term, chosen, AWAY_KEPT);
    }
    held->is_visited = false;
}

static void release_whole(Frame *frame, Term *pointer, Guard here, Guard elsewhere, const Release *release) {
    Track *track = frame_track(frame, pointer);
    here = track_is_object(track) ? both(frame, here, track->acquired) : here;
    if (!here) return;
    if (track_is_object(track) && !effect_accepts(release->effect, track->lineage.family) &&
        (track_is_buffer(track) || !effect_is_quiet(release->effect)))
        report_wrong(frame, track, WRONG_FAMILY, here, elsewhere, release);
    // Releasing null twice is harmless.
    Guard not_null = unless(frame, here, term_is_zero(&frame->terms, pointer));
    check_not_released(frame, INCIDENT_SECOND_RELEASE, track, not_null, release->inner);
    learn_borrowers(frame, track, here, release->effect);
    Event *event = frame_log(frame, track, EVENT_RELEASED, here, release->inner);
    if (!effect_is_quiet(release->effect)) frame->buffer_order = event->order;
    event->effect = release->effect;
    event->address = release->through;
    event->known_fields = release->known_fields;
    track->released = either(frame, track->released, here);
    release_held(frame, pointer, here, release);
}

// What an iterator or a lookup gives may be any object, so the fields that lead from it are released somehow.
static void note_unknown_release(Frame *frame, const Term *pointer, const Release *release) {
    frame->releases_unknown = true;
    if (!term_anchor(pointer)->is_unknown_result) return;
    uint32_t count = 0;
    for (const Term *part = pointer; part && part->kind != TERM_FRESH; part = part->left)
        if (part->kind == TERM_FIELD && count++ >= release->known_fields)
            ((Field *)part->entity)->is_out_of_sight = true;
}

static void release_term(Frame *frame, Term *pointer, Guard here, Guard elsewhere, const Release *release) {
    Term *root = pointer->root;
    if (pointer->kind == TERM_VIEW) return;
    if (pointer->kind == TERM_LOCAL || pointer->kind == TERM_GLOBAL || pointer->kind == TERM_FIELD) {
        release_address(frame, pointer, here, release);
    } else if (pointer->kind == TERM_OBJECT || term_is_provided(root)) {
        release_whole(frame, pointer, here, elsewhere, release);
    } else {
        if (track_is_buffer(root->track) && root->track->lineage.family->is_memory &&
            is_surely_inside(pointer))
            report_wrong(frame, root->track, WRONG_INTERIOR, here, elsewhere, release);
        if (root->kind == TERM_INITIAL && !effect_is_quiet(release->effect))
            note_unknown_release(frame, pointer, release);
        escape_term(frame, pointer, here, AWAY_KEPT);
    }
}

void lifetime_release(Frame *frame, const Value *pointers, Guard guard, const Release *release) {
    EACH_CHOICE(choice, pointers) {
        if (choice->term->root->kind < TERM_LOCAL) continue;
        Guard here = on_path(frame, both(frame, guard, choice->guard));
        if (here) release_term(frame, choice->term, here, unless(frame, frame->path, here), release);
    }
}

static bool is_counted(const Term *pointer) {
    return pointer->kind == TERM_OBJECT ? pointer->track->lineage.family->is_counted
                                        : term_is_provided(pointer);
}

void lifetime_add_references(Frame *frame, const Value *pointers, Guard guard, int64_t change) {
    EACH_CHOICE(choice, pointers) {
        Guard chosen = both(frame, guard, choice->guard);
        if (!is_counted(choice->term)) {
            if (change > 0) escape_term(frame, choice->term, on_path(frame, chosen), AWAY_KEPT);
            continue;
        }
        Term *count = term_field(&frame->terms, choice->term, &frame->program->references);
        const Value *changed = value_combine(frame, TERM_SUM, memory_load(frame, count), NULL, change, NULL);
        memory_store(frame, &(Store){.address = count, .value = changed, .guard = chosen});
    }
}

void lifetime_drop_reference(Frame *frame, const Value *pointers, Guard guard, const Release *release) {
    EACH_CHOICE(choice, pointers) {
        Guard chosen = both(frame, guard, choice->guard), is_last = GUARD_ALWAYS;
        if (is_counted(choice->term)) {
            Term *count = term_field(&frame->terms, choice->term, &frame->program->references);
            is_last = value_at_most(frame, memory_load(frame, count), 1);
            lifetime_add_references(frame, choice->term->alone, chosen, -1);
        }
        if (choice->term->kind == TERM_OBJECT && unless(frame, on_path(frame, chosen), is_last))
            choice->term->track->lineage.is_unreferenced = true;
        lifetime_release(frame, choice->term->alone, both(frame, chosen, is_last), release);
    }
}

void lifetime_note_copy(Frame *frame, const Value *targets, const Value *source, bool is_gpu_copy) {
    if (value_single(source) && value_single(source)->root->kind < TERM_LOCAL) return;
    EACH_CHOICE(choice, targets) {
        Term *root = choice->term->root;
        if (root->kind != TERM_OBJECT && !term_is_provided(root)) continue;
        Track *track = frame_track(frame, root);
        if (track->copy_of) continue;
        track->copy_of = source;
        track->is_gpu_copy = is_gpu_copy;
    }
}

static void note_consumed(Frame *frame, Track *copy, Track *source) {
    if (source) source->is_copied = true;
    for (Event *event = source ? source->events : NULL; event; event = event->earlier) {
        if (event->step.instruction != frame->now.instruction) return;
        if (event->kind == EVENT_RELEASED) event->moved_to = copy;
    }
}

void lifetime_note_moves(Frame *frame, uint32_t first) {
    for (Track *track = frame_track_at(frame, first); track;
         track = frame_track_at(frame, track->index + 1)) {
        if (!track_is_object(track) || !track->copy_of || !(track->is_gpu_copy || track_is_buffer(track)))
            continue;
        track->is_moved_here = true;
        EACH_CHOICE(source, track->copy_of) note_consumed(frame, track, source->term->root->track);
    }
}

void lifetime_reset_device(Frame *frame, Guard guard) {
    Guard here = on_path(frame, guard);
    frame->reset = either(frame, frame->reset, here);
    holders_find(frame, GUARD_ALWAYS);
    EACH_TRACK(track, frame) {
        if (!track_is_object(track) || !track->lineage.family->ends_at_reset) continue;
        track->kept = either(frame, track->kept, both(frame, here, track->reached));
        track->gone = either(frame, track->gone, track->kept);
        track->gone_order = ++frame->order;
    }
}

void lifetime_trim_pool(Frame *frame, Guard guard, const Step *inner) {
    frame->trimmed = frame_step(frame, inner);
    frame->trimmed_on = on_path(frame, guard);
    frame->trim_order = ++frame->order;
}
