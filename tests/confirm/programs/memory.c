// Programs that leak nothing and may still run out of memory. The first argument names one, and the second is
// its number. A line is named by its `// line: NAME` comment.
#include <cuda_runtime_api.h>
#include <gpulint_marks.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB ((size_t)1 << 20)
#define CHECK(call) ((call) == cudaSuccess ? (void)0 : exit(3))

enum { STEPS = 60, MOST_BUFFERS = 512 };

static size_t number;
static bool has_marks;
static void *kept[MOST_BUFFERS];
static size_t kept_count;

static void *device_bytes(size_t bytes) {
    void *buffer = NULL;
    CHECK(cudaMalloc(&buffer, bytes)); // line: wrapper
    return buffer;
}

static void *zeros(size_t bytes) {
    void *buffer = device_bytes(bytes);
    CHECK(cudaMemset(buffer, 0, bytes));
    return buffer;
}

static void keep(void *buffer) { kept[kept_count++] = buffer; }

static void release_kept(void) {
    while (kept_count) CHECK(cudaFree(kept[--kept_count]));
}

static void begin_step(void) {
    if (has_marks) gpulint_step();
    CHECK(cudaLaunchKernel(NULL, (dim3){1, 1, 1}, (dim3){1, 1, 1}, NULL, 0, NULL));
}

// ---- Peaks

static void layer_new(size_t bytes) {
    keep(zeros(bytes));     // line: weights
    keep(zeros(bytes / 4)); // line: bias
}

static void peak(void) {
    void *managed = NULL, *pinned = NULL;
    layer_new(8 * MIB);
    layer_new(8 * MIB);
    CHECK(cudaFree(device_bytes(12 * MIB)));
    CHECK(cudaMallocManaged(&managed, 6 * MIB, cudaMemAttachGlobal)); // line: managed
    CHECK(cudaMallocHost(&pinned, 100 * MIB));
    gpulint_phase("validate");
    gpulint_step();
    CHECK(cudaFree(device_bytes(30 * MIB))); // line: logits
    gpulint_step();
    CHECK(cudaFree(device_bytes(2 * MIB)));
    CHECK(cudaFree(managed));
    CHECK(cudaFreeHost(pinned));
}

static void two_devices(void) {
    keep(device_bytes(4 * MIB));
    CHECK(cudaSetDevice(1));
    keep(device_bytes(6 * MIB));
}

// ---- Growth. Each keeps a buffer in the steps for which `keeps` holds.

static void train(bool (*keeps)(size_t step)) {
    CHECK(cudaFree(zeros(MIB)));
    for (size_t step = 0; step < STEPS; step++) {
        begin_step();
        void *activations = zeros(2 * MIB); // line: activations
        if (keeps(step))
            keep(activations);
        else
            CHECK(cudaFree(activations));
    }
}

static bool before_number(size_t step) { return step < number; }
static bool at_squares(size_t step) {
    size_t root = 0;
    while (root * root < step) root++;
    return step < 20 || root * root == step || step == STEPS - 1;
}
static bool until_the_epoch_ends(size_t step) {
    if (step % number == 0) release_kept();
    return true;
}

static void tape(void) { train(before_number); }
static void slowing_cache(void) { train(at_squares); }
static void epochs(void) { train(until_the_epoch_ends); }

static void layers(void) {
    for (int layer = 0; layer < 120; layer++) {
        CHECK(cudaFree(device_bytes(MIB)));
        keep(zeros(MIB));
    }
    for (size_t step = 0; step < number; step++) begin_step();
}

static void nothing_else(void) {
    while (kept_count < number) keep(zeros(MIB));
}

static void longer_each_step(void) {
    CHECK(cudaFree(device_bytes(MIB)));
    for (size_t step = 1; step <= STEPS; step++) {
        begin_step();
        release_kept();
        keep(device_bytes(step * 2 * MIB)); // line: history
    }
}

// ---- Running out

static void exhaust(void) {
    keep(device_bytes(20 * MIB)); // line: model
    for (;;) {
        begin_step();
        (void)device_bytes(4 * MIB); // line: lost
    }
}

static void retry(void) {
    void *buffer = NULL;
    keep(device_bytes(20 * MIB));
    if (cudaMalloc(&buffer, 20 * MIB) == cudaSuccess) exit(4);
    if (number)
        CHECK(cudaMallocManaged(&buffer, 20 * MIB, cudaMemAttachGlobal));
    else
        release_kept(), buffer = device_bytes(20 * MIB);
    keep(buffer);
}

