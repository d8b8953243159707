// A counting stand-in for CUDA, and the driver that finds out what each generated program really does.
//
// A program runs on every input, and on each of those once more for every call that can fail, with that call
// failing. Buffer number N has 16 * N bytes. Each fault is printed once, as "PROGRAM FAULT BUFFER".
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The generated conditions compare inputs with 0, 1 and 2, so these values take every feasible path.
enum { FIRST_INPUT = -1, LAST_INPUT = 3 };
enum { BYTES_PER_NUMBER = 16, MAX_BUFFERS = 256, MAX_BLOCKS = 1 << 14, BLOCK_BYTES = 256, FAILURE = 2 };
enum { MAX_STALE_USES = 200 }; // ends a loop that takes the same released item from a container for ever

typedef enum { HOST, DEVICE, PINNED } Kind;
typedef enum { LEAK, STALE, MISMATCH, FAULT_COUNT } Fault;
typedef enum { NOT_POOLED, LENT, IDLE } Loan; // what a program's own pool has done with a block
typedef int Program(int a, int b, int c);

typedef struct {
    Kind kind;
    size_t buffer; // 0 for host memory
    bool is_live;
    Loan loan;
} Block;

// The batch defines this list, which ends with NULL. It is compiled with the C library's calls renamed.
extern Program *const programs[];
int cudaMalloc(void **buffer, size_t bytes);
int cudaMallocHost(void **buffer, size_t bytes);
int cudaMallocManaged(void **buffer, size_t bytes, unsigned flags);
int cudaMallocAsync(void **buffer, size_t bytes, void *stream);
int cudaFree(void *buffer);
int cudaFreeHost(void *buffer);
int cudaFreeAsync(void *buffer, void *stream);
int cudaMemset(void *buffer, int value, size_t bytes);
int cudaMemcpy(void *to, const void *from, size_t bytes, int kind);
void *counted_calloc(size_t count, size_t bytes);
void *counted_realloc(void *block, size_t bytes);
void counted_free(void *block);
void counted_exit(int status);
void note_lent(const void *buffer, size_t bytes);
void note_returned(const void *buffer);

// A block is never reused within a run, so a stale pointer is harmless and still names its block.
static _Alignas(max_align_t) char memory[MAX_BLOCKS][BLOCK_BYTES];
static char as_freed[MAX_BLOCKS][BLOCK_BYTES]; // shows a later write, such as to a reference count
static Block blocks[MAX_BLOCKS];
static size_t block_count;
static int call_count, failing_call, stale_uses;
static bool faults[FAULT_COUNT][MAX_BUFFERS];
static jmp_buf process_end;

static void require(bool condition, const char *problem) {
    if (condition) return;
    (void)fprintf(stderr, "the generator is wrong: %s\n", problem);
    abort();
}

static bool call_fails(void) { return ++call_count == failing_call; }

static int acquire(void **out, Kind kind, size_t buffer) {
    if (call_fails()) return FAILURE;
    require(block_count < MAX_BLOCKS && buffer < MAX_BUFFERS, "too many buffers");
    blocks[block_count] = (Block){kind, buffer, true, NOT_POOLED};
    *out = memory[block_count++];
    return 0;
}

static Block *block_of(const void *pointer) {
    size_t index = ((uintptr_t)pointer - (uintptr_t)memory) / BLOCK_BYTES;
    require(index < block_count, "a pointer that nothing allocated");
    return &blocks[index];
}

static void use(const void *pointer) {
    if (!pointer) return;
    const Block *block = block_of(pointer);
    if (block->is_live && block->loan != IDLE) return;
    faults[STALE][block->buffer] = true;
    if (++stale_uses == MAX_STALE_USES) counted_exit(1);
}

static int release(void *pointer, Kind kind) {
    if (!pointer) return 0;
    Block *block = block_of(pointer);
    if (!block->is_live) faults[STALE][block->buffer] = true;
    if (block->loan == LENT) faults[LEAK][block->buffer] = true; // it never went back to its pool
    if (block->kind == HOST) memcpy(as_freed[block - blocks], memory[block - blocks], BLOCK_BYTES);
    if (block->kind != kind || pointer != memory[block - blocks]) faults[MISMATCH][block->buffer] = true;
    block->is_live = false;
    return 0;
}

