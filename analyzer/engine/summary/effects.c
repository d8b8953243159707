// The effects in a summary: what the function uses, releases and gives away of its caller's.
#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/lifetime.h"
#include "engine/state/loans.h"
#include "engine/state/outcome.h"
#include "engine/summary/writer.h"

enum { MAX_RELEASES = 500, MAX_USES = 64, MAX_COPY_DEPTH = 3, MAX_SHARED_DEPTH = 6 };

// For effects that may be overstated or, with a fallback of "never", left out.
static Guard save_minor(Writer *writer, Guard guard, Guard fallback) {
    guard = (fallback ? writer_tidy : writer_tidy_surely)(writer, guard);
    bool is_simple =
        writer_is_small(writer, guard) && !frame_is_tangled(writer->frame, guard, MAX_MINOR_TESTS);
    return is_simple ? saver_guard(writer->saver, guard) : fallback;
}

// Nothing happens to a reference that is null, so that needs no condition.
static Guard null_or_not(const Writer *writer, Term *object, Guard guard) {
    Frame *frame = writer->frame;
    return guard_simplify(frame->guards, guard,
                          guard_not(frame->guards, term_is_zero(&frame->terms, object)));
}

static SavedEffect *add_effect(Writer *writer, SavedKind kind, Term *subject, Guard guard) {
    if (kind >= SAVED_RELEASE) writer_note_kept_parameter(writer, subject);
    SavedEffect effect = {.kind = kind, .subject = saver_term(writer->saver, subject), .guard = guard};
    g_array_append_val(writer->effects, effect);
    return &g_array_index(writer->effects, SavedEffect, writer->effects->len - 1);
}

// The pointer that this one was read through, or failing that the term itself.
static Term *outer_pointer(Term *term) {
    Term *outer = term->root->left ? term->root->left->root : NULL;
    return outer && outer->kind == TERM_INITIAL ? outer : term;
}

static bool is_first_of_its_effect(const Track *track, const Event *release) {
    for (const Event *event = track->events; event != release; event = event->earlier)
        if (event->kind == EVENT_RELEASED && event->effect == release->effect) return false;
    return true;
}

static void write_releases_of(Writer *writer, Track *track) {
    Frame *frame = writer->frame;
    Guard seen = GUARD_NEVER;
    for (const Event *event = track->events; event; event = event->earlier) {
        if (event->kind != EVENT_RELEASED || !is_first_of_its_effect(track, event)) continue;
        Guard guard = GUARD_NEVER;
        const Event *first = event;
        for (const Event *same = event; same; same = same->earlier) {
            if (same->kind != EVENT_RELEASED || same->effect != event->effect) continue;
            guard = either(frame, guard, same->guard);
            first = same;
        }
        Guard saved = writer_tidy_surely(writer, unless(frame, guard, seen));
        if (effect_is_counted(event->effect)) saved = null_or_not(writer, track->term, saved);
        seen = either(frame, seen, guard);
        // It may only be giving back a reference that it took itself.
        bool is_unsure = track->references && frame_is_vague(frame, saved);
        if (!writer_is_small(writer, saved) || is_unsure || track->misuse)
            give_up(frame, track->term, guard, track->misuse ? HANDED_OVER : because(REASON_TANGLED));
        else if (saved) {
            SavedEffect *effect =
                add_effect(writer, SAVED_RELEASE, track->term, writer_save_decisive(writer, saved));
            effect->effect = event->effect;
            effect->step = step_keep(frame->results, first->step);
        }
    }
}

// The depth up to which all releases fit.
static unsigned deepest_release(const Frame *frame) {
    uint32_t counts[MAX_SUBJECT_DEPTH + 1] = {0}, total = 0;
    EACH_TRACK(track, frame) {
        if ((track->released || track->gone) && term_is_callers(track->term) &&
            track->term->depth <= MAX_SUBJECT_DEPTH)
            counts[track->term->depth]++;
    }
    unsigned depth = 0;
    while (depth < MAX_SUBJECT_DEPTH && (total += counts[depth + 1]) <= MAX_RELEASES) depth++;
    return MAX(depth, 2);
}

static void write_releases(Writer *writer, unsigned deepest) {
    EACH_TRACK(track, writer->frame) {
        if (!term_is_callers(track->term)) continue;
        if (track->term->depth <= deepest) {
            write_releases_of(writer, track);
            continue;
        }
        Term *outer = track->term;
        while (outer->depth > deepest && outer_pointer(outer) != outer) outer = outer_pointer(outer);
        give_up(writer->frame, outer, either(writer->frame, track->released, track->gone),
                because(REASON_TOO_LARGE));
    }
}

