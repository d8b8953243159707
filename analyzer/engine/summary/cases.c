// Splits the paths that return until every guard that matters is the same throughout each part.
#include "engine/summary/cases.h"

#include "engine/logic/algebra.h"
#include "engine/state/doors.h"
#include "engine/state/value.h"
#include "engine/summary/visibility.h"

enum { MAX_GUARDS = 64, MAX_PATH_NODES = 1000 };

static bool is_no_noise(const void *noise, uint32_t symbol) { return !noise_has(noise, symbol); }

Guard cases_may(const Cases *cases, Guard guard) {
    const Frame *frame = cases->frame;
    Guard may = GUARD_NEVER;
    for (const Case *one = cases->all; one < cases->all + cases->count; one++) {
        Guard there =
            guard == GUARD_ALWAYS ? guard : noise_forget(&cases->noise, both(frame, guard, one->sample));
        may = either(frame, may, both(frame, one->chosen, there));
    }
    return may;
}

Guard cases_must(const Cases *cases, Guard guard) {
    const Frame *frame = cases->frame;
    return unless(frame, cases_may(cases, GUARD_ALWAYS), cases_may(cases, guard_not(frame->guards, guard)));
}

// ---- The guards that matter

static bool is_pointer_to_follow(const Term *term) {
    const Track *track = term->root->track;
    return term->root->kind == TERM_OBJECT ||
           (track && !term_is_blank(term) && !term_has(term, TERM_IS_NUMBER) &&
            (track->references || track->released || track->events));
}

static void add_guard(const Frame *frame, GArray *guards, Guard guard) {
    guard = both(frame, guard, frame->returned);
    for (guint i = 0; i < guards->len; i++)
        if (g_array_index(guards, Guard, i) == guard) return;
    if (guard) g_array_append_val(guards, guard);
}

static void list_fates(Frame *frame, GArray *guards) {
    EACH_TRACK(track, frame) {
        if (guards->len > MAX_GUARDS) return;
        Guard held = unless(frame, both(frame, track->acquired, track->reached), track->released);
        if (track_is_object(track)) {
            add_guard(frame, guards, unless(frame, held, track->gone));
        } else if (term_is_callers(track->term) && unless(frame, track->released, track->kept)) {
            add_guard(frame, guards, track->released);
        }
    }
}

// What a global holds is given up on if that is vague, and so must not make cases.
static void give_up_vague_globals(Frame *frame) {
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *address = frame->cells->pdata[i];
        if (address->root->kind != TERM_GLOBAL || address->is_collapsed || !value_has_object(address->cell))
            continue;
        bool is_vague = false;
        EACH_CHOICE(choice, address->cell)
        is_vague |= frame_is_vague(frame, guard_simplify(frame->guards, choice->guard, frame->returned));
        if (!is_vague) continue;
        give_up_all_contents(frame, address, because(REASON_TANGLED));
        give_up(frame, term_unary(&frame->terms, TERM_INITIAL, address), GUARD_ALWAYS,
                because(REASON_TANGLED));
        address->cell = value_vague(frame);
    }
}

static void list_pointers(Frame *frame, GArray *guards) {
    for (guint i = 0; i < frame->cells->len && guards->len <= MAX_GUARDS; i++) {
        Term *address = frame->cells->pdata[i];
        Guard visible = cell_visibility(frame, address);
        if (!visible || address->cell->count == 1) continue;
        EACH_CHOICE(choice, address->cell) {
            if (!is_pointer_to_follow(choice->term)) continue;
            Guard is_set = unless(frame, choice->guard, term_is_zero(&frame->terms, choice->term));
            add_guard(frame, guards, both(frame, visible, is_set));
        }
    }
}

// ---- Splitting

static bool is_vague(const void *terms, uint32_t symbol) {
    return term_has(((const Terms *)terms)->all[symbol], TERM_IS_VAGUE);
}

static bool differ_vaguely(const Frame *frame, Guard a, Guard b) {
    return overlap(frame, guard_forget(frame->guards, a, is_vague, &frame->terms), b);
}

// `chooser` is zero for the first part, wherever the caller's state allows both.
static void split(Cases *cases, Case *one, Guard first, Term *chooser, bool is_second_failure) {
    Frame *frame = cases->frame;
    Guard second = unless(frame, one->paths, first);
    Guard is_first = chooser == cases->status ? term_is_zero(&frame->terms, chooser)
                                              : term_at_most(&frame->terms, chooser, 0);
    Guard chosen = unless(frame, noise_forget(&cases->noise, first),
                          unless(frame, noise_forget(&cases->noise, second), is_first));
    cases->all[cases->count++] =
        (Case){second, unless(frame, one->chosen, chosen), second, one->is_failure || is_second_failure};
    *one = (Case){first, both(frame, one->chosen, chosen), first, one->is_failure};
}

void cases_narrow(const Cases *cases, Case *one, Guard guard) {
    const Frame *frame = cases->frame;
    Guard in = both(frame, one->sample, guard);
    one->sample = either(frame, in, unless(frame, one->sample, noise_forget(&cases->noise, in)));
}

