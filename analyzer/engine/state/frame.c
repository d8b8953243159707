// A frame's paths and its record of events.
#include "engine/state/frame.h"

#include "engine/logic/witness.h"

enum { MAX_WITNESS_NODES = 2000 };

Frame *frame_new(const GroupContext *context, const Function *function, Outcome *outcome, uint64_t budget) {
    Arena *arena = arena_new();
    Frame *frame = ARENA_NEW(arena, Frame);
    *frame = (Frame){.arena = arena,
                     .results = context->results,
                     .program = context->program,
                     .group_summaries = context->group_summaries,
                     .group_reaches = context->group_reaches,
                     .subscribers = context->subscribers,
                     .takes_group_as_unknown = context->takes_group_as_unknown,
                     .function = function,
                     .outcome = outcome,
                     .guards = guards_new(budget),
                     .flow = flow_build(arena, function->ir),
                     .path = GUARD_ALWAYS,
                     .waiting = ARENA_ARRAY(arena, Guard, function->ir->block_count),
                     .ran_at = ARENA_ARRAY(arena, uint32_t, function->ir->block_count),
                     .waiting_blocks = g_array_new(false, false, sizeof(IrId)),
                     .now.touched = IR_NONE,
                     .cells = g_ptr_array_new(),
                     .tracks = g_ptr_array_new(),
                     .unknowns = g_ptr_array_new(),
                     .made_up = g_array_new(false, false, sizeof(Guard)),
                     .blind_calls = g_array_new(false, false, sizeof(BlindCall)),
                     .scratch_calls = g_array_new(false, false, sizeof(ScratchCall)),
                     .spills = g_array_new(false, false, sizeof(Choice)),
                     .latents = g_array_new(false, false, sizeof(Latent)),
                     .changes = g_array_new(false, false, sizeof(Change)),
                     .branches = g_array_new(false, false, sizeof(Branch))};
    terms_init(&frame->terms, arena, frame->guards, function->ir);
    return frame;
}

void frame_free(Frame *frame) {
    g_array_unref(frame->waiting_blocks);
    g_array_unref(frame->made_up);
    g_array_unref(frame->blind_calls);
    g_array_unref(frame->scratch_calls);
    g_array_unref(frame->spills);
    g_array_unref(frame->latents);
    g_array_unref(frame->changes);
    g_array_unref(frame->branches);
    g_ptr_array_unref(frame->cells);
    g_ptr_array_unref(frame->tracks);
    g_ptr_array_unref(frame->unknowns);
    if (frame->stand_ins) g_hash_table_unref(frame->stand_ins);
    if (frame->drains) g_hash_table_unref(frame->drains);
    terms_clear(&frame->terms);
    guards_free(frame->guards);
    arena_free(frame->arena);
}

const Summary *frame_summary_of(const Frame *frame, const Function *callee) {
    bool is_in_group = frame->group_summaries && callee->group == frame->function->group;
    if (is_in_group && frame->takes_group_as_unknown) return NULL;
    return is_in_group ? frame->group_summaries[callee->place_in_group] : callee->summary;
}

const IrArgument *call_argument(const Frame *frame, uint32_t index) {
    return &frame->function->ir->arguments[frame->now.instruction->first_argument + index];
}

bool call_argument_is_aggregate(const Frame *frame, uint32_t index) {
    return frame->function->ir->exprs[call_argument(frame, index)->value].shape == IR_AGGREGATE;
}

Step frame_step(const Frame *frame, const Step *inner) {
    const IrInstruction *instruction = frame->now.instruction;
    if (instruction == &frame->condition)
        instruction = arena_copy(frame->results, instruction, sizeof *instruction);
    return (Step){frame->function, instruction, inner};
}

void frame_set_path(Frame *frame, Guard path) {
    frame->path = path;
    frame->selectors[0] = frame->selectors[1] = GUARD_NEVER;
}

