// Only places of one type can be the same: one field of two structs, or what two parameters point to.
#include "engine/summary/aliasing.h"

#include "engine/state/value.h"

enum { MAX_PAIRS = 24 };

static bool is_parameter(const Term *pointer) {
    return term_is_provided(pointer) && pointer->left->kind == TERM_LOCAL;
}

static bool may_be_same(const Term *a, const Term *b) {
    if (a->root == b->root || !term_is_provided(a->root) || !term_is_provided(b->root)) return false;
    return a->kind == TERM_FIELD ? b->kind == TERM_FIELD && a->entity == b->entity
                                 : is_parameter(a) && is_parameter(b);
}

static bool decides_a_fate(const Term *value) {
    return value->kind == TERM_INITIAL && value->saved &&
           (value->is_decisive || (value->track && value->track->released));
}

void aliasing_write(Saver *saver, Summary *summary) {
    Frame *frame = saver->frame;
    SavedApart pairs[MAX_PAIRS];
    uint32_t count = 0;
    for (uint32_t id = 1; summary->write_count && id < frame->terms.count && count < MAX_PAIRS; id++) {
        const Term *value = frame->terms.all[id];
        if (!decides_a_fate(value) || !term_is_provided(value->left->root)) continue;
        for (guint i = 0; i < frame->cells->len && count < MAX_PAIRS; i++) {
            const Term *written = frame->cells->pdata[i];
            if (written->saved && may_be_same(written, value->left))
                pairs[count++] = (SavedApart){written->saved, value->left->saved};
        }
    }
    summary->aparts = arena_copy(frame->results, pairs, count * sizeof *pairs);
    summary->apart_count = count;
}

bool aliasing_breaks_summary(Binding *call) {
    for (uint32_t i = 0; i < call->summary->apart_count; i++) {
        const Value *written = binding_term(call, call->summary->aparts[i].written);
        const Value *read = binding_term(call, call->summary->aparts[i].read);
        EACH_CHOICE(address, written) {
            Guard same = both(call->frame, address->guard, value_is(read, address->term));
            if (address->term->root->kind >= TERM_LOCAL && overlap(call->frame, same, call->frame->path))
                return true;
        }
    }
    return false;
}