static void batch(void) {
    keep(device_bytes(100 * MIB));
    keep(device_bytes(number * 3 * MIB));
    puts("trained");
    if (number == 1000) exit(5);
}

static void attention(void) { keep(device_bytes(number * number * 4096)); }

// Prints its own peak of resident memory in KiB.
static void huge(void) {
    static char staging[16 * MIB];
    char line[256], byte = 0;
    memset(staging, 1, sizeof staging);
    char *filled = device_bytes(30 * MIB << 10), *copied = device_bytes(30 * MIB << 10),
         *loaded = device_bytes(19 * MIB << 10);
    CHECK(cudaMemset(filled, 7, 30 * MIB << 10));
    CHECK(cudaMemcpy(copied, filled, 30 * MIB << 10, cudaMemcpyDeviceToDevice));
    for (size_t at = 0; at < 19 * MIB << 10; at += sizeof staging)
        CHECK(cudaMemcpy(loaded + at, staging, sizeof staging, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(copied + 1, staging, 1, cudaMemcpyHostToDevice));
    for (int at = 0; at < 2; at++) {
        CHECK(cudaMemcpy(&byte, copied + at, 1, cudaMemcpyDeviceToHost));
        printf("byte %d is %d\n", at, byte);
    }
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0) fputs(line, stdout);
    if (status) fclose(status);
    keep(filled), keep(copied), keep(loaded);
}

// ---- A pool of blocks of 1 MiB in one slab

enum { BLOCKS = 64 };
static char *slab;
static bool is_taken[BLOCKS];

static void *block_take(void) {
    if (!slab) slab = device_bytes(BLOCKS * MIB); // line: slab
    size_t index = 0;
    while (is_taken[index]) index++;
    is_taken[index] = true;
    gpulint_pool_take(slab + index * MIB, MIB);
    return slab + index * MIB;
}

static void block_give(void *block) {
    is_taken[((char *)block - slab) / MIB] = false;
    gpulint_pool_give(block);
}

// Loses `number` blocks.
static void pool(void) {
    for (size_t step = 0; step < 10; step++) {
        begin_step();
        void *inputs = block_take(); // line: inputs
        void *loss = block_take();   // line: loss
        block_give(inputs);
        if (step >= number) block_give(loss);
    }
    gpulint_dump("end");
}

static void pool_destroyed(void) {
    pool();
    keep(slab);
}

static void pool_tape(void) {
    void *blocks[STEPS];
    for (size_t step = 0; step < STEPS; step++) {
        begin_step();
        blocks[step] = block_take(); // line: recorded
    }
    for (size_t step = 0; step < STEPS; step++) block_give(blocks[step]);
    if (number) block_give(blocks[0]);
}

// ---- The device

static void attributes(void) {
    struct cudaDeviceProp properties;
    int registers = 0, unlisted = 0;
    CHECK(cudaGetDeviceProperties(&properties, 0));
    CHECK(cudaDeviceGetAttribute(&registers, cudaDevAttrMaxRegistersPerMultiprocessor, 0));
    printf("%d %d %d\n", registers, properties.regsPerMultiprocessor, properties.multiProcessorCount);
    if (number) CHECK(cudaDeviceGetAttribute(&unlisted, cudaDevAttrMaxTexture1DWidth, 0));
    keep(device_bytes(1));
}

// Each survivor would pin a page, if holes were never used again.
static void survivors(void) {
    for (int i = 0; i < 400; i++) {
        void *buffer = device_bytes(MIB / 4);
        if (i % 8 == 0)
            keep(buffer);
        else
            CHECK(cudaFree(buffer));
    }
}

int main(int argc, char **argv) {
#define SCENARIO(name) {#name, name}
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        SCENARIO(peak),       SCENARIO(two_devices), SCENARIO(tape),           SCENARIO(slowing_cache),
        SCENARIO(epochs),     SCENARIO(layers),      SCENARIO(nothing_else),   SCENARIO(longer_each_step),
        SCENARIO(exhaust),    SCENARIO(retry),       SCENARIO(batch),          SCENARIO(attention),
        SCENARIO(huge),       SCENARIO(pool),        SCENARIO(pool_destroyed), SCENARIO(pool_tape),
        SCENARIO(attributes), SCENARIO(survivors)};
    number = argc > 2 ? strtoul(argv[2] + strcspn(argv[2], "0123456789"), NULL, 10) : 0;
    has_marks = getenv("MARKS") != NULL;
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        release_kept();
        return 0;
    }
    return 64;
}
