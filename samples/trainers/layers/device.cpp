#include "device.h"

#include <string>
#include <utility>

void check_cuda(cudaError_t status, const char *call) {
    if (status == cudaSuccess) return;
    std::string message = std::string(call) + ": " + cudaGetErrorString(status);
    if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
    throw CudaError(message);
}

float *device_floats(std::size_t count) {
    float *floats = nullptr;
    CUDA_CHECK(cudaMalloc(&floats, count * sizeof(float)));
    return floats;
}

PinnedPtr pinned_floats(std::size_t count) {
    float *pinned = nullptr;
    CUDA_CHECK(cudaMallocHost(&pinned, count * sizeof(float)));
    return PinnedPtr(pinned);
}

DeviceBuffer::DeviceBuffer(std::size_t count) : floats_(device_floats(count)), count_(count) {}

DeviceBuffer::DeviceBuffer(DeviceBuffer &&other) noexcept
    : floats_(std::exchange(other.floats_, nullptr)), count_(std::exchange(other.count_, 0)) {}

DeviceBuffer &DeviceBuffer::operator=(DeviceBuffer &&other) noexcept {
    if (this != &other) {
        cudaFree(floats_);
        floats_ = other.floats_;
        count_ = other.count_;
        other.floats_ = nullptr;
        other.count_ = 0;
    }
    return *this;
}

DeviceBuffer::~DeviceBuffer() { cudaFree(floats_); }

Context::Context() {
    CUDA_CHECK(cudaStreamCreate(&stream_));
    try {
        BLAS_CHECK(cublasCreate(&blas_));
    } catch (...) {
        cudaStreamDestroy(stream_);
        throw;
    }
    cublasSetStream(blas_, stream_);
}

Context::~Context() {
    cudaFree(workspace_);
    cublasDestroy(blas_);
    cudaStreamDestroy(stream_);
}

float *Context::workspace(std::size_t count) {
    if (count > workspace_count_) {
        trim();
        workspace_ = device_floats(count);
        workspace_count_ = count;
    }
    return workspace_;
}

void Context::trim() {
    cudaFree(workspace_);
    workspace_ = nullptr;
    workspace_count_ = 0;
}