Guard frame_other_paths(const Frame *frame, bool returned) {
    Guard others = frame->parked;
    guards_spend(frame->guards, frame->waiting_blocks->len / 4);
    for (guint i = 0; i < frame->waiting_blocks->len; i++)
        others = either(frame, others, frame->waiting[g_array_index(frame->waiting_blocks, IrId, i)]);
    return returned ? either(frame, others, frame->returned) : others;
}

Guard frame_selector(Frame *frame, bool returned) {
    if (!frame->selectors[returned]) {
        Guard all = either(frame, frame->path, frame_other_paths(frame, returned));
        frame->selectors[returned] = guard_simplify(frame->guards, frame->path, all);
    }
    return frame->selectors[returned];
}

static bool is_vague(const void *terms, uint32_t symbol) {
    return term_has(((const Terms *)terms)->all[symbol], TERM_IS_VAGUE);
}

static bool is_status(const void *terms, uint32_t symbol) {
    return term_has(((const Terms *)terms)->all[symbol], TERM_IS_STATUS);
}

// One true path is enough, so a guard that grows large is narrowed to one. That is done from the oldest of
// the made-up paths on, since each later one depends on more terms and so leaves more choices open.
static Guard really_happening(const Frame *frame, Guard guard) {
    for (guint i = 0; guard && i < frame->made_up->len; i++) {
        guard = unless(frame, guard, g_array_index(frame->made_up, Guard, i));
        if (guard_size(frame->guards, guard, MAX_WITNESS_NODES) < MAX_WITNESS_NODES) continue;
        // Most made-up paths go on after a failed check.
        Guard plain = frame_successes(frame, guard);
        guard = guard_some_path(frame->guards, plain ? plain : guard);
    }
    return guard;
}

static Guard despite_vagueness(const Frame *frame, Guard bad, Guard good) {
    bad = unless(frame, bad, frame->doubtful);
    if (!bad) return bad;
    // While one target of an indirect call runs, the call may be to any of the others.
    good = unless(frame, either(frame, good, frame->parked), frame->doubtful);
    return unless(frame, bad, guard_forget(frame->guards, good, is_vague, &frame->terms));
}

Guard frame_certain(const Frame *frame, Guard bad, Guard good) {
    return really_happening(frame, witness_prune(&frame->terms, despite_vagueness(frame, bad, good)));
}

Guard frame_possible(const Frame *frame, Guard guard) {
    return really_happening(frame, witness_prune(&frame->terms, unless(frame, guard, frame->doubtful)));
}

Guard frame_as_written(const Frame *frame, Guard bad) {
    return really_happening(frame, despite_vagueness(frame, bad, GUARD_NEVER));
}

Guard frame_successes(const Frame *frame, Guard guard) {
    return guard_at_zero(frame->guards, guard, is_status, &frame->terms);
}

// The address of the caller's that a tested term is read from, or NULL.
static const Term *read_from(const Terms *terms, uint32_t symbol) {
    const Term *term = terms->all[symbol];
    while (term->kind == TERM_SUM || term->kind == TERM_OPERATION)
        term = term->left->kind == TERM_CONSTANT ? term->right : term->left;
    return term->kind == TERM_INITIAL ? term->left : NULL;
}

static bool is_set_elsewhere(const void *terms, uint32_t symbol) {
    const Term *address = read_from(terms, symbol);
    return address && address->kind == TERM_FIELD;
}

static bool is_stored_state(const void *terms, uint32_t symbol) {
    const Term *address = read_from(terms, symbol);
    return address && address->kind != TERM_LOCAL;
}

Guard frame_forget_stored_state(const Frame *frame, Guard guard) {
    return guard_forget(frame->guards, guard, is_stored_state, &frame->terms);
}

Guard frame_forget_callers_fields(const Frame *frame, Guard guard) {
    return guard_forget(frame->guards, guard, is_set_elsewhere, &frame->terms);
}

static bool is_no_status(const void *terms, uint32_t symbol) { return !is_status(terms, symbol); }

