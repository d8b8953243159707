// Keys, and all that touches the cache, are the calling thread's. The others only analyse and write results
// out.
#include "engine/store/memo.h"

#include "base/crew.h"
#include "base/debug.h"
#include "engine/store/inputs.h"
#include "engine/store/shelves.h"

struct Memo {
    Directory *directory;
    Labels *labels;
    Inputs *inputs;
    Shelves *shelves; // NULL with no cache
    Stream **streams; // by thread
    unsigned threads;
    Arena *recalled;
    GPtrArray *arenas;
    MemoCounts counts;
};

// A task that the cache had no result for.
typedef struct {
    Task *task;
    Digest key;
    bool has_key;
    Arena *arena;
    GBytes *bytes;
} Miss;

typedef struct {
    const Memo *memo;
    const Work *work;
    Miss *misses;
    size_t hit_count;
} Batch;

Memo *memo_new(const Program *program, Cache *cache, unsigned threads) {
    Memo *memo = g_new(Memo, 1);
    Directory *directory = directory_new(program);
    Labels *labels = labels_new(program, directory);
    threads = MAX(threads, 1);
    *memo = (Memo){.directory = directory,
                   .labels = labels,
                   .inputs = inputs_new(program, directory, labels),
                   .shelves = cache ? shelves_new(cache) : NULL,
                   .streams = g_new0(Stream *, threads),
                   .threads = threads,
                   .recalled = arena_new(),
                   .arenas = g_ptr_array_new_with_free_func((GDestroyNotify)arena_free)};
    memo->streams[0] = stream_new(directory, labels);
    return memo;
}

void memo_save(Memo *memo) {
    if (memo->shelves) shelves_save(memo->shelves);
}

void memo_finish(Memo *memo) {
    shelves_free(memo->shelves);
    for (unsigned i = 0; i < memo->threads; i++)
        if (memo->streams[i]) stream_free(memo->streams[i]);
    g_free((void *)memo->streams);
    inputs_free(memo->inputs);
    labels_free(memo->labels);
    directory_free(memo->directory);
    *memo = (Memo){.recalled = memo->recalled, .arenas = memo->arenas, .counts = memo->counts};
}

void memo_free(Memo *memo) {
    arena_free(memo->recalled);
    g_ptr_array_unref(memo->arenas);
    g_free(memo);
}

void memo_refresh(Memo *memo) { inputs_refresh(memo->inputs); }

void memo_add(Memo *memo, Digest *digest, Pass *pass, const void *item) {
    if (!memo->shelves) return;
    G_GNUC_UNUSED bool is_whole = stream_write(memo->streams[0], pass, item);
    assert(is_whole);
    digest_add(digest, stream_digest(memo->streams[0]));
}

bool memo_same_summary(Memo *memo, const Summary *a, const Summary *b) {
    return inputs_same_summary(memo->inputs, a, b);
}

MemoCounts memo_counts(const Memo *memo) { return memo->counts; }

static const char *path_of(const Task *task) { return task->functions[0]->unit->ir->files[0]; }

static bool find_key(const Memo *memo, const Work *work, const Task *task, Digest *key) {
    *key = task->extra;
    digest_add_text(key, work->name);
    for (uint32_t i = 0; i < task->count; i++)
        if (!inputs_add_function(memo->inputs, task->functions[i], key) ||
            (work->reads_table && !inputs_add_table(memo->inputs, task->functions[i], key)))
            return false;
    return true;
}

static bool restore(Stream *stream, const Work *work, Task *task, GBytes *bytes, Arena *arena) {
    task->result = arena_alloc(arena, work->size);
    return stream_read(stream, bytes, work->pass, task->result, arena);
}

static bool writes_as(Stream *stream, const Work *work, const Miss *miss) {
    if (!stream_write(stream, work->pass, miss->task->result)) return false;
    g_autoptr(GBytes) bytes = stream_bytes(stream);
    return g_bytes_equal(bytes, miss->bytes);
}

// A new result shares parts with its callees' results, and a stored one does not. So that the keys made from
// it are the same in the next run, it is used as it will come back. A debug build does that even with no
// cache, so every test checks the stored form.
static void pass_through_bytes(Stream *stream, const Work *work, Miss *miss) {
    Arena *fresh = miss->arena;
    miss->arena = arena_new();
    if (!restore(stream, work, miss->task, miss->bytes, miss->arena) ||
        (IS_DEBUG_BUILD && !writes_as(stream, work, miss)))
        g_error("the results of %s do not read back, which is a bug in gpulint",
                miss->task->functions[0]->name);
    arena_free(fresh);
}

static void analyse(size_t job, unsigned thread, void *context) {
    const Batch *batch = context;
    const Work *work = batch->work;
    Miss *miss = &batch->misses[job];
    miss->arena = arena_new();
    miss->task->result = arena_alloc(miss->arena, work->size);
    work->run(miss->task, miss->arena, work->context);
    if (!miss->has_key && !IS_DEBUG_BUILD) return;
    Stream **stream = &batch->memo->streams[thread];
    if (!*stream) *stream = stream_new(batch->memo->directory, batch->memo->labels);
    if (stream_write(*stream, work->pass, miss->task->result)) miss->bytes = stream_bytes(*stream);
    if (miss->bytes) pass_through_bytes(*stream, work, miss);
}

static void tick(size_t finished, void *context) {
    const Batch *batch = context;
    if (batch->work->tick) batch->work->tick(batch->hit_count + finished, batch->work->context);
}

static bool recall(Memo *memo, const Work *work, Miss *miss) {
    miss->has_key = memo->shelves && find_key(memo, work, miss->task, &miss->key);
    GBytes *bytes = miss->has_key ? shelves_get(memo->shelves, path_of(miss->task), miss->key) : NULL;
    return bytes && restore(memo->streams[0], work, miss->task, bytes, memo->recalled);
}

static void keep(Memo *memo, const Miss *miss) {
    g_ptr_array_add(memo->arenas, miss->arena);
    memo->counts.analysed += miss->task->count;
    if (miss->bytes && miss->has_key)
        shelves_put(memo->shelves, path_of(miss->task), miss->key, miss->bytes);
    else
        g_bytes_unref(miss->bytes);
}

void memo_run(Memo *memo, const Work *work, Task *tasks, size_t count) {
    g_autofree Miss *misses = g_new(Miss, count);
    size_t miss_count = 0;
    for (size_t i = 0; i < count; i++) {
        Miss miss = {.task = &tasks[i]};
        if (recall(memo, work, &miss))
            memo->counts.recalled += tasks[i].count;
        else
            misses[miss_count++] = miss;
    }
    Batch batch = {memo, work, misses, count - miss_count};
    crew_run(&(CrewJobs){miss_count, analyse, tick, &batch}, memo->threads);
    for (size_t i = 0; i < miss_count; i++) keep(memo, &misses[i]);
}
