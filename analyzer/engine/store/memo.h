// Runs the analyses of functions: takes from the cache those whose inputs are as before, and shares the
// others out among threads.
#ifndef GPULINT_ENGINE_STORE_MEMO_H
#define GPULINT_ENGINE_STORE_MEMO_H

#include "cache/cache.h"
#include "engine/store/stream.h"

typedef struct Memo Memo;

// The analysis of one function, or of a group.
typedef struct {
    Function *const *functions;
    uint32_t count;
    Digest extra; // of whatever it reads beyond what inputs.h covers
    void *result; // it lives as long as the memo
} Task;

typedef struct {
    const char *name; // tells it from other work on the same functions
    // Fills in the zeroed result. It must write nothing else, unless the work has only one task.
    void (*run)(const Task *task, Arena *arena, const void *context);
    const void *context;
    Pass *pass; // of the result
    size_t size;
    bool reads_table;
    void (*tick)(size_t finished, const void *context); // on the caller's thread; may be NULL
} Work;

typedef struct {
    size_t analysed, recalled; // functions, once for each task
} MemoCounts;

// `cache` may be NULL.
Memo *memo_new(const Program *program, Cache *cache, unsigned threads);
// Puts the new results into the cache.
void memo_save(Memo *memo);
// Frees what only further work would need.
void memo_finish(Memo *memo);
void memo_free(Memo *memo);

// Must be called after any change to a fact, a function's flags, an outcome or the owner table.
void memo_refresh(Memo *memo);
void memo_run(Memo *memo, const Work *work, Task *tasks, size_t count);

// Mixes an item into a digest, with the keys of the entities that it names.
void memo_add(Memo *memo, Digest *digest, Pass *pass, const void *item);
// False also where that cannot be told. Either may be NULL.
bool memo_same_summary(Memo *memo, const Summary *a, const Summary *b);
MemoCounts memo_counts(const Memo *memo);

#endif
