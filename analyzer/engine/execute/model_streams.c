// Finds the streams, events and buffers that a call names.
#include "engine/execute/model_streams.h"

#include "engine/state/loans.h"
#include "engine/state/memory_read.h"
#include "engine/state/streams.h"
#include "engine/state/value.h"
#include "model/queueing.h"

enum { DEVICE_TO_DEVICE = 3, MAX_HOLDER_DEPTH = 2 };

static void perform_on_each(Frame *frame, StreamOp op, const Value *subjects) {
    Guard guard = op.guard;
    EACH_CHOICE(subject, subjects) {
        op.subject =
            op_orders(op.kind) ? streams_party(frame, subject->term) : streams_buffer(frame, subject->term);
        op.guard = both(frame, guard, subject->guard);
        streams_perform(frame, op);
    }
}

// Work on the caller's device memory is left out where nothing could race with it.
static bool may_race(Frame *frame, Term *pointer) {
    if (track_is_object(pointer->track)) return pointer->track->lineage.family->is_memory;
    return term_is_provided(pointer) &&
           (frame->program->streams->has_ordered_memory || streams_party(frame, pointer)->taken_order);
}

// A holder's work uses what it was lent.
static void use_buffers(Frame *frame, StreamOp op, const Value *pointers, unsigned depth) {
    Guard guard = op.guard;
    EACH_CHOICE(pointer, pointers) {
        Term *root = pointer->term->root;
        op.guard = both(frame, guard, pointer->guard);
        if (may_race(frame, root)) perform_on_each(frame, op, root->alone);
        for (Term *slot = root->first_child; slot && depth < MAX_HOLDER_DEPTH; slot = slot->next_sibling)
            if (loans_is_in_force(frame, slot)) use_buffers(frame, op, memory_load(frame, slot), depth + 1);
    }
}

static void use_arguments(Frame *frame, StreamOp op, const Value *stream) {
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        const Value *argument = frame->now.arguments[i];
        IrShape shape = frame->function->ir->exprs[call_argument(frame, i)->value].shape;
        if (argument != stream &&
            (shape == IR_POINTER || (shape == IR_INTEGER && value_has_object(argument))))
            use_buffers(frame, op, argument, 0);
    }
    streams_perform(frame, op);
}

// Each element of the array points to one of the kernel's arguments.
static void use_argument_array(Frame *frame, StreamOp op, const Value *arrays) {
    Term *array = value_single(arrays);
    bool is_local = array && array->root->kind == TERM_LOCAL;
    for (Term *element = is_local ? term_block(&frame->terms, array)->first_child : NULL; element;
         element = element->next_sibling) {
        Term *address = element->cell ? value_single(memory_load(frame, element)) : NULL;
        if (address && address->root->kind >= TERM_LOCAL)
            use_buffers(frame, op, memory_load(frame, address), 0);
    }
    streams_perform(frame, op);
}

static void copy_between(Frame *frame, StreamOp op, const Value *these, const Value *those) {
    Guard guard = op.guard;
    EACH_CHOICE(other, those) {
        op.other = streams_party(frame, other->term->root);
        op.guard = both(frame, guard, other->guard);
        perform_on_each(frame, op, these);
    }
}

static bool host_waits(ModelCall *call) {
    const Term *direction = value_single(place_value(call, call->model->queueing->direction));
    return call->model->queueing->waits &&
           !(direction && direction->kind == TERM_CONSTANT && direction->number == DEVICE_TO_DEVICE);
}

static void queue_work(ModelCall *call, StreamOp op, const Value *stream) {
    Frame *frame = call->frame;
    const Queueing *queueing = call->model->queueing;
    const Value *subject = place_value(call, queueing->subject), *other = place_value(call, queueing->other);
    if (queueing->subject.argument == MODEL_NOWHERE) {
        use_arguments(frame, op, stream);
    } else if (queueing->other.argument == MODEL_NOWHERE) {
        use_buffers(frame, op, subject, 0);
        streams_perform(frame, op);
    } else {
        copy_between(frame, op, subject, other);
        op.is_source = true;
        copy_between(frame, op, other, subject);
    }
    op.kind = OP_FINISH;
    if (host_waits(call)) streams_perform(frame, op);
}

static const Value *stream_of_handle(Frame *frame, const Value *handles) {
    return streams_in_slot(frame, loans_peek(frame, handles, (LoanSlot){QUEUEING_STREAM_SLOT, NULL}));
}

static void queue_on_stream(ModelCall *call, OpKind kind) {
    Frame *frame = call->frame;
    const Queueing *queueing = call->model->queueing;
    const Value *streams = queueing->handle.argument == MODEL_NOWHERE
                               ? place_value(call, queueing->stream)
                               : stream_of_handle(frame, place_value(call, queueing->handle));
    EACH_CHOICE(stream, streams) {
        StreamOp op = {.kind = kind, .guard = stream->guard, .stream = streams_stream(frame, stream->term)};
        if (queueing->kind == QUEUEING_WORK)
            queue_work(call, op, streams);
        else if (queueing->kind == QUEUEING_LAUNCH)
            use_argument_array(frame, op, place_value(call, queueing->subject));
        else if (kind == OP_CALLBACK)
            copy_between(frame, op, place_value(call, queueing->subject), place_value(call, queueing->other));
        else if (kind == OP_FINISH)
            streams_perform(frame, op);
        else
            perform_on_each(frame, op,
                            kind == OP_ALLOCATE && call->made ? call->made
                                                              : place_value(call, queueing->subject));
    }
}

