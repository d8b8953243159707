// Finds each probe's spots in a replay, and checks that a statement could stand there.
#include "engine/advice/probes.h"

#include "engine/advice/places.h"
#include "engine/advice/reads.h"
#include "engine/advice/replay.h"
#include "engine/execute/evaluate.h"
#include "engine/execute/loops.h"
#include "engine/state/holders.h"
#include "engine/state/memory_read.h"
#include "engine/state/value.h"

// Probes times instructions, since each probe looks at each.
enum { MAX_PROBED_INSTRUCTIONS = 50000000 };

typedef struct {
    Subscriber watcher;
    const GPtrArray *probes; // of one function
    bool *has_run;           // by instruction
    bool has_holders;        // at the spot being passed
} Probing;

static void object_at(const Frame *frame, Probe *probe, ObstacleKind kind, IrSpan span) {
    obstacle_note(&probe->inspection.obstacle, (Obstacle){kind, frame_location(frame, span), NULL});
}

// Returns the place's address, or NULL if that varies. After a return no variable keeps anything alive.
static Term *inspect(Frame *frame, Probe *probe) {
    Probing *probing = replay_state(frame);
    if (!probing->has_holders) holders_find(frame, frame->now.instruction ? GUARD_ALWAYS : GUARD_NEVER);
    probing->has_holders = probe->is_reached = true;
    const Value *addresses = evaluate(frame, probe->verdict.place);
    EACH_CHOICE(address, addresses) {
        if (address->term->root->kind >= TERM_LOCAL)
            contents_inspect(frame, &probe->inspection, address->term);
    }
    return value_single(addresses);
}

// ---- Exits

static bool is_exit(const Frame *frame, const Probe *probe, IrSpan span) {
    const Incident *incident = probe->incident;
    for (uint32_t i = 0; probe->verdict.advice == ADVISE_AT_EXITS && i < incident->exit_count; i++)
        if (incident->exits[i].line == span.line && incident->exits[i].column == span.column &&
            g_str_equal(incident->exits[i].path, frame_location(frame, span).path))
            return true;
    return false;
}

static bool is_read_through_copy(Frame *frame, Term *address, IrSpan span) {
    const Value *held = memory_load(frame, address);
    EACH_CHOICE(choice, held) {
        const Track *track = choice->term->track;
        for (const Holder *copy = track ? track->holders : NULL; copy; copy = copy->next) {
            const Term *root = copy->address->root;
            if (root->kind == TERM_LOCAL && root != address->root &&
                overlap(frame, copy->guard, frame->path) &&
                variable_is_read_within(frame->function, (IrId)root->number, span))
                return true;
        }
    }
    return false;
}

static void inspect_exit(Frame *frame, Probe *probe, IrSpan span) {
    const Function *function = frame->function;
    IrId place = probe->verdict.place, variable = place_variable(function, place);
    Term *address = inspect(frame, probe);
    if (probe->inspection.obstacle.kind) return;
    if (exit_is_in_macro(function, span)) object_at(frame, probe, OBSTACLE_IN_MACRO, span);
    if (variable_is_hidden(function, variable, span)) object_at(frame, probe, OBSTACLE_NO_NAME, span);
    if (variable_is_read_within(function, variable, span) ||
        (address && is_read_through_copy(frame, address, span)))
        object_at(frame, probe, OBSTACLE_READ_THERE, span);
}

static void on_return(Frame *frame, const IrBlock *block) {
    Probing *probing = replay_state(frame);
    probing->has_holders = false;
    frame->now = (Operands){.touched = IR_NONE};
    for (guint i = 0; i < probing->probes->len; i++)
        if (is_exit(frame, probing->probes->pdata[i], block->span))
            inspect_exit(frame, probing->probes->pdata[i], block->span);
}

static bool is_iteration_of(const Probe *probe, const Loop *loop) {
    return loop && probe->verdict.advice == ADVISE_ITERATION_END &&
           probe->incident->loop.line == loop->span.line && probe->incident->loop.column == loop->span.column;
}

// A loop's counter ends at the same brace as its body's variables, but on the way out.
static void inspect_end_of_life(Frame *frame, Probe *probe, const IrInstruction *end) {
    if (end->target != place_variable(frame->function, probe->verdict.place)) return;
    bool ends_iteration = is_iteration_of(probe, frame->loop);
    probe->is_scoped |= ends_iteration;
    if (ends_iteration || is_exit(frame, probe, end->span)) inspect_exit(frame, probe, end->span);
}

// ---- Statements

