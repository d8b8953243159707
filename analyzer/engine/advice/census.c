// Watches the stores into and out of the places in question, and what each function leaves in them.
#include "engine/advice/census.h"

#include "engine/advice/contents.h"
#include "engine/advice/places.h"
#include "engine/advice/replay.h"
#include "engine/advice/stores.h"
#include "engine/ownership/owners.h"
#include "engine/state/holders.h"
#include "engine/state/loans.h"
#include "engine/state/memory_write.h"
#include "engine/state/value.h"

static const GPtrArray *questions_about(const Frame *frame, const Term *address) {
    const Census *census = replay_state(frame);
    bool is_home = address->kind == TERM_FIELD || address->kind == TERM_GLOBAL;
    return is_home ? g_hash_table_lookup(census->by_home, address->entity) : NULL;
}

// A release that replaces another changes only the family.
static bool applies(const Question *question, ObstacleKind kind) {
    return question->advice != ADVISE_INSTEAD || kind == OBSTACLE_BORROWED || kind == OBSTACLE_OTHER_FAMILY;
}

static void object_to(const Frame *frame, const Term *address, Obstacle obstacle) {
    const GPtrArray *questions = questions_about(frame, address);
    for (guint i = 0; questions && i < questions->len; i++) {
        Question *question = questions->pdata[i];
        if (applies(question, obstacle.kind)) obstacle_note(&question->obstacle, obstacle);
    }
}

// ---- Stores

static void check_family(const Frame *frame, const Term *address, const Track *track) {
    const GPtrArray *questions = questions_about(frame, address);
    for (guint i = 0; questions && i < questions->len; i++) {
        Question *question = questions->pdata[i];
        if (question->family && !family_is_like(question->family, track->lineage.family))
            obstacle_note(&question->obstacle, obstacle_here(frame, OBSTACLE_OTHER_FAMILY));
    }
}

// As in `l.output = l.inner->output`, after which destroying both structs would release one buffer twice.
static void share_holder_of(const Frame *frame, const Term *part, const Term *other) {
    const Term *object = part->root;
    if (object == other->root) return;
    if (object->kind == TERM_INITIAL) object_to(frame, object->left, obstacle_here(frame, OBSTACLE_SHARED));
    for (const Event *event = object->kind == TERM_OBJECT ? object->track->events : NULL; event;
         event = event->earlier)
        if (event->kind == EVENT_STORED)
            object_to(frame, event->address, obstacle_here(frame, OBSTACLE_SHARED));
}

// A pointer that is, or was, at `home` is stored again.
static void check_copy(const Frame *frame, const Store *store, const Term *home) {
    const Term *copy = store->address;
    bool is_same_field = home->kind == TERM_FIELD && home->entity == copy->entity;
    if (home == copy || (is_same_field && !store_is_direct(frame, store))) return;
    if (address_is_lasting(copy)) object_to(frame, home, obstacle_here(frame, OBSTACLE_SHARED));
    if (address_is_lasting(home)) object_to(frame, copy, obstacle_here(frame, OBSTACLE_SHARED));
    if (!address_is_released_field(copy) || home->kind != TERM_FIELD) return;
    share_holder_of(frame, home, copy);
    share_holder_of(frame, copy, home);
}

static void check_copies(const Frame *frame, const Store *store, const Term *root, Guard here) {
    if (root->kind == TERM_INITIAL && !term_has(root, TERM_IS_NUMBER)) check_copy(frame, store, root->left);
    for (const Event *event = root->kind == TERM_OBJECT ? root->track->events : NULL; event;
         event = event->earlier) {
        const Value *cell = event->kind == EVENT_STORED ? event->address->cell : NULL;
        if (cell && overlap(frame, here, value_is(cell, root))) check_copy(frame, store, event->address);
    }
}

static void on_store(Frame *frame, const Store *store) {
    if (store->address->kind == TERM_LOCAL || term_is_loan(store->address)) return;
    bool is_asked = questions_about(frame, store->address) && store_is_direct(frame, store);
    EACH_CHOICE(choice, store->value) {
        Guard here = on_path(frame, both(frame, store->guard, choice->guard));
        if (!here) continue;
        if (is_asked && store_is_foreign(frame, store, choice->term, here))
            object_to(frame, store->address, obstacle_here(frame, OBSTACLE_BORROWED));
        if (is_asked && choice->term->kind == TERM_OBJECT)
            check_family(frame, store->address, choice->term->track);
        check_copies(frame, store, choice->term->root, here);
    }
}

// ---- What a function leaves

// Where the caller can still read the place. It has its own copy of a struct that it passed by value.
static Guard seen_by_caller(const Frame *frame, const Term *address) {
    bool is_copy = address->root->kind == TERM_LOCAL && term_has(address, TERM_IS_ENTRY);
    return is_copy ? frame->returned : both(frame, frame->returned, holders_reach(frame, address));
}

// A store into a dead object needs no release before it, so only a destructor's own release can meet what
// another destructor leaves.
static void check_stale(const Frame *frame, const Track *track, const Term *home, Guard held) {
    Guard stale = both(frame, both(frame, held, track->released), seen_by_caller(frame, home));
    const Event *release = stale ? frame_last_event(frame, track, EVENT_RELEASED, stale) : NULL;
    const GPtrArray *questions = release ? questions_about(frame, home) : NULL;
    const Outcome *outcome = frame->function->outcome;
    for (guint i = 0; questions && i < questions->len; i++) {
        Question *question = questions->pdata[i];
        if (question->advice == ADVISE_IN_DESTRUCTOR ||
            (question->advice != ADVISE_INSTEAD && !(outcome && outcome->is_destructor)))
            obstacle_note(&question->obstacle, obstacle_at_step(OBSTACLE_RELEASED, &release->step));
    }
}

