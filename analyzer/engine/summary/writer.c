// Guards and terms, as a summary sees them.
#include "engine/summary/writer.h"

Guard writer_tidy(const Writer *writer, Guard guard) {
    const Frame *frame = writer->frame;
    if (!overlap(frame, guard, frame->returned)) return GUARD_NEVER;
    if (writer->cases)
        return guard_simplify(frame->guards, cases_may(writer->cases, guard),
                              cases_may(writer->cases, GUARD_ALWAYS));
    if (frame->has_bookkeeping) guard = frame_forget_bookkeeping(frame, both(frame, guard, frame->returned));
    return guard_simplify(frame->guards, guard, frame_forget_bookkeeping(frame, frame->returned));
}

Guard writer_tidy_surely(const Writer *writer, Guard guard) {
    if (!writer->cases || !guard) return writer_tidy(writer, guard);
    return guard_simplify(writer->frame->guards, cases_must(writer->cases, guard),
                          cases_may(writer->cases, GUARD_ALWAYS));
}

bool writer_is_small(const Writer *writer, Guard guard) {
    return guard_size(writer->frame->guards, guard, MAX_GUARD_NODES + 1) <= MAX_GUARD_NODES;
}

static bool mark_decisive(const void *terms, uint32_t symbol) {
    return ((const Terms *)terms)->all[symbol]->is_decisive = true;
}

Guard writer_save_decisive(Writer *writer, Guard guard) {
    guard_count(writer->frame->guards, guard, UINT32_MAX, mark_decisive, &writer->frame->terms);
    return saver_guard(writer->saver, guard);
}

void writer_note_kept_parameter(Writer *writer, const Term *term) {
    term = term_anchor(term);
    if (term->kind == TERM_LOCAL && term_has(term, TERM_IS_ENTRY) && term->number <= 64)
        writer->summary->kept_parameters |= (uint64_t)1 << (term->number - IR_FIRST_PARAMETER);
}
