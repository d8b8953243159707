// A replay's incidents and observations are thrown away: the first run has them already.
#include "engine/advice/replay.h"

#include "engine/execute/walk.h"
#include "engine/state/outcome.h"
#include "engine/store/members.h"
#include "engine/store/memo.h"

// In steps. A callee that the analysis passed over handles no buffers of its own, and is worth less.
enum { BUDGET = 2000000, CALLEE_BUDGET = 20000, MAX_CALL_DEPTH = 100 };

bool replay(const Program *program, const Function *function, const Subscriber *watcher) {
    const Subscriber *subscribers[] = {watcher, NULL};
    GroupContext context = {.program = program, .results = arena_new(), .subscribers = subscribers};
    Frame *frame = frame_new(&context, function, &(Outcome){0}, BUDGET);
    frame->keeps_unset = true;
    walk_function(frame);
    bool is_whole = !guards_exhausted(frame->guards);
    frame_free(frame);
    arena_free(context.results);
    return is_whole;
}

static void summarise(const Task *task, Arena *arena, const void *program) {
    const Function *function = task->functions[0];
    const Subscriber *nobody[] = {NULL};
    GroupContext context = {.program = program, .results = arena, .subscribers = nobody};
    Frame *frame = frame_new(&context, function, &(Outcome){0}, CALLEE_BUDGET);
    Summary *summary = ARENA_NEW(arena, Summary);
    summary->function = function;
    walk_function(frame);
    if (!guards_exhausted(frame->guards)) {
        Saver saver;
        saver_init(&saver, frame);
        summary_write(&saver, summary);
        saver_finish(&saver, summary);
    }
    bool is_sound = !guards_exhausted(frame->guards) && !frame->has_paths_apart;
    frame_free(frame);
    *(const Summary **)task->result = is_sound ? summary : NULL;
}

static void summarise_callees(const Program *program, const Function *function, GHashTable *seen,
                              unsigned depth) {
    for (const FunctionList *edge = function->callees; edge && depth < MAX_CALL_DEPTH; edge = edge->next) {
        Function *callee = edge->function;
        if (callee->outcome || !g_hash_table_add(seen, callee)) continue;
        summarise_callees(program, callee, seen, depth + 1);
        Task task = {.functions = &callee, .count = 1};
        Work work = {"callee", summarise, program, pass_pointer_to_Summary, sizeof(Summary *), false, NULL};
        memo_run(program->memo, &work, &task, 1);
        callee->summary = *(const Summary **)task.result;
    }
}

void replay_summarise_callees(const Program *program, const Function *function, GHashTable *seen) {
    summarise_callees(program, function, seen, 0);
}

Obstacle obstacle_here(const Frame *frame, ObstacleKind kind) {
    const IrInstruction *now = frame->now.instruction;
    return (Obstacle){kind, frame_location(frame, now ? now->span : frame->function->ir->span), NULL};
}
