/* Optional marks for `gpulint confirm`, for C and C++. Copy this header; there is nothing to link.
 *
 *     gpulint_phase("train");     a phase begins, and lasts until the next one
 *     gpulint_step();             an iteration begins
 *     gpulint_dump("epoch 3");    the report lists the buffers that are live now, by size and call site
 *     gpulint_pool_take(p, n);    the project's own pool hands out a block, which counts as a buffer
 *     gpulint_pool_give(p);       the pool has that block back
 *
 * Without the tracker a mark is one load and one branch. With GPULINT_NO_MARKS defined it is nothing at all.
 */
#ifndef GPULINT_MARKS_H
#define GPULINT_MARKS_H

#include <stddef.h>

enum { GPULINT_MARK_STEP, GPULINT_MARK_PHASE, GPULINT_MARK_DUMP, GPULINT_MARK_TAKE, GPULINT_MARK_GIVE };

/* The subject of a pool's marks. That of the others is their text. */
struct gpulint_block {
    const void *pointer;
    size_t bytes;
};

#if defined(GPULINT_NO_MARKS) || defined(__GPULINT__) || !defined(__linux__) || !defined(__GNUC__)

static inline void gpulint_mark(int mark, const void *subject) { (void)mark, (void)subject; }

#else

#include <dlfcn.h>

#ifdef __cplusplus
extern "C" {
#endif
/* Defined where the tracker is linked in. A preloaded one may have to be looked up. */
void gpulint_tracker_mark(int mark, const void *subject) __attribute__((weak, visibility("default")));
#ifdef __cplusplus
}
#endif

static inline void gpulint_mark(int mark, const void *subject) {
    typedef void (*Mark)(int, const void *);
    static Mark tracker;
    static int is_absent;
    Mark found;
    if (__atomic_load_n(&is_absent, __ATOMIC_RELAXED)) return;
    found = __atomic_load_n(&tracker, __ATOMIC_RELAXED);
    if (!found) {
        found = gpulint_tracker_mark;
        /* The null handle is RTLD_DEFAULT, which has no name without _GNU_SOURCE. */
        if (!found) found = __extension__(Mark) dlsym((void *)0, "gpulint_tracker_mark");
        __atomic_store_n(&tracker, found, __ATOMIC_RELAXED);
        __atomic_store_n(&is_absent, !found, __ATOMIC_RELAXED);
    }
    if (found) found(mark, subject);
}

#endif

static inline void gpulint_step(void) { gpulint_mark(GPULINT_MARK_STEP, ""); }
static inline void gpulint_phase(const char *name) { gpulint_mark(GPULINT_MARK_PHASE, name); }
static inline void gpulint_dump(const char *label) { gpulint_mark(GPULINT_MARK_DUMP, label); }

static inline void gpulint_pool_take(const void *pointer, size_t bytes) {
    struct gpulint_block block;
    block.pointer = pointer;
    block.bytes = bytes;
    gpulint_mark(GPULINT_MARK_TAKE, &block);
}

static inline void gpulint_pool_give(const void *pointer) {
    struct gpulint_block block;
    block.pointer = pointer;
    block.bytes = 0;
    gpulint_mark(GPULINT_MARK_GIVE, &block);
}

#endif