// What the pointer was read through is always given away, and takes it along.
static bool is_covered_by_outer(Term *term) {
    const Term *outer = outer_pointer(term);
    return outer != term && outer->track && outer->track->kept == GUARD_ALWAYS && !term->track->released &&
           !term->track->events;
}

// It is a handover only if it is one on every path that the saved guard covers.
static Cause cause_of_escape(const Writer *writer, const Track *track, SavedKind kind, Guard saved) {
    const Frame *frame = writer->frame;
    const GiveUp *first = NULL;
    Guard open = unless(frame, frame->returned, track->handed);
    for (const GiveUp *give_up = track->give_ups; give_up; give_up = give_up->earlier)
        if ((kind == SAVED_LEND || !give_up->cause.is_loan) && overlap(frame, give_up->guard, open))
            first = give_up;
    bool is_overstated = saved == GUARD_ALWAYS && unless(frame, open, track->released);
    Cause cause =
        first ? first->cause : because(is_overstated || kind == SAVED_LEND ? REASON_TANGLED : REASON_NONE);
    cause.is_loan = kind == SAVED_LEND;
    return cause;
}

static void write_escape(Writer *writer, Track *track, SavedKind kind, Guard saved, bool is_logged) {
    SavedEffect *escape = add_effect(writer, kind, track->term, saved);
    escape->cause = cause_of_escape(writer, track, kind, saved);
    escape->is_logged = is_logged;
}

// As on a list of spare objects.
static bool is_put_in_global(const Track *track) {
    const Event *event = track->events;
    while (event && (event->kind != EVENT_STORED || term_anchor(event->address)->kind != TERM_GLOBAL))
        event = event->earlier;
    return event != NULL;
}

static void write_escapes(Writer *writer, unsigned deepest) {
    Frame *frame = writer->frame;
    EACH_TRACK(track, frame) {
        if (!track->gone || !term_is_callers(track->term) || is_covered_by_outer(track->term) ||
            (term_is_in_unknown_table(track->term) && term_anchor(track->term)->is_listed))
            continue;
        if (track->term->depth > deepest && outer_pointer(track->term) != track->term) continue;
        bool is_logged = track->released || is_put_in_global(track) ||
                         frame_last_event(frame, track, EVENT_LENT, GUARD_ALWAYS);
        Guard kept = save_minor(writer, track->kept, GUARD_ALWAYS);
        Guard lent = track->gone == track->kept ? GUARD_NEVER : save_minor(writer, track->gone, GUARD_ALWAYS);
        if (kept) write_escape(writer, track, SAVED_KEEP, kept, is_logged && !lent);
        if (lent) write_escape(writer, track, SAVED_LEND, lent, is_logged);
    }
}

Term *track_callers_source(const Track *track) {
    for (uint32_t i = 0; track->copy_of && i < track->copy_of->count; i++) {
        Term *root = track->copy_of->choices[i].term->root;
        if (root->kind == TERM_INITIAL && term_is_callers(root)) return root;
        // Through a staging buffer.
        const Track *staged = root->track;
        if (track_is_object(staged) && staged->index < track->index && track_callers_source(staged))
            return track_callers_source(staged);
    }
    return NULL;
}

static void write_use(Writer *writer, Track *track, Guard used) {
    SavedEffect *use = add_effect(writer, SAVED_USE, track->term, used);
    use->step = step_keep(writer->frame->results, track->used_at);
    use->is_work = track->is_operated && !track->is_reconfigured;
}

// The field or the global that the pointer came from is known to have such a use, whichever object has it.
static void note_lasting_home(Frame *frame, const Term *pointer, const Step *use) {
    const Term *address = pointer->left;
    while (address->kind == TERM_ELEMENT || address->kind == TERM_DECAY) address = address->left;
    if (address->kind == TERM_FIELD)
        frame_observe(frame, (Observation){.kind = FACT_LASTING_USE, .field = address->entity, .step = use});
    if (address->kind == TERM_GLOBAL)
        frame_observe(frame, (Observation){.kind = FACT_LASTING_USE, .symbol = address->entity, .step = use});
}