int cudaMalloc(void **buffer, size_t bytes) { return acquire(buffer, DEVICE, bytes / BYTES_PER_NUMBER); }
int cudaMallocHost(void **buffer, size_t bytes) { return acquire(buffer, PINNED, bytes / BYTES_PER_NUMBER); }
int cudaFree(void *buffer) { return release(buffer, DEVICE); }
int cudaFreeHost(void *buffer) { return release(buffer, PINNED); }
void counted_free(void *block) { release(block, HOST); }
void counted_exit(int status) { longjmp(process_end, status); }

int cudaMallocManaged(void **buffer, size_t bytes, unsigned flags) {
    (void)flags;
    return cudaMalloc(buffer, bytes);
}

int cudaMallocAsync(void **buffer, size_t bytes, void *stream) {
    (void)stream;
    return cudaMalloc(buffer, bytes);
}

int cudaFreeAsync(void *buffer, void *stream) {
    (void)stream;
    return cudaFree(buffer);
}

int cudaMemset(void *buffer, int value, size_t bytes) {
    (void)value;
    return cudaMemcpy(buffer, NULL, bytes, 0);
}

int cudaMemcpy(void *to, const void *from, size_t bytes, int kind) {
    (void)bytes;
    (void)kind;
    use(to);
    use(from);
    return call_fails() ? FAILURE : 0;
}

void *counted_calloc(size_t count, size_t bytes) {
    void *block = NULL;
    require(count * bytes <= BLOCK_BYTES, "a host block is too large");
    return acquire(&block, HOST, 0) ? NULL : memset(block, 0, count * bytes);
}

// Fails for a size that no block has.
void *counted_realloc(void *block, size_t bytes) {
    void *moved = NULL;
    if (bytes > BLOCK_BYTES || acquire(&moved, HOST, 0)) return NULL;
    if (block) memcpy(moved, block, bytes);
    release(block, HOST);
    return moved;
}

// A pool's block takes the number of the buffer that it is lent as.
void note_lent(const void *buffer, size_t bytes) {
    Block *block = block_of(buffer);
    block->buffer = bytes / BYTES_PER_NUMBER;
    block->loan = LENT;
}

// A second return ends the run, since it would corrupt the pool.
void note_returned(const void *buffer) {
    Block *block = block_of(buffer);
    use(buffer);
    if (block->loan != LENT) counted_exit(1);
    block->loan = IDLE;
}

static bool is_written_after_release(size_t index) {
    return blocks[index].kind == HOST && !blocks[index].is_live &&
           memcmp(memory[index], as_freed[index], BLOCK_BYTES) != 0;
}

// Host memory that is lost, and whatever is held when the process exits, are no findings.
static void run(Program *program, const int *inputs, int failing) {
    block_count = 0;
    call_count = 0;
    stale_uses = 0;
    failing_call = failing;
    if (setjmp(process_end)) return;
    program(inputs[0], inputs[1], inputs[2]);
    for (size_t i = 0; i < block_count; i++) {
        if (blocks[i].is_live && blocks[i].kind != HOST) faults[LEAK][blocks[i].buffer] = true;
        if (is_written_after_release(i)) faults[STALE][blocks[i].buffer] = true;
    }
}

static void run_with_each_failure(Program *program, const int *inputs) {
    run(program, inputs, 0);
    for (int failing = call_count; failing > 0; failing--) run(program, inputs, failing);
}

static void run_on_all_inputs(Program *program) {
    for (int a = FIRST_INPUT; a <= LAST_INPUT; a++)
        for (int b = FIRST_INPUT; b <= LAST_INPUT; b++)
            for (int c = FIRST_INPUT; c <= LAST_INPUT; c++) run_with_each_failure(program, (int[]){a, b, c});
}

int main(void) {
    static const char *const names[] = {[LEAK] = "leak", [STALE] = "stale", [MISMATCH] = "mismatch"};
    for (int index = 0; programs[index]; index++) {
        memset(faults, 0, sizeof faults);
        run_on_all_inputs(programs[index]);
        for (int fault = 0; fault < FAULT_COUNT; fault++)
            for (int buffer = 0; buffer < MAX_BUFFERS; buffer++)
                if (faults[fault][buffer]) printf("%d %s %d\n", index, names[fault], buffer);
    }
    return 0;
}