// A loan within the struct ends with it, but goes on past a store.
static void check_uses(const Frame *frame, const Track *track, const Term *home) {
    const Step *use = loans_lasting_use(frame, track, frame->returned);
    if (use) object_to(frame, home, obstacle_at_step(OBSTACLE_IN_USE, step_innermost(use)));
    const GPtrArray *questions = track->lineage.lent_at ? questions_about(frame, home) : NULL;
    for (guint i = 0; questions && i < questions->len; i++) {
        Question *question = questions->pdata[i];
        if (question->advice == ADVISE_BEFORE_STORE)
            obstacle_note(&question->obstacle,
                          obstacle_at_step(OBSTACLE_IN_USE, step_innermost(track->lineage.lent_at)));
    }
}

static void check_callers_value(Frame *frame, const Track *track) {
    Term *home = track->term->left;
    if (!questions_about(frame, home)) return;
    const Value *now = memory_load(frame, home);
    check_uses(frame, track, home);
    check_stale(frame, track, home,
                home->root->kind == TERM_LOCAL ? GUARD_ALWAYS : value_is(now, track->term));
}

static void on_function_end(Frame *frame, G_GNUC_UNUSED const Ending *ending) {
    EACH_TRACK(track, frame) {
        if (track->term->kind == TERM_INITIAL) check_callers_value(frame, track);
        for (const Holder *holder = track_is_object(track) ? track->holders : NULL; holder;
             holder = holder->next) {
            if (holder->pointer != track->term || !questions_about(frame, holder->address)) continue;
            check_uses(frame, track, holder->address);
            check_stale(frame, track, holder->address, holder->guard);
        }
    }
    unset_check_end(frame, replay_state(frame));
}

static void on_arguments(Frame *frame, G_GNUC_UNUSED const IrInstruction *call) {
    unset_check_call(frame, replay_state(frame));
}

// ---- Which functions

static const GPtrArray *named_by(const Census *census, const Function *function, const IrExpr *expr) {
    if (expr->kind == IR_FIELD)
        return g_hash_table_lookup(census->by_home, function->unit->fields[expr->right]);
    if (expr->kind == IR_GLOBAL)
        return g_hash_table_lookup(census->by_home, function->unit->symbols[expr->left]);
    return NULL;
}

// One whose questions are not all settled yet.
static bool names_a_home(const Census *census, const Function *function) {
    for (IrId i = 0; i < function->ir->expr_count; i++) {
        const GPtrArray *questions = named_by(census, function, expr_at(function, i));
        for (guint k = 0; questions && k < questions->len; k++)
            if (!((const Question *)questions->pdata[k])->obstacle.kind) return true;
    }
    return false;
}

static bool calls_a_getter(const Census *census, const Function *function) {
    for (const FunctionList *edge = function->callees; edge; edge = edge->next) {
        const IrVariable *result = &edge->function->ir->variables[IR_RESULT];
        if (result->shape == IR_POINTER && names_a_home(census, edge->function)) return true;
    }
    return false;
}

static void give_up_on(const Census *census, const Function *function) {
    Obstacle obstacle = {OBSTACLE_TOO_LARGE, ir_location(function->unit->ir, function->ir->span), NULL};
    for (IrId i = 0; i < function->ir->expr_count; i++) {
        const GPtrArray *questions = named_by(census, function, expr_at(function, i));
        for (guint k = 0; questions && k < questions->len; k++)
            obstacle_note(&((Question *)questions->pdata[k])->obstacle, obstacle);
    }
}

static void add_question(GHashTable *lists, const void *key, Question *question) {
    if (!g_hash_table_contains(lists, key)) g_hash_table_insert(lists, (void *)key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(lists, key), question);
}

static void replay_all(const Program *program, const Census *census, const GPtrArray *questions) {
    g_autoptr(Poll) poll = poll_new(program, questions, &census->watcher);
    g_autoptr(GHashTable) summarised = g_hash_table_new(NULL, NULL);
    EACH_FUNCTION(function, program) {
        if (!names_a_home(census, function) && !unset_may_arise_in(census, function) &&
            !calls_a_getter(census, function))
            continue;
        replay_summarise_callees(program, function, summarised);
        if (!poll_ask(poll, function)) give_up_on(census, function);
    }
}

void census_answer(const Program *program, const GPtrArray *questions) {
    if (!questions->len) return;
    g_autoptr(GHashTable) by_home =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_record =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < questions->len; i++) {
        Question *question = questions->pdata[i];
        add_question(by_home, question->field ? (const void *)question->field : question->global, question);
        if (question->field && question->field->owner && question->advice != ADVISE_INSTEAD)
            add_question(by_record, question->field->owner, question);
    }
    Subscriber watcher = {
        .on_store = on_store, .on_arguments = on_arguments, .on_function_end = on_function_end};
    replay_all(program, &(Census){watcher, by_home, by_record}, questions);
    for (guint i = 0; i < questions->len; i++) {
        Question *question = questions->pdata[i];
        if (!question->is_made) obstacle_note(&question->obstacle, question->unless_made);
    }
}
