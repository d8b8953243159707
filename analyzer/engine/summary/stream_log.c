// Saves a frame's stream operations, and performs them again at a call.
#include "engine/summary/stream_log.h"

#include "engine/state/streams.h"

enum { MAX_GUARD_NODES = 12, MAX_CHOICES = 4 };

// Whether saving the term adds no object to the summary, and a caller can read it.
static bool is_savable(const Term *term) {
    if (!term) return true;
    if (term->kind == TERM_OBJECT) return term->saved && term->track->is_passed_on;
    return is_savable(term->left) && is_savable(term->right);
}

static bool is_unsavable(const void *terms, uint32_t symbol) {
    return !is_savable(((const Terms *)terms)->all[symbol]);
}

static bool is_visible(const Party *party) {
    const Term *term = party->term;
    bool is_outer = term->kind < TERM_LOCAL || term->root->kind == TERM_OBJECT ||
                    term->root->kind == TERM_GLOBAL || term_is_provided(term->root);
    return is_outer && is_savable(term);
}

static uint32_t save_party(Saver *saver, GArray *parties, Party *party) {
    if (!party || party->saved) return party ? party->saved : 0;
    SavedParty saved = {.traits = party->traits};
    if (is_visible(party))
        saved.term = saver_term(saver, party->term);
    else
        saved.buffer = party_describe(saver->frame, party);
    return party->saved = g_array_append_val(parties, saved)->len;
}

// An operation whose guard cannot be kept is overstated if it orders work, and otherwise left out.
static void save_op(Saver *saver, GArray *parties, GArray *ops, StreamOp op, Guard returned) {
    Frame *frame = saver->frame;
    if (!overlap(frame, op.guard, returned)) return;
    Guard guard = guard_simplify(frame->guards, op.guard, returned);
    bool is_kept = guard_size(frame->guards, guard, MAX_GUARD_NODES) < MAX_GUARD_NODES &&
                   !guard_count(frame->guards, guard, 1, is_unsavable, &frame->terms);
    if (!is_kept && (op.kind == OP_FREE_NOW || op.kind == OP_UNPIN)) op = (StreamOp){.kind = OP_FINISH_ALL};
    if (!is_kept && !op_orders(op.kind)) return;
    SavedOp saved = {.kind = op.kind,
                     .is_source = op.is_source,
                     .is_loose = op_orders(op.kind) && (op.is_loose || op.loop || !is_kept)};
    saved.guard = saved.is_loose ? GUARD_ALWAYS : saver_guard(saver, guard);
    saved.stream = save_party(saver, parties, op.stream);
    saved.subject = save_party(saver, parties, op.subject);
    saved.other = save_party(saver, parties, op.other);
    if (!op_orders(op.kind)) saved.step = step_keep(frame->results, op.step);
    g_array_append_val(ops, saved);
}

void stream_log_write(Saver *saver, Summary *summary) {
    Frame *frame = saver->frame;
    Streams *streams = frame->streams;
    if (!streams) return;
    g_autoptr(GArray) parties = g_array_new(false, false, sizeof(SavedParty));
    g_autoptr(GArray) ops = g_array_new(false, false, sizeof(SavedOp));
    Guard returned = streams_successes(frame, frame->returned);
    for (uint32_t i = 0; i < streams->log_count; i++) save_op(saver, parties, ops, streams->log[i], returned);
    // A new stream's flags go with it.
    for (Party *party = streams->parties.first; party; party = party->next)
        if (party->term->kind == TERM_OBJECT && party->traits.kind && is_visible(party))
            save_party(saver, parties, party);
    summary->parties = arena_copy(frame->results, parties->data, parties->len * sizeof(SavedParty));
    summary->party_count = parties->len;
    summary->ops = arena_copy(frame->results, ops->data, ops->len * sizeof(SavedOp));
    summary->op_count = ops->len;
}

static const Value *read_party(Binding *call, const SavedParty *saved) {
    Frame *frame = call->frame;
    if (saved->term) {
        const Value *value = binding_term(call, saved->term);
        const SavedTerm *terms = call->summary->terms;
        if (terms[terms[saved->term].left].entity == &frame->program->loan)
            value = streams_in_slot(frame, value);
        Term *only = value->count == 1 ? value->choices[0].term : NULL;
        bool is_new = only && only->kind == TERM_OBJECT && terms[saved->term].kind == TERM_OBJECT;
        if (is_new) streams_party(frame, only)->traits = saved->traits;
        return value->count <= MAX_CHOICES ? value : frame_fresh(frame, 0)->alone;
    }
    Party *stand_in = streams_party(frame, frame_fresh(frame, 0));
    Buffer buffer = saved->buffer;
    if (buffer.acquired) buffer.acquired = step_keep(frame->results, frame_step(frame, buffer.acquired));
    stand_in->traits = saved->traits;
    stand_in->inner = arena_copy(frame->arena, &buffer, sizeof buffer);
    return stand_in->term->alone;
}

static Party *read_subject(Frame *frame, OpKind kind, Term *term) {
    bool is_buffer = kind >= OP_WORK && term->kind != TERM_FRESH && term->kind != TERM_FUNCTION;
    return is_buffer ? streams_buffer(frame, term) : streams_party(frame, term);
}

// `values` is by party, with a placeholder for none.
static void replay_op(Binding *call, const SavedOp *saved, const Value *const *values) {
    Frame *frame = call->frame;
    Guard guard = binding_guard(call, saved->guard);
    EACH_CHOICE(stream, values[saved->stream])
    EACH_CHOICE(subject, values[saved->subject]) EACH_CHOICE(other, values[saved->other]) {
        Guard chosen = both(frame, stream->guard, both(frame, subject->guard, other->guard));
        streams_perform(
            frame,
            (StreamOp){.kind = saved->kind,
                       .guard = both(frame, guard, chosen),
                       .stream = saved->stream ? streams_stream(frame, stream->term) : NULL,
                       .subject = saved->subject ? read_subject(frame, saved->kind, subject->term) : NULL,
                       .other = saved->other ? streams_party(frame, saved->kind == OP_WORK ? other->term->root
                                                                                           : other->term)
                                             : NULL,
                       .step.inner = saved->step,
                       .is_source = saved->is_source,
                       .is_loose = saved->is_loose});
    }
}

void stream_log_replay(Binding *call) {
    const Summary *summary = call->summary;
    if (!summary->party_count && !summary->op_count) return;
    g_autofree const Value **values = g_new(const Value *, summary->party_count + 1);
    values[0] = term_constant(&call->frame->terms, 0)->alone;
    for (uint32_t i = 0; i < summary->party_count; i++)
        values[i + 1] = read_party(call, &summary->parties[i]);
    for (uint32_t i = 0; i < summary->op_count; i++) replay_op(call, &summary->ops[i], values);
}
