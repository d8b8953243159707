// Keys, and all that touches the cache, are the calling thread's. The others only read results back, or
// analyse and write them out.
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
    Arena **recalled; // likewise
    unsigned threads;
    GPtrArray *arenas;
    MemoCounts counts;
};

typedef struct {
    Task *task;
    Digest key;
    bool has_key;
    GBytes *kept;  // the cache's result, or NULL
    Arena *arena;  // NULL if that served
    GBytes *bytes; // of a new result
} Job;

typedef struct {
    const Memo *memo;
    const Work *work;
    Job *jobs;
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
                   .recalled = g_new0(Arena *, threads),
                   .arenas = g_ptr_array_new_with_free_func((GDestroyNotify)arena_free)};
    memo->streams[0] = stream_new(directory, labels);
    for (unsigned i = 0; i < threads; i++) g_ptr_array_add(memo->arenas, memo->recalled[i] = arena_new());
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
    g_free((void *)memo->recalled);
    inputs_free(memo->inputs);
    labels_free(memo->labels);
    directory_free(memo->directory);
    *memo = (Memo){.arenas = memo->arenas, .counts = memo->counts};
}

void memo_free(Memo *memo) {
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

static bool writes_as(Stream *stream, const Work *work, const Job *job) {
    if (!stream_write(stream, work->pass, job->task->result)) return false;
    g_autoptr(GBytes) bytes = stream_bytes(stream);
    return g_bytes_equal(bytes, job->bytes);
}

// A new result shares parts with its callees' results, and a stored one does not. So that the keys made from
// it are the same in the next run, it is used as it will come back. A debug build does that even with no
// cache, so every test checks the stored form.
static void pass_through_bytes(Stream *stream, const Work *work, Job *job) {
    Arena *fresh = job->arena;
    job->arena = arena_new();
    if (!restore(stream, work, job->task, job->bytes, job->arena) ||
        (IS_DEBUG_BUILD && !writes_as(stream, work, job)))
        g_error("the results of %s do not read back, which is a bug in gpulint",
                job->task->functions[0]->name);
    arena_free(fresh);
}

static void analyse(Stream *stream, const Work *work, Job *job) {
    job->arena = arena_new();
    job->task->result = arena_alloc(job->arena, work->size);
    work->run(job->task, job->arena, work->context);
    if (!job->has_key && !IS_DEBUG_BUILD) return;
    if (stream_write(stream, work->pass, job->task->result)) job->bytes = stream_bytes(stream);
    if (job->bytes) pass_through_bytes(stream, work, job);
}

static void run_job(size_t index, unsigned thread, void *context) {
    const Batch *batch = context;
    const Memo *memo = batch->memo;
    Job *job = &batch->jobs[index];
    Stream **stream = &memo->streams[thread];
    if (!*stream) *stream = stream_new(memo->directory, memo->labels);
    if (!job->kept || !restore(*stream, batch->work, job->task, job->kept, memo->recalled[thread]))
        analyse(*stream, batch->work, job);
}

static void tick(size_t finished, void *context) {
    const Batch *batch = context;
    if (batch->work->tick) batch->work->tick(finished, batch->work->context);
}

static Job look_up(const Memo *memo, const Work *work, Task *task) {
    Job job = {.task = task};
    job.has_key = memo->shelves && find_key(memo, work, task, &job.key);
    if (job.has_key) job.kept = shelves_get(memo->shelves, path_of(task), job.key);
    return job;
}

static void keep(Memo *memo, const Job *job) {
    *(job->arena ? &memo->counts.analysed : &memo->counts.recalled) += job->task->count;
    if (job->arena) g_ptr_array_add(memo->arenas, job->arena);
    if (job->bytes && job->has_key)
        shelves_put(memo->shelves, path_of(job->task), job->key, job->bytes);
    else
        g_bytes_unref(job->bytes);
}

// A small result is read back sooner than a thread starts.
static bool are_worth_threads(const Job *jobs, size_t count) {
    enum { LEAST_BYTES = 1 << 19 };
    size_t bytes = 0, misses = 0;
    for (const Job *job = jobs; job < jobs + count; job++) {
        misses += !job->kept;
        bytes += job->kept ? g_bytes_get_size(job->kept) : 0;
    }
    return misses > 1 || bytes >= LEAST_BYTES;
}

void memo_run(Memo *memo, const Work *work, Task *tasks, size_t count) {
    g_autofree Job *jobs = g_new(Job, count);
    for (size_t i = 0; i < count; i++) jobs[i] = look_up(memo, work, &tasks[i]);
    crew_run(&(CrewJobs){count, run_job, tick, &(Batch){memo, work, jobs}},
             are_worth_threads(jobs, count) ? memo->threads : 1);
    for (size_t i = 0; i < count; i++) keep(memo, &jobs[i]);
}
