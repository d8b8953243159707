// Walks each function, and writes its summary.
#include "engine/group.h"

#include "engine/checks/checks.h"
#include "engine/execute/walk.h"
#include "engine/ownership/owners.h"
#include "engine/ownership/variants.h"
#include "engine/state/doors.h"
#include "engine/summary/contract.h"

// In steps. A function that touches no buffer is run only for its callers' sake, and they can do without.
enum { BUDGET = 1000000, BYSTANDER_BUDGET = 8000, BUDGET_PER_EXPR = 8 };
// Each buffer of a series depends on the statuses of all before it, so a series costs the square of its
// length.
enum { BUDGET_PER_PAIR = 48, LONGEST_SERIES = 1024 };
enum { MAX_RECURSION_DEPTH = 4, GUARD_NODES_PER_BLOCK = 2, MAX_REACH_FUNCTIONS = 8, MAX_REACH_PASSES = 4 };

static uint64_t series_budget(const Function *function) {
    uint64_t count = 0;
    EACH_INSTRUCTION(call, function) {
        const Symbol *callee = call_symbol(function, call);
        count += model_has_effect(call_model(function, call), EFFECT_ACQUIRE) ||
                 (callee && callee->function && callee->function->acquires);
    }
    count = MIN(count, LONGEST_SERIES);
    return BUDGET_PER_PAIR * count * count;
}

static Frame *start(const GroupContext *context, const Function *function, Outcome *outcome) {
    uint64_t budget = function->is_relevant ? BUDGET + series_budget(function)
                                            : BYSTANDER_BUDGET * (function->releases ? 2 : 1);
    return frame_new(context, function, outcome,
                     budget + ((uint64_t)BUDGET_PER_EXPR * function->ir->expr_count));
}

static Summary *summarise(Frame *frame) {
    Summary *summary = ARENA_NEW(frame->results, Summary);
    summary->function = frame->function;
    Saver saver;
    saver_init(&saver, frame);
    // Half of a function says nothing of what a struct owns.
    if (!frame->function->ir->only_throws) {
        contract_settle_passing_drops(frame);
        owners_record_releases(&saver, summary);
        owners_record_fills(frame);
        variants_record(frame);
    } else {
        owners_claim_fills(frame);
    }
    summary->is_destructor = frame->outcome->is_destructor;
    summary->creates_struct = frame->outcome->created != NULL;
    contract_settle_drops(frame);
    contract_settle_growth(frame);
    contract_enclose(frame);
    contract_settle_results(frame);
    contract_merge_contents(frame);
    if (!frame->function->is_main) summary_write(&saver, summary);
    RAISE(frame, on_summary, &saver, summary);
    saver_finish(&saver, summary);
    return summary;
}

// Past the budget nothing that was found can be trusted.
static void abandon(Frame *frame) {
    *frame->outcome = (Outcome){.is_exhausted = true};
    EACH_TRACK(track, frame) {
        if (track_is_buffer(track)) frame_list(frame, track, because(REASON_TOO_LARGE), (Step){0});
    }
}

static const Summary *analyse(const GroupContext *context, const Function *function, Outcome *outcome) {
    Frame *frame = start(context, function, outcome);
    walk_function(frame);
    const Summary *summary = guards_exhausted(frame->guards) ? NULL : summarise(frame);
    if (guards_exhausted(frame->guards)) abandon(frame);
    if (outcome->is_exhausted || function->is_main || frame->has_paths_apart) summary = NULL;
    frame_free(frame);
    return summary;
}

// The summaries by which a recursive group's functions call each other.
typedef struct {
    const Summary **summaries;
    uint32_t *depths; // how many calls within the group each has gone through; 0 for none yet
    bool is_large;
} Circle;

static uint32_t depth_of(const Circle *circle, const Function *function) {
    uint32_t deepest = 0;
    for (const FunctionList *edge = function->callees; edge; edge = edge->next)
        if (edge->function->group == function->group)
            deepest = MAX(deepest, circle->depths[edge->function->place_in_group]);
    return deepest + 1;
}

// Its conditions are more than its own branches account for.
static bool has_grown(const Summary *summary, const Function *function) {
    return summary->guard_count > GUARD_NODES_PER_BLOCK * function->ir->block_count;
}