bool frame_is_tangled(const Frame *frame, Guard guard, uint32_t limit) {
    return guard_count_once(frame->guards, guard, limit + 1, is_no_status, &frame->terms) > limit;
}

typedef struct {
    const Terms *terms;
    uint32_t *causes;
} CauseSearch;

static bool note_cause(const void *context, uint32_t symbol) {
    const CauseSearch *search = context;
    const Term *term = search->terms->all[symbol];
    if (term_has(term, TERM_IS_VAGUE)) *search->causes |= 1U << (term->cause ? term->cause : REASON_TANGLED);
    return false;
}

uint32_t frame_vague_causes(const Frame *frame, Guard guard) {
    uint32_t causes = 0;
    guard_count(frame->guards, guard, 1, note_cause, &(CauseSearch){&frame->terms, &causes});
    return causes;
}

Reason frame_vague_cause(const Frame *frame, Guard guard) {
    uint32_t causes = frame_vague_causes(frame, guard);
    return causes ? (Reason)g_bit_nth_msf(causes, -1) : REASON_TANGLED;
}

bool frame_is_vague(const Frame *frame, Guard guard) {
    return guard_count(frame->guards, guard, 1, is_vague, &frame->terms);
}

static bool is_own_value(const void *terms, uint32_t symbol) {
    return term_is_own_value(((const Terms *)terms)->all[symbol]);
}

bool frame_tests_own_value(const Frame *frame, Guard guard) {
    return guard_count(frame->guards, guard, 1, is_own_value, &frame->terms);
}

static bool is_bookkeeping(const void *terms, uint32_t symbol) {
    return ((const Terms *)terms)->all[symbol]->is_bookkeeping;
}

Guard frame_forget_bookkeeping(const Frame *frame, Guard guard) {
    return frame->has_bookkeeping ? guard_forget(frame->guards, guard, is_bookkeeping, &frame->terms) : guard;
}

Term *frame_fresh(Frame *frame, unsigned flags) {
    return term_unique(&frame->terms, TERM_FRESH, flags, frame->path);
}

Term *frame_vague(Frame *frame, Reason cause) {
    Term *term = frame_fresh(frame, TERM_IS_VAGUE);
    term->cause = cause;
    return term;
}

Track *frame_track(Frame *frame, Term *term) {
    if (term->track) return term->track;
    term->track = ARENA_NEW(frame->arena, Track);
    term->track->term = term;
    term->track->index = frame->tracks->len;
    term->track->acquired = GUARD_ALWAYS;
    g_ptr_array_add(frame->tracks, term->track);
    return term->track;
}

Event *frame_log(Frame *frame, Track *track, EventKind kind, Guard guard, const Step *inner) {
    Event *event = ARENA_NEW(frame->arena, Event);
    *event = (Event){.kind = kind,
                     .guard = guard,
                     .order = ++frame->order,
                     .place = IR_NONE,
                     .step = frame_step(frame, inner),
                     .earlier = track->events};
    frame->event_order = event->order;
    return track->events = event;
}

const Event *frame_last_event(const Frame *frame, const Track *track, EventKind kind, Guard among) {
    const Event *event = track->events;
    while (event && !(event->kind == kind && overlap(frame, event->guard, among))) event = event->earlier;
    return event;
}

const Event *track_store_at(const Track *track, const Term *address) {
    const Event *event = track->events;
    while (event && !(event->kind == EVENT_STORED && event->address == address)) event = event->earlier;
    return event;
}

bool track_was_replaced(const Track *track, const Event *release) {
    for (const Event *event = track->events; event != release; event = event->earlier) {
        if (event->kind != EVENT_OVERWRITTEN || !term_last_field(event->address)) continue;
        EACH_CHOICE(choice, event->replacement) {
            if (choice->term->root->kind >= TERM_LOCAL) return true;
        }
    }
    return false;
}

Location frame_location(const Frame *frame, IrSpan span) {
    return ir_location(frame->function->unit->ir, span);
}
