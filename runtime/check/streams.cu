// For scripts/gpu-check: tries the promises about queued work that the rules rest on. The `ordered-` and
// `racy-` questions are for compute-sanitizer to judge; the others answer for themselves.
#include "probing.h"

#include <chrono>
#include <cstdlib>
#include <thread>

constexpr long long SPIN_CYCLES = 200000000; // about a tenth of a second

__global__ void write_late(int *target, int value, long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) continue;
    if (target) *target = value;
}

__global__ void copy_word(int *to, const int *from) { *to = *from; }

static cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

static cudaEvent_t new_event() {
    cudaEvent_t event = nullptr;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    return event;
}

static void touch(int *buffer, cudaStream_t stream) { write_late<<<1, 1, 0, stream>>>(buffer, 1, 0); }
static void keep_busy(cudaStream_t stream, int *target = nullptr) {
    write_late<<<1, 1, 0, stream>>>(target, 1, SPIN_CYCLES);
}

// ---- Races

// Uses pool memory on one stream, lets `release` end it, and waits.
template <typename Release> static void use_then(Release release, unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t user = new_stream(flags), other = new_stream(flags);
    int *buffer = nullptr;
    cudaMallocAsync(&buffer, MIB, user);
    touch(buffer, user);
    release(buffer, user, other);
    SHOW(cudaDeviceSynchronize());
}

using Stream = cudaStream_t;

static void release_in_order(int *buffer, Stream user, Stream) { cudaFreeAsync(buffer, user); }
static void release_on_other(int *buffer, Stream, Stream other) { cudaFreeAsync(buffer, other); }
static void release_on_legacy(int *buffer, Stream, Stream) { cudaFreeAsync(buffer, cudaStreamLegacy); }
static void release_on_per_thread(int *buffer, Stream, Stream) { cudaFreeAsync(buffer, cudaStreamPerThread); }
static void release_at_once(int *buffer, Stream, Stream) { cudaFree(buffer); }

static void order_after(Stream earlier, Stream later) {
    cudaEvent_t event = new_event();
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
}

static void release_after_event(int *buffer, Stream user, Stream other) {
    order_after(user, other);
    cudaFreeAsync(buffer, other);
}

static void release_after_early_event(int *buffer, Stream user, Stream other) {
    order_after(user, other);
    touch(buffer, user);
    cudaFreeAsync(buffer, other);
}

static void release_after_unrecorded_event(int *buffer, Stream, Stream other) {
    cudaStreamWaitEvent(other, new_event());
    cudaFreeAsync(buffer, other);
}

static void release_after_synchronising(int *buffer, Stream user, Stream other) {
    cudaStreamSynchronize(user);
    cudaFreeAsync(buffer, other);
}

static void use_after_release(int *buffer, Stream user, Stream) {
    cudaFreeAsync(buffer, user);
    touch(buffer, user);
}

static void use_before_allocation(int *buffer, Stream user, Stream other) {
    touch(buffer, other);
    cudaDeviceSynchronize();
    cudaFreeAsync(buffer, user);
}

// ---- Which calls wait for a busy stream

template <typename Call> static void report_wait(const char *what, unsigned flags, Call call) {
    cudaStream_t stream = new_stream(flags);
    cudaEvent_t done = new_event();
    keep_busy(stream);
    cudaEventRecord(done, stream);
    call(stream);
    cudaError_t state = cudaEventQuery(done);
    std::printf("%s: %s\n", what,
                state == cudaSuccess         ? "waits"
                : state == cudaErrorNotReady ? "does not wait"
                                             : cudaGetErrorName(state));
    cudaDeviceSynchronize();
    cudaGetLastError();
}

static void waits() {
    const unsigned blocking = cudaStreamDefault, apart = cudaStreamNonBlocking;
    static char pageable[4096];
    char *device = nullptr, *pinned = nullptr, *pooled = nullptr;
    touch(nullptr, nullptr); // loads the kernel, which may wait
    SHOW(cudaMalloc(&device, MIB));
    SHOW(cudaMallocHost(&pinned, MIB));
    SHOW(cudaMallocAsync(&pooled, MIB, nullptr));
    SHOW(cudaMemset(device, 0, MIB));
    SHOW(cudaDeviceSynchronize());
    auto to_host = [&](Stream) { cudaMemcpy(pageable, device, 4, cudaMemcpyDeviceToHost); };
    report_wait("cudaMemcpy to the host, with a blocking stream", blocking, to_host);
    report_wait("cudaMemcpy to the host, with a non-blocking stream", apart, to_host);
    report_wait("cudaMemcpy from pinned memory", blocking,
                [&](Stream) { cudaMemcpy(device, pinned, MIB, cudaMemcpyHostToDevice); });
    report_wait("cudaMemcpy within the device", blocking,
                [&](Stream) { cudaMemcpy(device, device + 4, 4, cudaMemcpyDeviceToDevice); });
    report_wait("cudaMemset", blocking, [&](Stream) { cudaMemset(device, 0, MIB); });
    report_wait("cudaMemcpyAsync from pinned memory", apart,
                [&](Stream s) { cudaMemcpyAsync(device, pinned, MIB, cudaMemcpyHostToDevice, s); });
    report_wait("cudaMemcpyAsync from pageable memory", apart,
                [&](Stream s) { cudaMemcpyAsync(device, pageable, 4096, cudaMemcpyHostToDevice, s); });
    report_wait("cudaMemcpyAsync to pageable memory", apart,
                [&](Stream s) { cudaMemcpyAsync(pageable, device, 4096, cudaMemcpyDeviceToHost, s); });
    report_wait("cudaStreamWaitEvent", apart, [](Stream s) { order_after(s, cudaStreamPerThread); });
    report_wait("cudaStreamSynchronize", apart, cudaStreamSynchronize);
    report_wait("cudaStreamDestroy", apart, cudaStreamDestroy);
    report_wait("cudaFree of pool memory", apart, [&](Stream) { cudaFree(pooled); });
    report_wait("cudaFree of ordinary memory", apart, [&](Stream) { cudaFree(device); });
    report_wait("cudaFreeHost", apart, [&](Stream) { cudaFreeHost(pinned); });
}