// Summaries would grow all the way round a large circle. So one that is deep is kept from the others, who get
// one that takes the group's functions as unknown.
static void offer(Circle *circle, const GroupContext *context, const Function *function,
                  const Summary *summary) {
    uint32_t place = function->place_in_group, depth = depth_of(circle, function);
    bool is_too_deep = depth > MAX_RECURSION_DEPTH ||
                       (circle->is_large && depth > 1 && summary && has_grown(summary, function));
    if (is_too_deep && circle->depths[place]) return;
    if (is_too_deep) {
        GroupContext alone = *context;
        alone.takes_group_as_unknown = true;
        summary = analyse(&alone, function, &(Outcome){0});
        depth = 1;
    }
    circle->summaries[place] = summary;
    circle->depths[place] = depth;
}

static Reach reach_of(const Summary *summary) {
    if (!summary) return (Reach){UINT64_MAX, UINT64_MAX, UINT64_MAX};
    Reach reach = {.kept = summary->kept_parameters, .lasting = summary->lasting_parameters};
    for (uint32_t i = 0; i < summary->write_count; i++) {
        const SavedTerm *anchor = summary_anchor(summary, summary->writes[i].address);
        if (anchor->kind == TERM_LOCAL)
            reach.written |= argument_bit((int)anchor->number - IR_FIRST_PARAMETER);
    }
    return reach;
}

// Returns whether that was news.
static bool widen_reach(Reach *reach, Reach seen) {
    Reach before = *reach;
    *reach = (Reach){before.kept | seen.kept, before.written | seen.written, before.lasting | seen.lasting};
    return reach->kept != before.kept || reach->written != before.written || reach->lasting != before.lasting;
}

// Each argument starts as only read, and is kept or written once a function is seen to do that even so.
// Returns NULL for a large circle, or if a few passes do not settle it.
static const Reach *find_reaches(const GroupContext *context, const CallGroup *group) {
    Reach *reaches = ARENA_ARRAY(context->results, Reach, group->count);
    GroupContext alone = *context;
    alone.takes_group_as_unknown = true;
    alone.group_reaches = reaches;
    for (int pass = 0; pass < MAX_REACH_PASSES && group->count <= MAX_REACH_FUNCTIONS; pass++) {
        bool has_news = false;
        for (uint32_t i = 0; i < group->count; i++)
            has_news |=
                widen_reach(&reaches[i], reach_of(analyse(&alone, group->functions[i], &(Outcome){0})));
        if (!has_news) return reaches;
    }
    return NULL;
}

// In recursion the first pass takes the calls that close the circle as unknown, and the second reads them by
// the first's summaries. Further passes would only say the same of deeper nodes.
GroupResults group_analyse(const Program *program, const CallGroup *group, Arena *arena) {
    GroupResults results = {group->count, ARENA_ARRAY(arena, const Summary *, group->count),
                            ARENA_ARRAY(arena, Outcome *, group->count)};
    Circle circle = {ARENA_ARRAY(arena, const Summary *, group->count),
                     ARENA_ARRAY(arena, uint32_t, group->count), group->count > MAX_RECURSION_DEPTH};
    GroupContext context = {program, arena, circle.summaries, all_subscribers(), false, NULL};
    if (group->is_recursive) context.group_reaches = find_reaches(&context, group);
    for (int pass = 0; pass < (group->is_recursive ? 2 : 1); pass++) {
        for (uint32_t i = 0; i < group->count; i++) {
            results.outcomes[i] = ARENA_NEW(arena, Outcome);
            results.summaries[i] = analyse(&context, group->functions[i], results.outcomes[i]);
            offer(&circle, &context, group->functions[i], results.summaries[i]);
        }
    }
    return results;
}

Outcome *function_check_owners(const Program *program, const Function *function, Arena *results) {
    Outcome repeated = {0}, *checked = ARENA_NEW(results, Outcome);
    Frame *frame =
        start(&(GroupContext){program, results, NULL, all_subscribers(), false, NULL}, function, &repeated);
    Ending ending = walk_function(frame);
    frame->outcome = checked;
    RAISE(frame, on_owners_known, &ending);
    if (guards_exhausted(frame->guards)) abandon(frame);
    frame_free(frame);
    return checked;
}
