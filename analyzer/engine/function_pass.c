// Walks a function, judges what is left at its end, and writes its summary.
#include "engine/function_pass.h"

#include "engine/algebra.h"
#include "engine/bookmark.h"
#include "engine/churn.h"
#include "engine/holders.h"
#include "engine/leftovers.h"
#include "engine/losses.h"
#include "engine/memory.h"
#include "engine/owners.h"
#include "engine/spell.h"
#include "engine/value.h"
#include "engine/walk.h"

// In steps. A function that touches no buffer is run only for its callers' sake, and they can do without.
enum { BUDGET = 1000000, BYSTANDER_BUDGET = 8000, BUDGET_PER_EXPR = 8 };
// A frame that cost this much is kept for the owner check, up to a total that bounds the memory.
enum { MIN_KEPT_STEPS = 50000, MAX_KEPT_STEPS = 1000000 };

static Frame *start(Program *program, const Function *function, Outcome *outcome) {
    uint64_t budget = function->is_relevant ? BUDGET : BYSTANDER_BUDGET * (function->releases ? 2 : 1);
    return frame_new(program, function, outcome,
                     budget + ((uint64_t)BUDGET_PER_EXPR * function->ir->expr_count));
}

static void judge_end(Frame *frame) {
    Guard fails = GUARD_NEVER;
    if (frame->function->is_main) {
        Term *result = term_local(&frame->terms, IR_RESULT);
        if (result->cell)
            fails = unless(frame, frame->returned, value_is_zero(frame, memory_load(frame, result)));
    }
    if (!losses_judge(frame, frame->returned, fails, NULL)) holders_find(frame, fails);
    if (frame->function->is_main)
        leftovers_find_kept(frame, unless(frame, frame->returned, fails));
    else
        leftovers_find_dangling(frame);
}

// A count is a field that is decremented, with something released only when it runs out.
static void find_counts(Frame *frame) {
    for (guint i = 0; i < frame->cells->len; i++) {
        Term *address = frame->cells->pdata[i];
        Term *count = address->kind == TERM_FIELD && address->is_computed
                          ? term_find(&frame->terms, TERM_INITIAL, address, NULL, 0, NULL)
                          : NULL;
        if (!count || !value_is(address->cell, term_offset(&frame->terms, count, -1))) continue;
        Guard is_last = term_at_most(&frame->terms, count, 1);
        EACH_TRACK(track, frame) {
            if (track->released && term_has(track->term, TERM_IS_ENTRY) &&
                !unless(frame, track->released, is_last))
                ((Field *)address->entity)->is_count = true;
        }
    }
}

// A buffer counts as followed if it is everywhere: in the function that acquires it and in all that get it.
static void note_sites(Frame *frame) {
    EACH_TRACK(track, frame) {
        if (track_is_object(track) && track->lineage.is_unreferenced && !track->lineage.name)
            track->lineage.name = spell_pointer(frame, track->term);
        if (!track_is_buffer(track) || track->lineage.claimed) continue;
        Guard out_of_sight = unless(frame, both(frame, track->acquired, track->gone),
                                    either(frame, track->kept, track->released));
        Site *site = ARENA_NEW(frame->program->arena, Site);
        *site = (Site){step_keep(frame->program->arena, track->acquired_at), !out_of_sight,
                       frame->outcome->sites};
        frame->outcome->sites = site;
    }
}

static Summary *summarise(Frame *frame) {
    Summary *summary = ARENA_NEW(frame->program->arena, Summary);
    summary->function = frame->function;
    for (const Case *open = frame->outcome->cases; open; open = open->next)
        if (open->needs_no_caller) summary->discarded_move = open;
    Saver saver;
    saver_init(&saver, frame);
    find_counts(frame);
    note_sites(frame);
    owners_record_releases(&saver, summary);
    owners_record_fills(frame);
    if (!frame->function->is_main) {
        summary_write(&saver, summary);
        churn_save_scratch(&saver, summary);
    }
    saver_finish(&saver, summary);
    return summary;
}

static bool is_worth_keeping(const Frame *frame) {
    uint64_t steps = guards_spent(frame->guards);
    return steps >= MIN_KEPT_STEPS && frame->program->kept_steps + steps <= MAX_KEPT_STEPS &&
           frame->function->is_relevant && !frame->function->is_recursive;
}

void function_drop_frame(Function *function) {
    if (function->kept_frame) frame_free(g_steal_pointer(&function->kept_frame));
}

void function_analyse(Program *program, Function *function) {
    function_drop_frame(function);
    Outcome *outcome = ARENA_NEW(program->arena, Outcome);
    Frame *frame = start(program, function, outcome);
    walk_function(frame);
    if (!guards_exhausted(frame->guards)) judge_end(frame);
    Bookmark end = is_worth_keeping(frame) ? bookmark_set(frame) : (Bookmark){0};
    Summary *summary = guards_exhausted(frame->guards) ? NULL : summarise(frame);
    if (guards_exhausted(frame->guards)) *outcome = (Outcome){.is_exhausted = true};
    function->summary = outcome->is_exhausted || function->is_main || frame->has_paths_apart ? NULL : summary;
    function->outcome = outcome;
    if (end.image && outcome->fills) {
        bookmark_return(frame, end);
        program->kept_steps += end.steps;
        function->kept_frame = frame;
    } else {
        g_free(end.image);
        frame_free(frame);
    }
}

void function_check_owners(Program *program, Function *function) {
    Outcome again = {0}, checked = {0};
    Frame *frame = g_steal_pointer(&function->kept_frame);
    if (!frame) {
        frame = start(program, function, &again);
        walk_function(frame);
        judge_end(frame);
    }
    frame->outcome = &checked;
    owners_check(frame);
    for (Case *open = checked.cases, *next; open && !guards_exhausted(frame->guards); open = next) {
        next = open->next;
        open->is_from_table = true;
        open->next = function->outcome->cases;
        function->outcome->cases = open;
    }
    frame_free(frame);
}