static void create(ModelCall *call) {
    const Term *flags = value_single(place_value(call, call->model->queueing->other));
    if (call->made && flags && flags->kind == TERM_CONSTANT)
        streams_party(call->frame, value_single(call->made))->traits.kind =
            stream_kind_of_flags(flags->number);
}

static void perform_on_host(ModelCall *call, OpKind kind) {
    StreamOp op = {.kind = kind, .guard = GUARD_ALWAYS};
    const Queueing *queueing = call->model->queueing;
    if (queueing->subject.argument == MODEL_NOWHERE)
        streams_perform(call->frame, op);
    else
        perform_on_each(call->frame, op, place_value(call, queueing->subject));
}

// The pool is the first pointer among the arguments, the block aside.
static Party *pool_of(ModelCall *call, const Effect *effect) {
    Frame *frame = call->frame;
    for (uint32_t i = 0; i < frame->now.instruction->argument_count; i++) {
        bool is_pointer = frame->function->ir->exprs[call_argument(frame, i)->value].shape == IR_POINTER;
        if (!is_pointer || (int)i == argument_index(call, effect->place)) continue;
        Term *pool = value_single(frame->now.arguments[i]);
        return streams_party(frame, pool ? pool : frame_fresh(frame, 0));
    }
    return NULL;
}

static void deal_with_pool(ModelCall *call, const Effect *effect) {
    if (!effect->family_count || !effect->families[0]->is_reused) return;
    bool takes = effect->kind == EFFECT_ACQUIRE;
    const Value *blocks = takes ? call->made : place_value(call, effect->place);
    StreamOp op = {.kind = takes ? OP_TAKE : OP_GIVE, .guard = GUARD_ALWAYS, .other = pool_of(call, effect)};
    if (blocks) perform_on_each(call->frame, op, blocks);
}

void model_queue(ModelCall *call) {
    Frame *frame = call->frame;
    const Queueing *queueing = call->model->queueing;
    if (!frame->program->streams || call->model->result == RESULT_PURE) return;
    if (!queueing) {
        streams_note_unknown_code(frame);
        return;
    }
    if (model_has_effect(call->model, EFFECT_BEGIN_CAPTURE)) perform_on_host(call, OP_BEGIN_CAPTURE);
    if (model_has_effect(call->model, EFFECT_END_CAPTURE)) perform_on_host(call, OP_END_CAPTURE);
    for (uint32_t i = 0; i < call->model->effect_count; i++) deal_with_pool(call, &call->model->effects[i]);
    // Only the paths on which calls succeed are judged, so a query counts wherever its answer is looked at.
    if (queueing->is_query && !frame->now.target) return;
    switch (queueing->kind) {
    case QUEUEING_NONE: break;
    case QUEUEING_CREATE: create(call); break;
    case QUEUEING_WORK:
    case QUEUEING_LAUNCH: queue_on_stream(call, OP_WORK); break;
    case QUEUEING_CALLBACK: queue_on_stream(call, OP_CALLBACK); break;
    case QUEUEING_ALLOCATE: queue_on_stream(call, OP_ALLOCATE); break;
    case QUEUEING_FREE: queue_on_stream(call, OP_FREE); break;
    case QUEUEING_RECORD: queue_on_stream(call, OP_RECORD); break;
    case QUEUEING_AWAIT: queue_on_stream(call, OP_AWAIT); break;
    case QUEUEING_FINISH: queue_on_stream(call, OP_FINISH); break;
    case QUEUEING_FREE_NOW: perform_on_host(call, OP_FREE_NOW); break;
    case QUEUEING_UNPIN: perform_on_host(call, OP_UNPIN); break;
    case QUEUEING_FINISH_EVENT: perform_on_host(call, OP_FINISH_EVENT); break;
    case QUEUEING_FINISH_ALL: perform_on_host(call, OP_FINISH_ALL); break;
    case QUEUEING_BEGIN_GROUP: perform_on_host(call, OP_BEGIN_GROUP); break;
    case QUEUEING_END_GROUP: perform_on_host(call, OP_END_GROUP); break;
    }
}

void launch_queue(Frame *frame) {
    if (!frame->program->streams) return;
    const IrInstruction *launch = frame->now.instruction;
    const Value *streams =
        launch->has_stream ? frame->now.arguments[launch->argument_count - 1] : value_constant(frame, 0);
    EACH_CHOICE(stream, streams) {
        StreamOp op = {
            .kind = OP_WORK, .guard = stream->guard, .stream = streams_stream(frame, stream->term)};
        use_arguments(frame, op, streams);
    }
}