// Returns false if there is no room.
static bool split_by(Cases *cases, Case *one, Guard guard) {
    Frame *frame = cases->frame;
    Guard in = both(frame, one->paths, guard), out = unless(frame, one->paths, guard);
    if (!in || !out || !overlap(frame, noise_forget(&cases->noise, in), out)) return true;
    // Callers that have counts, or vague paths, to follow as well get one failure: that which leaves the most
    // behind.
    if (one->is_failure && (frame->program->has_counts || frame_is_vague(frame, cases->paths))) {
        cases_narrow(cases, one, guard);
        return true;
    }
    if (cases->count == MAX_CASES) return false;
    // The same noise often decides whatever the caller's state is, and then one split serves other guards
    // too.
    Guard wider = both(frame, one->paths, guard_forget(frame->guards, in, is_no_noise, &cases->noise));
    if (wider != one->paths && !overlap(frame, noise_forget(&cases->noise, in), both(frame, wider, out))) {
        in = wider;
        out = unless(frame, out, wider);
    }
    bool in_succeeds = frame_successes(frame, in), out_succeeds = frame_successes(frame, out);
    if (differ_vaguely(frame, in, out))
        split(cases, one, in, frame_vague(frame, frame_vague_cause(frame, in)), false);
    else if (one->is_failure || in_succeeds != out_succeeds)
        split(cases, one, in_succeeds ? in : out, frame_fresh(frame, TERM_IS_STATUS), true);
    else
        split(cases, one, in, frame_fresh(frame, 0), false);
    return true;
}

static uint32_t count_effects(const Frame *frame, const GArray *guards, Guard paths) {
    uint32_t count = 0;
    for (guint i = 0; i < guards->len; i++) count += overlap(frame, g_array_index(guards, Guard, i), paths);
    return count;
}

// The side of the result on which the function has worked: where no call failed, or else where more happened.
// NEVER if the result says nothing of that.
static Guard find_success(Frame *frame, Guard paths, const GArray *guards) {
    Guard zero = both(frame, paths, value_is_zero(frame, term_local(&frame->terms, IR_RESULT)->cell));
    Guard other = unless(frame, paths, zero);
    if (!zero || !other) return GUARD_NEVER;
    Guard zero_works = frame_successes(frame, zero), other_works = frame_successes(frame, other);
    if (!zero_works != !other_works) return zero_works ? zero : other;
    bool zero_fails = zero_works != zero, other_fails = other_works != other;
    if (!status_cell(frame)) return zero_fails ? other : GUARD_NEVER;
    int64_t more =
        (int64_t)count_effects(frame, guards, zero_works) - count_effects(frame, guards, other_works);
    if (more) return more > 0 ? zero : other;
    if (!zero_fails && !other_fails) return GUARD_NEVER;
    // A status has one value for success, and several for failure.
    return value_is(term_local(&frame->terms, IR_RESULT)->cell, term_constant(&frame->terms, 1)) == other &&
                   zero_fails
               ? other
               : zero;
}

static bool split_all(Cases *cases, Guard success, const GArray *guards) {
    Frame *frame = cases->frame;
    cases->count = 1;
    cases->all[0] = (Case){cases->paths, noise_forget(&cases->noise, cases->paths), cases->paths, false};
    cases->status = frame_fresh(frame, TERM_IS_STATUS);
    split(cases, cases->all, success, cases->status, true);
    for (guint i = 0; i < guards->len; i++)
        for (uint32_t j = 0, count = cases->count; j < count; j++)
            if (!split_by(cases, &cases->all[j], g_array_index(guards, Guard, i))) return false;
    return true;
}

typedef struct {
    const Cases *cases;
    GHashTable *seen;
} Census;

// Returns whether the symbol is noise that a caller would have more work with than with a status.
static bool note_noise(const void *context, uint32_t symbol) {
    const Census *census = context;
    if (!noise_has(&census->cases->noise, symbol)) return false;
    g_hash_table_add(census->seen, GUINT_TO_POINTER(symbol));
    const Term *term = census->cases->frame->terms.all[symbol];
    return term->kind != TERM_FRESH || term_has(term, TERM_IS_VAGUE);
}

static bool is_simpler(const Cases *cases) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Guards *guards = cases->frame->guards;
    for (uint32_t i = 0; i < cases->count; i++)
        if (guard_count(guards, cases->all[i].paths, 1, note_noise, &(Census){cases, seen})) return true;
    return g_hash_table_size(seen) > 1;
}

static Guard real_returns(const Frame *frame) {
    Guard paths = frame->returned;
    for (guint i = 0; i < frame->made_up->len; i++) {
        paths = unless(frame, paths, g_array_index(frame->made_up, Guard, i));
        if (guard_size(frame->guards, paths, MAX_PATH_NODES) == MAX_PATH_NODES) return GUARD_NEVER;
    }
    return paths;
}

const Cases *cases_split(Frame *frame) {
    IrShape shape = frame->function->ir->variables[IR_RESULT].shape;
    // Each round of a recursion would split the cases of the round before, and never settle.
    if (frame->function->is_recursive) return NULL;
    if (!term_local(&frame->terms, IR_RESULT)->cell || (shape != IR_INTEGER && shape != IR_POINTER))
        return NULL;
    g_autoptr(GArray) guards = g_array_new(false, false, sizeof(Guard));
    give_up_vague_globals(frame);
    list_pointers(frame, guards);
    list_fates(frame, guards);
    Guard paths = guards->len <= MAX_GUARDS ? real_returns(frame) : GUARD_NEVER;
    Guard success = find_success(frame, paths, guards);
    if (!success) return NULL;
    Cases *cases = ARENA_NEW(frame->arena, Cases);
    cases->frame = frame;
    cases->paths = paths;
    cases->noise = noise_find(frame);
    // What a success does may depend on the caller's numbers, as where a buffer grows.
    for (guint i = 0; i < guards->len; i++)
        noise_keep_checks(&cases->noise,
                          guard_simplify(frame->guards, g_array_index(guards, Guard, i), success));
    if (!split_all(cases, success, guards) || !is_simpler(cases)) return NULL;
    cases_settle_values(cases);
    return cases;
}
