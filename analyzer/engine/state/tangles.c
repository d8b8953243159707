// Two things make a path's condition grow without bound: tests of values that were merged from many paths,
// and the scars that checks leave inside nested branches and loops.
#include "engine/state/tangles.h"

#include "engine/logic/algebra.h"

enum {
    MAX_TEST_NODES = 24,
    MAX_PATH_NODES = 32,
    MAX_NODES_WITH_STATUSES = 400,
    MAX_RETRIED_NODES = 200,
    PARTS_FOR_TANGLED_PATHS = 16,
    MAX_MEASURED_NODES = 4000
};

static bool is_tangled(const Frame *frame, Guard guard, uint32_t limit) {
    uint32_t size = guard_size(frame->guards, guard, MAX_NODES_WITH_STATUSES);
    return size > limit && (size == MAX_NODES_WITH_STATUSES || frame_is_tangled(frame, guard, limit));
}

static Guard stand_in_for(Frame *frame, Guard test, unsigned flags) {
    if (!frame->stand_ins) frame->stand_ins = g_hash_table_new(NULL, NULL);
    Term *stand_in = g_hash_table_lookup(frame->stand_ins, GUINT_TO_POINTER(test));
    if (!stand_in) stand_in = term_unique(&frame->terms, TERM_FRESH, flags, GUARD_NEVER);
    g_hash_table_insert(frame->stand_ins, GUINT_TO_POINTER(test), stand_in);
    return term_at_most(&frame->terms, stand_in, 0);
}

Guard tangles_stand_in(Frame *frame, Guard test) { return stand_in_for(frame, test, TERM_IS_VAGUE); }

Guard tangles_test_of_data(Frame *frame, Guard test) {
    return frame_is_vague(frame, test) ? stand_in_for(frame, test, 0) : test;
}

Guard tangles_cut_test(Frame *frame, Guard test) {
    if (!is_tangled(frame, test, MAX_TEST_NODES)) return test;
    if (!overlap(frame, test, frame->path)) return GUARD_NEVER;
    Guard simpler = guard_simplify(frame->guards, test, frame->path);
    return is_tangled(frame, simpler, MAX_TEST_NODES) ? stand_in_for(frame, test, TERM_IS_VAGUE) : simpler;
}

static Term *term_of(const void *terms, uint32_t symbol) { return ((const Terms *)terms)->all[symbol]; }

static bool is_late(const void *terms, uint32_t symbol) {
    return term_has(term_of(terms, symbol), TERM_IS_LATE | TERM_IS_VAGUE | TERM_IS_UNSET);
}

static bool is_late_value(const void *terms, uint32_t symbol) {
    return is_late(terms, symbol) && !term_has(term_of(terms, symbol), TERM_IS_STATUS);
}

static bool mark_kept(const void *terms, uint32_t symbol) {
    return term_of(terms, symbol)->is_visited = true;
}

static bool unmark(const void *terms, uint32_t symbol) { return term_of(terms, symbol)->is_visited = false; }

static bool blur_if_dropped(const void *terms, uint32_t symbol) {
    Term *term = term_of(terms, symbol);
    if (!term->is_visited && is_late(terms, symbol)) term->flags |= TERM_IS_VAGUE;
    return false;
}

static void replace_path(Frame *frame, Guard loosened) {
    guard_count(frame->guards, loosened, UINT32_MAX, mark_kept, &frame->terms);
    guard_count(frame->guards, frame->path, UINT32_MAX, blur_if_dropped, &frame->terms);
    guard_count(frame->guards, loosened, UINT32_MAX, unmark, &frame->terms);
    Guard added = unless(frame, loosened, frame->path);
    g_array_append_val(frame->made_up, added);
    frame_set_path(frame, loosened);
}

static bool loosen_by(Frame *frame, SymbolTest is_dropped, uint32_t size) {
    Guard wider = guard_forget(frame->guards, frame->path, is_dropped, &frame->terms);
    if (wider == frame->path) return false;
    wider = unless(frame, wider, frame_other_paths(frame, true));
    if (guard_size(frame->guards, wider, size) > size - (size / 4)) return false;
    replace_path(frame, wider);
    return true;
}

static bool is_any(G_GNUC_UNUSED const void *terms, G_GNUC_UNUSED uint32_t symbol) { return true; }

// The last resort, where it is the other paths that keep this one tangled: a new term tells it from them.
static void set_path_apart(Frame *frame) {
    static const SymbolTest stages[] = {is_late_value, is_late, is_any};
    Guard wider = frame->path;
    for (size_t i = 0; i < G_N_ELEMENTS(stages) && is_tangled(frame, wider, MAX_PATH_NODES); i++)
        wider = guard_forget(frame->guards, wider, stages[i], &frame->terms);
    Guard here = term_at_most(&frame->terms, term_unique(&frame->terms, TERM_FRESH, 0, GUARD_NEVER), 0);
    for (guint i = 0; i < frame->waiting_blocks->len; i++) {
        Guard *waiting = &frame->waiting[g_array_index(frame->waiting_blocks, IrId, i)];
        *waiting = unless(frame, *waiting, here);
    }
    frame->returned = unless(frame, frame->returned, here);
    frame->parked = unless(frame, frame->parked, here);
    Guard added = unless(frame, here, frame->path);
    g_array_append_val(frame->made_up, added);
    frame->has_paths_apart = true;
    frame_set_path(frame, both(frame, here, wider));
}

// Statuses go last, since error paths are told apart by them. After a try in vain, the path has to grow
// first.
static void loosen(Frame *frame) {
    static const SymbolTest stages[] = {is_late_value, is_late};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        if (!is_tangled(frame, frame->path, MAX_PATH_NODES)) {
            frame->tight_size = 0;
            return;
        }
        uint32_t size = guard_size(frame->guards, frame->path, MAX_MEASURED_NODES);
        if (size > MAX_RETRIED_NODES && size <= frame->tight_size + (frame->tight_size / 4)) return;
        if (!loosen_by(frame, stages[i], size) && stages[i] == is_late) frame->tight_size = size;
    }
}

void tangles_loosen_path(Frame *frame) {
    loosen(frame);
    if (guards_have_spent(frame->guards, PARTS_FOR_TANGLED_PATHS) && frame->function->is_relevant &&
        frame_is_tangled(frame, frame->path, MAX_RETRIED_NODES))
        set_path_apart(frame);
}

typedef struct {
    const Terms *terms;
    uint32_t first;
} Since;

static bool arose_since(const void *context, uint32_t symbol) {
    const Since *since = context;
    return symbol >= since->first && is_late_value(since->terms, symbol);
}

void tangles_forget_since(Frame *frame, uint32_t first) {
    Guard wider = guard_forget(frame->guards, frame->path, arose_since, &(Since){&frame->terms, first});
    if (wider == frame->path) return;
    wider = unless(frame, wider, frame_other_paths(frame, true));
    uint32_t size = guard_size(frame->guards, frame->path, MAX_MEASURED_NODES);
    if (guard_size(frame->guards, wider, size) < size) replace_path(frame, wider);
}
