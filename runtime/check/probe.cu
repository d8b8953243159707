// For scripts/gpu-check: asks a real GPU the questions that the tracker's design rests on. The argument names
// one.
#include "probing.h"

#include <chrono>
#include <cublas_v2.h>
#include <cuda.h>
#include <unistd.h>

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
struct Nvml : Library {
    struct Process {
        unsigned pid;
        unsigned long long used;
        unsigned gpu_instance, compute_instance;
    };
    void *device = nullptr;

    Nvml() : Library("nvidia-ml") {}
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

__device__ int symbol;

// Each borrower ends first. The release of what it was lent must then succeed.
static void borrowers() {
    char *lent = nullptr;
    void *address = nullptr, *object = nullptr, *dnn = nullptr;
    auto lend = [&](const char *borrower, auto use) {
        if (cudaMalloc(&lent, 16 * MIB) != cudaSuccess) return;
        bool was_used = use();
        std::printf("%s: %s\n", borrower,
                    !was_used                       ? "not tried"
                    : cudaFree(lent) == cudaSuccess ? "borrows"
                                                    : "TAKES OVER");
    };
    lend("a texture object", [&] {
        cudaResourceDesc resource = {cudaResourceTypeLinear};
        resource.res.linear = {lent, cudaCreateChannelDesc<float>(), MIB};
        cudaTextureDesc description = {};
        cudaTextureObject_t texture = 0;
        return cudaCreateTextureObject(&texture, &resource, &description, nullptr) == cudaSuccess &&
               cudaDestroyTextureObject(texture) == cudaSuccess;
    });
    lend("cufftSetWorkArea", [&] {
        Library fft("cufft");
        int plan = 0;
        return fft.call("cufftPlan1d", &plan, 1000, 0x29, 1) && fft.call("cufftSetWorkArea", plan, lent) &&
               fft.call("cufftDestroy", plan);
    });
    lend("a cuSPARSE descriptor", [&] {
        Library sparse("cusparse");
        return sparse.call("cusparseCreateDnVec", &object, int64_t(16), lent, CUDA_R_32F) &&
               sparse.call("cusparseDestroyDnVec", object);
    });
    lend("cuDNN's dropout state", [&] {
        Library cudnn("cudnn");
        return cudnn.call("cudnnCreate", &dnn) && cudnn.call("cudnnCreateDropoutDescriptor", &object) &&
               cudnn.call("cudnnSetDropoutDescriptor", object, dnn, 0.5F, lent, 16 * MIB, 1ULL) &&
               cudnn.call("cudnnDestroyDropoutDescriptor", object);
    });
    SHOW(cudaGetSymbolAddress(&address, symbol));
    SHOW(cudaFree(address));
}

// The second context's buffer goes with it, and the first context's does not.
static void contexts() {
    void *kept = nullptr;
    CUcontext second = nullptr;
    CUdeviceptr doomed = 0;
    SHOW(cudaMalloc(&kept, 2 * MIB));
    long long before = used_bytes();
#if CUDA_VERSION >= 13000
    if (cuCtxCreate(&second, nullptr, 0, 0) != CUDA_SUCCESS) return;
#else
    if (cuCtxCreate(&second, 0, 0) != CUDA_SUCCESS) return;
#endif
    std::printf("a second context takes %lld MiB\n", (used_bytes() - before) >> 20);
    cuMemAlloc(&doomed, 4 * MIB);
    cuCtxDestroy(second);
    SHOW(cudaMemset(kept, 0, 2 * MIB));
    SHOW(cudaFree(kept));
}

static void nccl() {
    Library library("nccl");
    void *communicator = nullptr, *buffer = nullptr;
    int device = 0;
    long long before = used_bytes();
    if (!library.call("ncclCommInitAll", &communicator, 1, &device)) return;
    std::printf("a communicator takes %lld MiB\n", (used_bytes() - before) >> 20);
    if (library.call("ncclMemAlloc", &buffer, 8 * MIB)) library.call("ncclMemFree", buffer);
    library.call("ncclCommDestroy", communicator);
    std::printf("%lld MiB are left after it\n", (used_bytes() - before) >> 20);
}

// What a simulated peak leaves out.
static void overheads() {
    static const char *const handles[][2] = {
        {"cublas", "cublasCreate_v2"},       {"cublasLt", "cublasLtCreate"}, {"cudnn", "cudnnCreate"},
        {"curand", "curandCreateGenerator"}, {"cufft", "cufftCreate"},       {"cusparse", "cusparseCreate"},
        {"cusolver", "cusolverDnCreate"}};
    Nvml nvml;
    long long before = nvml.open() ? nvml.device_bytes() : 0;
    SHOW(cudaFree(nullptr));
    std::printf("the context takes %lld MiB (NVML), and %lld MiB are in use (cudaMemGetInfo)\n",
                (nvml.device_bytes() - before) >> 20, used_bytes() >> 20);
    for (const auto &names : handles) {
        Library library(names[0]);
        void *handle = nullptr;
        before = used_bytes();
        // Only cuRAND reads the second argument: its default generator.
        if (library.call(names[1], &handle, 100))
            std::printf("%s takes %lld KiB\n", names[1], (used_bytes() - before) >> 10);
    }
}

// Slow enough for the launcher's readings to see each buffer.
static void slow_leak() {
    SHOW(cudaFree(nullptr));
    for (int step = 0; step < 8; step++) {
        void *lost = nullptr;
        void *scratch = nullptr;
        if (cudaMalloc(&scratch, 256) == cudaSuccess) cudaFree(scratch);
        usleep(100000);
        cudaMalloc(&lost, 64 * MIB);
    }
    usleep(100000);
}

int main(int argc, char **argv) {
    return answer(argc, argv,
                  {{"first-call", first_call},
                   {"kinds", kinds},
                   {"cost", cost},
                   {"destructor", destructor},
                   {"readings", readings},
                   {"capture", capture},
                   {"ownership", ownership},
                   {"borrowers", borrowers},
                   {"contexts", contexts},
                   {"nccl", nccl},
                   {"overheads", overheads},
                   {"slow-leak", slow_leak}});
}
