// A free list with no model: its blocks are followed through its memory, and its calls only mark where a
// block changes hands, for the checks of queued work.
#include "engine/ownership/inference.h"
#include "engine/state/streams.h"
#include "engine/summary/binding.h"

// A function that writes more does more than keep a block.
enum { MAX_WRITES = 4 };

static bool is_parameter(const Binding *call, uint32_t term) {
    const SavedTerm *saved = &call->summary->terms[term];
    return saved->kind == TERM_INITIAL && binding_parameter(call, saved->left) >= 0;
}

static void perform_on_choice(Binding *call, OpKind kind, const SavedChoice *choice) {
    Frame *frame = call->frame;
    const Value *blocks = binding_term(call, choice->term);
    EACH_CHOICE(block, blocks) {
        Guard guard = both(frame, binding_guard(call, choice->guard), block->guard);
        streams_perform(
            frame, (StreamOp){.kind = kind, .guard = guard, .subject = streams_buffer(frame, block->term)});
    }
}

// It gives either a new buffer or one that was stored, and changes what is stored. A getter that makes its
// buffer once keeps the new one too.
static bool takes_block(const Binding *call, const SavedWrite *result) {
    const Summary *summary = call->summary;
    bool gives_new = false, gives_stored = false;
    for (const SavedChoice *choice = &summary->choices[result->first_choice];
         choice < &summary->choices[result->first_choice + result->choice_count]; choice++) {
        gives_new |= summary->terms[choice->term].kind == TERM_OBJECT;
        gives_stored |=
            summary->terms[choice->term].kind == TERM_INITIAL && !is_parameter(call, choice->term);
    }
    for (const SavedWrite *write = summary->writes; write < summary->writes + summary->write_count; write++)
        for (uint32_t i = 0; write != result && i < write->choice_count; i++)
            if (summary->terms[summary->choices[write->first_choice + i].term].kind == TERM_OBJECT)
                return false;
    return gives_new && gives_stored && summary->write_count > 1;
}

static void on_call(Frame *frame, Binding *call) {
    const Summary *summary = call->summary;
    if (!frame->program->streams || summary->write_count > MAX_WRITES) return;
    for (const SavedWrite *write = summary->writes; write < summary->writes + summary->write_count; write++) {
        bool takes = write->is_result && takes_block(call, write);
        for (uint32_t i = 0; i < write->choice_count; i++) {
            const SavedChoice *choice = &summary->choices[write->first_choice + i];
            if (takes)
                perform_on_choice(call, OP_TAKE, choice);
            else if (!write->is_result && is_parameter(call, choice->term))
                perform_on_choice(call, OP_GIVE, choice);
        }
    }
}

const Subscriber INFER_FREE_LISTS = {.on_call = on_call};
