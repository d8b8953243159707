// The words for a run's figures and places, which reasons and reports share. The short ones come by value.
#ifndef GPULINT_CONFIRM_JUDGE_WORDING_H
#define GPULINT_CONFIRM_JUDGE_WORDING_H

#include "confirm/traces/execution.h"

typedef struct {
    char text[64];
} Words;

// "400 bytes", "1.5 MiB".
Words bytes_text(uint64_t bytes);
// The same with a sign.
Words change_text(int64_t bytes);
// "device buffer"; KIND_COUNT stands for a mixture.
const char *kind_noun(TraceKind kind);
// "3 device buffers".
Words buffers_text(uint64_t count, TraceKind kind);
// "exited with status 1", "was killed by SIGSEGV".
Words ending_text(const TraceHeader *process);
// "rank 3", or else "process 1234".
Words process_text(const Process *process);
// "device memory (cudaMemGetInfo)". In a simulated run it says so.
Words reading_text(const Execution *run, TraceSource source);

// "model_new (model.c:21)", or as much as is known. These return text in the run's arena.
const char *frame_text(Execution *run, const Frame *frame);
// The innermost frame and a few callers: "cudaMalloc in floats (model.c:14) < main (main.c:7)".
const char *stack_text(Execution *run, const Stack *stack);

#endif
