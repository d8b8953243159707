// A replay gets the questions with no answers, and those from before are put back afterwards.
#include "engine/advice/answers.h"

#include "engine/advice/replay.h"
#include "engine/store/members.h"
#include "engine/store/memo.h"

struct Poll {
    const Program *program;
    const GPtrArray *questions;
    const Subscriber *watcher;
    Digest asked;
    uint64_t *readers; // by function: a sum of hashes of the questions' readers that it may come to call
};

typedef struct {
    uint32_t index;
    Question question;
} Reply;

typedef struct {
    Reply *answers;
    uint32_t count;
    bool is_whole;
} Answers;

static void pass_question(Stream *stream, void *question) {
    Question *it = question;
    MEMBERS(Question, M(field), M(global), M(family), M(reader), M(advice), M(obstacle), M(is_made),
            M(unless_made));
}

static void pass_answer(Stream *stream, void *answer) {
    Reply *it = answer;
    MEMBERS(Reply, M(index), APART(question));
    pass_question(stream, &it->question);
}

static void pass_answers(Stream *stream, void *answers) {
    Answers *it = answers;
    MEMBERS(Answers, APART(answers), M(count), M(is_whole));
    stream_array(stream, (void *)&it->answers, it->count, sizeof(Reply), pass_answer);
}

// ---- Who may call a reader

static FunctionList **find_callers(const Program *program, Arena *arena) {
    FunctionList **callers = ARENA_ARRAY(arena, FunctionList *, program->function_count);
    EACH_FUNCTION(caller, program) {
        for (const FunctionList *edge = caller->callees; edge; edge = edge->next) {
            FunctionList **list = &callers[edge->function->index];
            *list = arena_copy(arena, &(FunctionList){(Function *)caller, *list}, sizeof **list);
        }
    }
    return callers;
}

static void mark_callers(const Poll *poll, FunctionList *const *callers, const Function *reader) {
    Digest name = {0};
    memo_add(poll->program->memo, &name, stream_entity, (const void *)&reader);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)reader);
    while (pending->len) {
        const Function *next = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!g_hash_table_add(seen, (void *)next)) continue;
        poll->readers[next->index] += name.low;
        for (const FunctionList *edge = callers[next->index]; edge; edge = edge->next)
            g_ptr_array_add(pending, edge->function);
    }
}

Poll *poll_new(const Program *program, const GPtrArray *questions, const Subscriber *watcher) {
    Poll *poll = g_new(Poll, 1);
    *poll = (Poll){program, questions, watcher, {0}, g_new0(uint64_t, program->function_count)};
    Arena *arena = arena_new();
    FunctionList **callers = find_callers(program, arena);
    g_autoptr(GHashTable) readers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < questions->len; i++) {
        const Question *question = questions->pdata[i];
        memo_add(program->memo, &poll->asked, pass_question, question);
        if (question->reader && g_hash_table_add(readers, (void *)question->reader))
            mark_callers(poll, callers, question->reader);
    }
    arena_free(arena);
    return poll;
}

void poll_free(Poll *poll) {
    g_free(poll->readers);
    g_free(poll);
}

// ---- Asking

static void ask(const Task *task, Arena *arena, const void *context) {
    const Poll *poll = context;
    Question **questions = (Question **)poll->questions->pdata;
    g_autofree Question *before = g_new(Question, poll->questions->len);
    for (guint i = 0; i < poll->questions->len; i++) {
        Question was = before[i] = *questions[i];
        *questions[i] =
            (Question){was.field, was.global, was.family, was.reader, was.advice, {0}, false, {0}};
    }
    bool is_whole = replay(poll->program, task->functions[0], poll->watcher);
    g_autoptr(GArray) answers = g_array_new(false, false, sizeof(Reply));
    for (guint i = 0; i < poll->questions->len; i++) {
        if (questions[i]->obstacle.kind || questions[i]->is_made || questions[i]->unless_made.kind)
            g_array_append_vals(answers, &(Reply){i, *questions[i]}, 1);
        *questions[i] = before[i];
    }
    *(Answers *)task->result =
        (Answers){arena_copy(arena, answers->data, answers->len * sizeof(Reply)), answers->len, is_whole};
}

bool poll_ask(const Poll *poll, const Function *function) {
    Task task = {.functions = (Function **)&function, .count = 1, .extra = poll->asked};
    for (const FunctionList *edge = function->callees; edge; edge = edge->next)
        digest_add_number(&task.extra, poll->readers[edge->function->index]);
    memo_run(poll->program->memo, &(Work){"census", ask, poll, pass_answers, sizeof(Answers), true, NULL},
             &task, 1);
    const Answers *answers = task.result;
    for (uint32_t i = 0; i < answers->count; i++) {
        const Question *answer = &answers->answers[i].question;
        Question *question = poll->questions->pdata[answers->answers[i].index];
        obstacle_note(&question->obstacle, answer->obstacle);
        obstacle_note(&question->unless_made, answer->unless_made);
        question->is_made |= answer->is_made;
    }
    return answers->is_whole;
}
