// CUDA programs for the tests of `gpulint confirm`, chosen by the first argument. Their bugs are deliberate.
// The tests find a line by its `// line: NAME` comment.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <gpulint_marks.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

static void *device_bytes(size_t bytes) {
    void *buffer = NULL;
    if (cudaMalloc(&buffer, bytes) != cudaSuccess) exit(3); // line: wrapper
    return buffer;
}

static void leak_steps(int steps, size_t bytes) {
    for (int step = 0; step < steps; step++) {
        void *scratch = device_bytes(4096);                             // line: scratch
        void *activations = device_bytes(bytes);                        // line: activations
        cudaMemcpy(activations, scratch, 64, cudaMemcpyDeviceToDevice); // line: copy
        cudaFree(scratch);                                              // line: free_scratch
    }
}

static void clean(void) { cudaFree(device_bytes(MIB)); }
static void loop(void) { leak_steps(10, 4 * MIB); }
static void tiny(void) { leak_steps(10, 100); }
static void rounded(void) { leak_steps(10, 3 * MIB); }
static void out_of_memory(void) { leak_steps(1000, 1024 * MIB); }
static void idle(void) { puts("no GPU work"); }

static void held_at_failure(void) {
    device_bytes(MIB); // line: held
    exit(7);
}

static void crash(void) {
    device_bytes(MIB); // line: weights
    loop();
    raise(SIGKILL);
}

static void hang(void) {
    loop();
    puts("ready");
    fflush(stdout);
    pause();
}

static void managed(void) {
    void *buffer = NULL;
    cudaMallocManaged(&buffer, 8 * MIB, cudaMemAttachGlobal);
}

static void pinned(void) {
    void *buffer = NULL;
    cudaMallocHost(&buffer, 8 * MIB);
}

static void reset(void) {
    for (int layer = 0; layer < 12; layer++) device_bytes(MIB);
    cudaDeviceReset();
}

static void leak_then_reset(void) {
    loop();
    cudaDeviceReset();
}

static void second_device(void) {
    device_bytes(2 * MIB); // line: on_first
    cudaSetDevice(1);
    device_bytes(6 * MIB); // line: on_second
    cudaSetDevice(0);
    cudaDeviceReset();
}

static void early_return(void) {
    void *inputs = NULL, *logits = NULL;
    if (cudaMalloc(&inputs, 1000) != cudaSuccess) return; // line: inputs
    if (cudaMalloc(&logits, 2000) != cudaSuccess) {
        printf("last error %d\n", cudaGetLastError());
        return;
    }
    cudaFree(logits);
    cudaFree(inputs);
}

static void resize(void) {
    device_bytes(100);           // line: first_fill
    cudaFree(device_bytes(200)); // line: refill
}

static void resize_after_another_loss(void) {
    device_bytes(300);
    resize();
}

static void misuse(void) {
    char host[16], *twice = device_bytes(100), *offset = device_bytes(4000);
    void *staging = NULL;
    cudaEvent_t event = NULL;
    cudaMallocHost(&staging, 200);
    cudaFree(twice);
    cudaMemcpy(host, twice + 8, sizeof host, cudaMemcpyDeviceToHost); // line: stale_copy
    cudaFree(twice);                                                  // line: second_free
    cudaFree(staging);                                                // line: wrong_call
    cudaFree(offset + 64);                                            // line: interior
    cudaFree(host);                                                   // line: host_pointer
    cudaEventCreate(&event);
    cudaEventDestroy(event);
    cudaEventDestroy(event); // line: second_destroy
}

static void handles(void) {
    cudaStream_t stream = NULL;
    cublasHandle_t blas = NULL;
    const float factor = 2;
    cudaStreamCreate(&stream); // line: stream
    cublasCreate(&blas);       // line: blas
    cublasSscal(blas, 0, &factor, NULL, 1);
}

static void driver(void) {
    CUdeviceptr crossed = 0, lost = 0, range = 0;
    CUmemGenericAllocationHandle kept = 0, dropped = 0;
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED};
    cuMemAlloc(&crossed, 300);
    cudaFree((void *)crossed);
    cuMemAlloc(&lost, 500); // line: driver_buffer
    cuMemAddressReserve(&range, 6 * MIB, 0, 0, 0);
    cuMemCreate(&kept, 4 * MIB, &properties, 0); // line: still_mapped
    cuMemCreate(&dropped, 2 * MIB, &properties, 0);
    cuMemMap(range, 4 * MIB, 0, kept, 0);
    cuMemMap(range + 4 * MIB, 2 * MIB, 0, dropped, 0);
    cuMemRelease(kept);
    cuMemRelease(dropped);
    cuMemUnmap(range + 4 * MIB, 2 * MIB);
}

static void unsupported(void) {
    cudaGraph_t graph = NULL;
    printf("status %d\n", cudaGraphCreate(&graph, 0));
    clean();
}