static void inspect_statement(Frame *frame, Probe *probe, IrSpan span) {
    inspect(frame, probe);
    if (probe->verdict.advice == ADVISE_BEFORE_STORE &&
        place_is_read_within(frame->function, probe->verdict.place, span))
        object_at(frame, probe, OBSTACLE_READ_THERE, span);
}

static void on_instruction(Frame *frame, const IrInstruction *at) {
    Probing *probing = replay_state(frame);
    probing->has_run[at - frame->function->ir->instructions] = true;
    probing->has_holders = false;
    for (guint i = 0; i < probing->probes->len; i++) {
        Probe *probe = probing->probes->pdata[i];
        const Verdict *verdict = &probe->verdict;
        if (at->kind == IR_END_LIFE) inspect_end_of_life(frame, probe, at);
        if (verdict->advice != ADVISE_AT_EXITS && verdict->advice != ADVISE_ITERATION_END &&
            at == verdict->step->instruction)
            inspect_statement(frame, probe, at->span);
    }
}

static void on_arguments(Frame *frame, const IrInstruction *call) {
    const Probing *probing = replay_state(frame);
    for (guint i = 0; i < probing->probes->len; i++) {
        Probe *probe = probing->probes->pdata[i];
        for (IrId k = 0; k < call->argument_count; k++)
            if (is_load_of(frame->function, argument_at(frame->function, call, k), probe->verdict.place))
                probe->inspection.passed = either(frame, probe->inspection.passed, frame->path);
    }
}

// ---- Iterations

// An iteration that does not refill the place would release the last one's buffer again.
static bool holds_older_buffer(Frame *frame, Term *address, const LoopRun *run) {
    const Value *held = memory_load(frame, address);
    EACH_CHOICE(choice, held) {
        if (choice->term->kind == TERM_OBJECT && choice->term->track->order < run->second_order) return true;
    }
    return false;
}

static void on_iteration_end(Frame *frame, const Ending *ending) {
    Probing *probing = replay_state(frame);
    const Loop *loop = ending->run->loop;
    probing->has_holders = false;
    for (guint i = 0; i < probing->probes->len; i++) {
        Probe *probe = probing->probes->pdata[i];
        const Verdict *verdict = &probe->verdict;
        if (probe->is_scoped || !is_iteration_of(probe, loop)) continue;
        Term *address = inspect(frame, probe);
        if (!address || holds_older_buffer(frame, address, ending->run) ||
            place_is_read_beyond(frame->function, verdict->place, frame->flow, loop,
                                 verdict->step->instruction))
            obstacle_note(&probe->inspection.obstacle, (Obstacle){.kind = OBSTACLE_IN_USE});
    }
}

// ---- Code that no path came to

// This build's constants rule such a release out, and another's may not.
static void note_unrun_releases(const Probing *probing, const Function *function, Probe *probe) {
    EACH_INSTRUCTION(at, function) {
        if (!probing->has_run[at - function->ir->instructions] && call_may_release(function, at) &&
            instruction_reads(function, at, probe->verdict.place))
            obstacle_note(&probe->inspection.obstacle,
                          obstacle_at_step(OBSTACLE_RELEASED_OTHERWISE, &(Step){function, at, NULL}));
    }
}

static void probe_function(const Program *program, const Function *function, const GPtrArray *probes) {
    g_autofree bool *has_run = g_new0(bool, function->ir->instruction_count + 1);
    Probing probing = {{.on_instruction = on_instruction,
                        .on_arguments = on_arguments,
                        .on_return = on_return,
                        .on_iteration_end = on_iteration_end},
                       probes,
                       has_run,
                       false};
    bool is_affordable = (uint64_t)probes->len * function->ir->instruction_count <= MAX_PROBED_INSTRUCTIONS;
    bool is_whole = is_affordable && replay(program, function, &probing.watcher);
    for (guint i = 0; i < probes->len; i++) {
        Probe *probe = probes->pdata[i];
        if (!is_whole || !probe->is_reached)
            probe->inspection.obstacle = (Obstacle){.kind = OBSTACLE_TOO_LARGE};
        else if (!probe->inspection.is_replacement && !probe->incident->is_kept_elsewhere)
            note_unrun_releases(&probing, function, probe);
    }
}

void probes_run(const Program *program, const GPtrArray *probes) {
    g_autoptr(GHashTable) by_function =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < probes->len; i++) {
        void *function = (void *)((const Probe *)probes->pdata[i])->verdict.function;
        if (!g_hash_table_contains(by_function, function))
            g_hash_table_insert(by_function, function, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_function, function), probes->pdata[i]);
    }
    EACH_FUNCTION(function, program) {
        const GPtrArray *own = g_hash_table_lookup(by_function, function);
        if (own) probe_function(program, function, own);
    }
}