// A use deep inside the caller's structs is put down to a pointer nearer the top, which covers it.
static void write_lasting_uses(Writer *writer) {
    Frame *frame = writer->frame;
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    EACH_TRACK(track, frame) {
        Term *subject = track->term;
        const Step *use = term_is_callers(subject) && subject->root == subject && subject->left
                              ? loans_lasting_use(frame, track, frame->returned)
                              : NULL;
        if (!use) continue;
        note_lasting_home(frame, subject, use);
        unsigned deepest = g_hash_table_size(written) < MAX_USES ? MAX_SUBJECT_DEPTH : 0;
        while ((subject->depth > deepest || term_is_unplaceable(subject)) &&
               outer_pointer(subject) != subject)
            subject = outer_pointer(subject);
        if (!g_hash_table_add(written, subject)) continue;
        if (subject != track->term || writer->is_crowded || !loans_reach_caller(frame, track))
            add_effect(writer, SAVED_LASTING_USE, subject, GUARD_ALWAYS)->step = use;
        else
            g_hash_table_remove(written, subject);
        if (term_anchor(subject)->kind == TERM_LOCAL)
            writer->summary->lasting_parameters |=
                argument_bit((int)term_anchor(subject)->number - IR_FIRST_PARAMETER);
    }
}

void writer_write_borrowings(Writer *writer) {
    Frame *frame = writer->frame;
    Arena *arena = frame->results;
    EACH_TRACK(track, frame) {
        if (!term_is_callers(track->term) || term_is_unplaceable(track->term) ||
            writer->effects->len >= MAX_USES || track->term->depth > MAX_SUBJECT_DEPTH)
            continue;
        Guard used = track->misuse ? GUARD_NEVER : save_minor(writer, track->used, GUARD_NEVER);
        if (used) write_use(writer, track, used);
        Term *source = track->term->depth <= MAX_COPY_DEPTH ? track_callers_source(track) : NULL;
        if (source) {
            uint32_t saved = saver_term(writer->saver, source);
            SavedEffect *copy = add_effect(writer, SAVED_COPY, track->term, GUARD_ALWAYS);
            copy->source = saved;
            copy->is_gpu_copy = track->is_gpu_copy;
        }
        const Event *cleared = frame_last_event(frame, track, EVENT_CLEARED, frame->returned);
        if (cleared && !track->released && !track->gone &&
            !frame_last_event(frame, track, EVENT_STORED, frame->returned))
            add_effect(writer, SAVED_CLEAR, track->term, GUARD_ALWAYS)->step =
                step_keep(arena, cleared->step);
    }
}

static bool can_be_named(const Term *term) {
    return term->kind == TERM_OBJECT || (term_is_callers(term) && term->depth <= MAX_SUBJECT_DEPTH);
}

void writer_write_retains(Writer *writer) {
    Frame *frame = writer->frame;
    EACH_TRACK(reference, frame) {
        if (!reference->referent) continue;
        Guard live = unless(frame, both(frame, reference->acquired, reference->reached),
                            either(frame, reference->released, reference->gone));
        Term *object = reference->referent->term;
        Guard saved = null_or_not(writer, object, writer_tidy(writer, live));
        if (!saved) continue;
        if (!writer_is_small(writer, saved) || !can_be_named(object)) {
            give_up(frame, object, live, because(REASON_REFERENCE_COUNT));
            continue;
        }
        SavedEffect *retain = add_effect(writer, SAVED_RETAIN, object, writer_save_decisive(writer, saved));
        retain->step = step_keep(frame->results, reference->acquired_at);
        retain->lineage = arena_copy(frame->results, &reference->lineage, sizeof(Lineage));
        reference->is_passed_on = true;
    }
}

// What keeps the caller's object alive, if the summary can name that.
static const Track *keeper_of(const Writer *writer, const Track *kept) {
    EACH_TRACK(track, writer->frame) {
        if (track->kept_alive != kept) continue;
        if (track_is_object(track) ? track->term->saved && !track->lineage.is_enclosed
                                   : can_be_named(track->term))
            return track;
    }
    return NULL;
}

static void write_shares(Writer *writer) {
    EACH_TRACK(track, writer->frame) {
        if (!track->shared || !term_is_callers(track->term) || track->term->depth > MAX_SHARED_DEPTH)
            continue;
        Guard shared = save_minor(writer, null_or_not(writer, track->term, track->shared), GUARD_ALWAYS);
        const Track *keeper = shared ? keeper_of(writer, track) : NULL;
        uint32_t source = saver_term(writer->saver, keeper ? keeper->term : NULL);
        if (!shared) continue;
        SavedEffect *share = add_effect(writer, SAVED_SHARE, track->term, shared);
        share->source = source;
        share->chain = keeper ? keeper->kept_by : NULL;
    }
}

void writer_write_handovers(Writer *writer) {
    write_shares(writer);
    write_lasting_uses(writer);
    unsigned deepest = deepest_release(writer->frame);
    write_releases(writer, deepest);
    if (!writer->frame->function->only_reads) write_escapes(writer, deepest);
}