static void pool_batches(int batches, size_t bytes) {
    for (int batch = 0; batch < batches; batch++) {
        void *activations = NULL;
        cudaMallocAsync(&activations, bytes, NULL);
        cudaFreeAsync(activations, NULL);
    }
    cudaStreamSynchronize(NULL);
}

static void pool_without_threshold(void) { pool_batches(3, 16 * MIB); }

static void make_model(void) {
    for (int layer = 0; layer < 2; layer++) device_bytes(2 * MIB);
    for (int layer = 0; layer < 3; layer++) device_bytes(4 * MIB);
}

static void folds(void) {
    for (int fold = 0; fold < 5; fold++) {
        make_model(); // line: model
        clean();
    }
}

static void phases(void) {
    cudaMemPool_t pool = NULL;
    uint64_t keep_everything = UINT64_MAX;
    void *weights = device_bytes(8 * MIB);
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything); // line: threshold
    for (int epoch = 0; epoch < 2; epoch++) {
        gpulint_phase("train");
        for (int step = 0; step < 5; step++) {
            gpulint_step();
            leak_steps(3, 2 * MIB);
        }
        gpulint_phase("<b>validate</b>");
        pool_batches(4, 16 * MIB);
        gpulint_dump(epoch ? "second" : "first");
    }
    cudaFree(weights);
}

static void *churn(void *unused) {
    for (int i = 0; i < 5000; i++) cudaFree(device_bytes(256));
    device_bytes(1000); // line: per_thread
    return unused;
}

// The children are forked while the threads are inside the tracker.
static void threads_and_forks(void) {
    pthread_t threads[4];
    void *inherited = device_bytes(MIB);
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 3; i++) {
        if (fork() > 0) continue;
        device_bytes(777); // line: per_child
        exit(0);
    }
    while (wait(NULL) > 0) continue;
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    cudaFree(inherited);
}

// All of these stacks share their inner frames, and some their depth, which a remembered stack must not
// confuse.
static void *at_depth(int depth, size_t padding, size_t bytes) {
    volatile char local[padding];
    local[0] = 0;
    return depth ? at_depth(depth - 1, padding + local[0], bytes) : device_bytes(bytes);
}

static void similar_stacks(void) {
    for (int round = 0; round < 300; round++) {
        int depth = round % 5;
        size_t padding = 16 + 16 * (size_t)(round % 7);
        at_depth(depth, padding, 10); // line: first_caller
        cudaFree(at_depth(depth, padding, 1000));
        at_depth(4 - depth, 128 - padding, 20); // line: last_caller
    }
}

static void *global_buffer;
__attribute__((destructor)) static void free_global(void) {
    if (global_buffer) cudaFree(global_buffer);
}
static void freed_after_main(void) { global_buffer = device_bytes(MIB); }

// A file size limit is a full disk that needs no privilege.
static void full_disk(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MIB / 4, MIB / 4});
    leak_steps(5000, 512);
    puts("finished");
}

// Prints all that a program can see of its calls.
static void observe(void) {
    void *buffer = NULL, *other = NULL;
    int values[2] = {41, 42}, copy[2] = {0};
    printf("%d", cudaMalloc(&buffer, sizeof values));
    printf(" %d", cudaMalloc(&other, (size_t)1 << 50));
    printf(" %d", cudaMemcpy(buffer, values, sizeof values, cudaMemcpyHostToDevice));
    printf(" %d", cudaMallocAsync(&other, 64, NULL));
    printf(" %d", cudaMemcpy(copy, buffer, sizeof copy, cudaMemcpyDeviceToHost));
    printf(" %d", cudaFreeAsync(other, NULL));
    printf(" %d", cudaFree(buffer));
    printf(" last %d", cudaGetLastError());
    printf(" then %d, %d\n", cudaGetLastError(), copy[1]);
}

int main(int argc, char **argv) {
#define SCENARIO(name) {#name, name}
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        SCENARIO(clean),
        SCENARIO(loop),
        SCENARIO(tiny),
        SCENARIO(rounded),
        SCENARIO(out_of_memory),
        SCENARIO(idle),
        SCENARIO(held_at_failure),
        SCENARIO(crash),
        SCENARIO(hang),
        SCENARIO(managed),
        SCENARIO(pinned),
        SCENARIO(reset),
        SCENARIO(leak_then_reset),
        SCENARIO(second_device),
        SCENARIO(early_return),
        SCENARIO(misuse),
        SCENARIO(handles),
        SCENARIO(driver),
        SCENARIO(unsupported),
        SCENARIO(pool_without_threshold),
        SCENARIO(folds),
        SCENARIO(phases),
        SCENARIO(threads_and_forks),
        SCENARIO(freed_after_main),
        SCENARIO(full_disk),
        SCENARIO(observe),
        SCENARIO(resize),
        SCENARIO(resize_after_another_loss),
        SCENARIO(similar_stacks),
    };
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        return 0;
    }
    fputs("no such scenario\n", stderr);
    return 64;
}
