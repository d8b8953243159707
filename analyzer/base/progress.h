// How a long stage says how far it has got.
#ifndef GPULINT_BASE_PROGRESS_H
#define GPULINT_BASE_PROGRESS_H

#include <stddef.h>

typedef enum { STAGE_PRECOMPILING, STAGE_PARSING, STAGE_ANALYSING, STAGE_TRYING_FIXES } Stage;

// All zero for nobody.
typedef struct {
    void (*update)(Stage stage, size_t done, size_t total, void *context);
    void *context;
} ProgressListener;

static inline void progress_tell(ProgressListener listener, Stage stage, size_t done, size_t total) {
    if (listener.update) listener.update(stage, done, total, listener.context);
}

#endif
