// Tells new buffers from borrowed ones as they are stored.
#include "engine/advice/stores.h"

#include "engine/advice/replay.h"
#include "engine/logic/algebra.h"
#include "engine/ownership/owners.h"
#include "engine/state/spell.h"
#include "engine/store/members.h"
#include "engine/store/memo.h"

bool store_is_direct(const Frame *frame, const Store *store) {
    return frame->now.instruction && operand_place(frame, store->address) != IR_NONE;
}

bool address_is_released_field(const Term *address) {
    const Field *field = address->kind == TERM_FIELD ? address->entity : NULL;
    return field && field->row && field->row->releases;
}

bool store_is_foreign(Frame *frame, const Store *store, Term *value, Guard here) {
    if (value->kind == TERM_OBJECT || value->kind == TERM_UNSET) return false;
    if (value->kind == TERM_CONTENTS || value->kind == TERM_INITIAL) {
        if (value->left == store->address) return false;
        if (value->kind == TERM_CONTENTS) return true;
    }
    return unless(frame, here, term_is_zero(&frame->terms, value)) != GUARD_NEVER;
}

// ---- Constructors that borrow

typedef struct {
    Subscriber watcher;
    Obstacle found;
    // The latest foreign store, until the next instruction shows the struct with it.
    Term *address;
    Guard paths;
    Obstacle pending;
} PartSearch;

// A tag or a flag may tell the destructor that this object does not own the field.
static void settle_pending(Frame *frame) {
    PartSearch *search = replay_state(frame);
    if (!search->paths) return;
    Guard path = frame->path;
    frame_set_path(frame, search->paths);
    Link link = {.address = search->address};
    const Field *field = search->address->entity;
    for (const FieldRelease *release = field->row->releases; release; release = release->next_in_row) {
        if (!release->function->outcome->is_destructor || !release->effect) continue;
        Guard may = owners_may_release(frame, release, &link);
        if (frame_possible(frame, both(frame, may, search->paths)))
            obstacle_note(&search->found, search->pending);
    }
    frame_set_path(frame, path);
    search->paths = GUARD_NEVER;
}

static void on_instruction(Frame *frame, G_GNUC_UNUSED const IrInstruction *next) { settle_pending(frame); }
static void on_return(Frame *frame, G_GNUC_UNUSED const IrBlock *block) { settle_pending(frame); }

static void on_store(Frame *frame, const Store *store) {
    PartSearch *search = replay_state(frame);
    if (!address_is_released_field(store->address) || !store_is_direct(frame, store) ||
        ((const Field *)store->address->entity)->shape == IR_AGGREGATE)
        return;
    settle_pending(frame);
    search->address = store->address;
    search->pending = obstacle_here(frame, OBSTACLE_BORROWED_PART);
    EACH_CHOICE(choice, store->value) {
        Guard here = on_path(frame, both(frame, store->guard, choice->guard));
        if (store_is_foreign(frame, store, choice->term, here))
            search->paths = either(frame, search->paths, here);
    }
}

static void search_parts(const Task *task, G_GNUC_UNUSED Arena *arena, const void *program) {
    PartSearch search = {
        .watcher = {.on_instruction = on_instruction, .on_store = on_store, .on_return = on_return}};
    if (!replay(program, task->functions[0], &search.watcher)) search.found.kind = OBSTACLE_TOO_LARGE;
    *(Obstacle *)task->result = search.found;
}

static const Obstacle *borrowed_part_in(const Program *program, const Function *function) {
    Task task = {.functions = (Function **)&function, .count = 1};
    Work work = {"parts", search_parts, program, pass_Obstacle, sizeof(Obstacle), true, NULL};
    memo_run(program->memo, &work, &task, 1);
    return task.result;
}

Obstacle stores_borrowed_part(const Program *program, const Step *acquired, GHashTable *known) {
    for (const Step *step = acquired ? acquired->inner : NULL; step; step = step->inner) {
        if (!g_hash_table_contains(known, step->function))
            g_hash_table_insert(known, (void *)step->function,
                                (void *)borrowed_part_in(program, step->function));
        const Obstacle *found = g_hash_table_lookup(known, step->function);
        if (found->kind) return *found;
    }
    return (Obstacle){0};
}
