// For scripts/gpu-check: asks a real GPU the questions that the tracker's design rests on. The argument names
// one.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <unistd.h>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

constexpr size_t MIB = 1 << 20;

template <typename Work> static double microseconds_each(int times, Work work) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < times; i++) work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() /
           times;
}

static void first_call() {
    float *lost;
    SHOW(cudaMalloc(&lost, 3 * MIB)); // the line that a stack must reach
}

static void kinds() {
    void *buffer;
    cublasHandle_t blas;
    SHOW(cudaFree(nullptr));
    SHOW(cudaMalloc(&buffer, MIB));
    SHOW(cudaFree(buffer));
    SHOW(cudaMallocAsync(&buffer, MIB, nullptr));
    SHOW(cudaFreeAsync(buffer, nullptr));
    SHOW(cudaMallocManaged(&buffer, MIB));
    SHOW(cudaFree(buffer));
    SHOW(cudaMallocHost(&buffer, MIB));
    SHOW(cudaFreeHost(buffer));
    std::puts("cublasCreate and cublasDestroy:");
    if (cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS) cublasDestroy(blas);
}

static void cost() {
    void *keeps_the_page, *buffer;
    SHOW(cudaMalloc(&keeps_the_page, 256));
    double pair = microseconds_each(20000, [&] {
        if (cudaMalloc(&buffer, 256) == cudaSuccess) cudaFree(buffer);
    });
    std::printf("%.2f us for each cudaMalloc or cudaFree\n", pair / 2);
    cudaFree(keeps_the_page);
}

static struct Global {
    void *buffer;
    ~Global() {
        if (buffer) SHOW(cudaFree(buffer));
    }
} global;

static void destructor() { SHOW(cudaMalloc(&global.buffer, MIB)); }

// Reads NVML's first device, which gpu-check makes CUDA's first too.
struct Nvml {
    struct Process {
        unsigned pid;
        unsigned long long used;
        unsigned gpu_instance, compute_instance;
    };
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY), *device = nullptr;

    template <typename... Arguments> bool call(const char *name, Arguments... arguments) {
        void *function = library ? dlsym(library, name) : nullptr;
        return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
    }
    bool open() { return call("nvmlInit_v2") && call("nvmlDeviceGetHandleByIndex_v2", 0U, &device); }
    long long device_bytes() {
        unsigned long long total_free_used[3] = {};
        return device && call("nvmlDeviceGetMemoryInfo", device, total_free_used) ? total_free_used[2] : 0;
    }
    long long own_bytes() {
        Process processes[64];
        unsigned count = 64;
        if (!device || !call("nvmlDeviceGetComputeRunningProcesses_v3", device, &count, processes)) return 0;
        for (unsigned i = 0; i < count; i++)
            if (processes[i].pid == unsigned(getpid())) return processes[i].used;
        return 0;
    }
};

static long long used_bytes() {
    size_t free_bytes = 0, total = 0;
    cudaMemGetInfo(&free_bytes, &total);
    return total - free_bytes;
}

static void readings() {
    Nvml nvml;
    SHOW(cudaFree(nullptr));
    std::printf("NVML: %s\n", !nvml.open()       ? "not available"
                              : nvml.own_bytes() ? "lists our pid"
                                                 : "does not list our pid");
    for (size_t bytes : {size_t(1), size_t(4096), MIB + 1, 64 * MIB}) {
        long long cuda = used_bytes(), device = nvml.device_bytes(), own = nvml.own_bytes();
        void *buffer = nullptr;
        cudaMalloc(&buffer, bytes);
        std::printf("%zu bytes move cudaMemGetInfo by %lld, NVML's device by %lld, NVML's process by %lld\n",
                    bytes, used_bytes() - cuda, nvml.device_bytes() - device, nvml.own_bytes() - own);
        cudaFree(buffer);
    }
    std::printf("a reading takes %.1f us with cudaMemGetInfo, %.1f us with NVML\n",
                microseconds_each(200, used_bytes),
                microseconds_each(200, [&] { nvml.device_bytes(), nvml.own_bytes(); }));
}

static void capture() {
    cudaStream_t stream;
    cudaGraph_t graph = nullptr;
    size_t free_bytes, total;
    void *buffer = nullptr;
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaMallocAsync(&buffer, MIB, stream));
    SHOW(cudaMemGetInfo(&free_bytes, &total));
    SHOW(cudaFreeAsync(buffer, stream));
    SHOW(cudaStreamEndCapture(stream, &graph));
    if (graph) cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
}

// What the documentation leaves open about who may release what.
static void ownership() {
    cudaPitchedPtr box = {};
    void *managed = nullptr, *pinned = nullptr, *mapped = nullptr, *workspace = nullptr;
    cublasHandle_t blas;
    SHOW(cudaMalloc3D(&box, make_cudaExtent(64, 4, 4)));
    SHOW(cudaFree(box.ptr));
    SHOW(cudaFree(box.ptr));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaFreeAsync(nullptr, nullptr));
    SHOW(cudaMallocManaged(&managed, MIB));
    SHOW(cudaFreeAsync(managed, nullptr));
    SHOW(cudaHostAlloc(&pinned, MIB, cudaHostAllocMapped));
    SHOW(cudaHostGetDevicePointer(&mapped, pinned, 0));
    SHOW(cudaFree(mapped));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaMalloc(&workspace, 4 * MIB));
    if (cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS) {
        cublasSetWorkspace(blas, workspace, 4 * MIB);
        cublasDestroy(blas);
    }
    SHOW(cudaFree(workspace));
}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        void (*ask)();
    } questions[] = {{"first-call", first_call}, {"kinds", kinds},       {"cost", cost},
                     {"destructor", destructor}, {"readings", readings}, {"capture", capture},
                     {"ownership", ownership}};
    std::setvbuf(stdout, nullptr, _IOLBF, 0); // to keep in step with the callbacks' log
    for (const auto &question : questions) {
        if (argc != 2 || std::strcmp(argv[1], question.name) != 0) continue;
        question.ask();
        return 0;
    }
    std::fputs("no such question\n", stderr);
    return 2;
}