// ---- What queued work sees

static int read_word(const int *device) {
    int value = -1;
    cudaDeviceSynchronize();
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

static void promise(const char *what, bool holds) {
    std::printf("%s: %s\n", holds ? "holds" : "BROKEN", what);
}

static void queued_copies_and_host_functions(int *device, int *pinned) {
    cudaStream_t stream = new_stream();
    *pinned = 5;
    keep_busy(stream);
    cudaMemcpyAsync(device, pinned, sizeof *pinned, cudaMemcpyHostToDevice, stream);
    *pinned = 6;
    promise("a queued copy reads pinned memory only when it runs", read_word(device) == 6);

    auto double_it = [](void *word) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        *static_cast<int *>(word) *= 2;
    };
    keep_busy(stream, pinned);
    cudaLaunchHostFunc(stream, double_it, pinned);
    copy_word<<<1, 1, 0, stream>>>(device, pinned);
    cudaStreamDestroy(stream);
    promise("a host function runs in its turn, even on a destroyed stream", read_word(device) == 2);
}

static void graphs(int *device, int *pinned) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    int *scratch = nullptr;
    cudaMemset(device, 0, sizeof *device);
    cudaDeviceSynchronize();
    *pinned = 7;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, MIB, stream);
    cudaMemcpyAsync(scratch, pinned, sizeof *pinned, cudaMemcpyHostToDevice, stream);
    copy_word<<<1, 1, 0, stream>>>(device, scratch);
    cudaFreeAsync(scratch, stream);
    SHOW(cudaStreamEndCapture(stream, &graph));
    promise("captured work does not run", read_word(device) == 0);
    SHOW(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    bool reads_each_time = true;
    for (*pinned = 8; *pinned < 10; ++*pinned)
        reads_each_time &= cudaGraphLaunch(executable, stream) == cudaSuccess && read_word(device) == *pinned;
    promise("each launch uses the captured addresses, and may follow a captured free", reads_each_time);
    promise("the legacy stream cannot be captured",
            cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal) != cudaSuccess);
    cudaGetLastError();
}

static void library_stream(int *device) {
    Library cublas("cublas");
    void *blas = nullptr;
    cudaStream_t stream = new_stream();
    // The first copy loads its kernel, which may wait.
    if (!cublas.call("cublasCreate_v2", &blas) || !cublas.call("cublasSetStream_v2", blas, stream) ||
        !cublas.call("cublasScopy_v2", blas, 1, device, 1, device + 1, 1))
        return;
    cudaStreamSynchronize(stream);
    keep_busy(stream, device);
    cublas.call("cublasScopy_v2", blas, 1, device, 1, device + 1, 1);
    promise("a handle's calls run on the stream last set", read_word(device + 1) == 1);
}

static void promises() {
    int *device = nullptr, *pinned = nullptr;
    if (cudaMalloc(&device, MIB) != cudaSuccess || cudaMallocHost(&pinned, MIB) != cudaSuccess) std::exit(1);
    copy_word<<<1, 1>>>(device, pinned);
    touch(device, nullptr);
    cudaDeviceSynchronize();
    queued_copies_and_host_functions(device, pinned);
    graphs(device, pinned);
    library_stream(device);
}

int main(int argc, char **argv) {
    return answer(argc, argv,
                  {{"ordered-one-stream", [] { use_then(release_in_order); }},
                   {"ordered-event", [] { use_then(release_after_event); }},
                   {"ordered-synchronised", [] { use_then(release_after_synchronising); }},
                   {"ordered-legacy", [] { use_then(release_on_legacy, cudaStreamDefault); }},
                   {"racy-two-streams", [] { use_then(release_on_other, cudaStreamDefault); }},
                   {"racy-non-blocking", [] { use_then(release_on_legacy); }},
                   {"racy-per-thread", [] { use_then(release_on_per_thread, cudaStreamDefault); }},
                   {"racy-early-event", [] { use_then(release_after_early_event); }},
                   {"racy-unrecorded-event", [] { use_then(release_after_unrecorded_event); }},
                   {"racy-plain-free", [] { use_then(release_at_once); }},
                   {"racy-after-release", [] { use_then(use_after_release); }},
                   {"racy-before-allocation", [] { use_then(use_before_allocation); }},
                   {"waits", waits},
                   {"promises", promises}});
}
