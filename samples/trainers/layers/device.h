// Errors as exceptions, and the owners of raw CUDA resources.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <stdexcept>

struct CudaError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct OutOfMemory : CudaError {
    using CudaError::CudaError;
};

void check_cuda(cudaError_t status, const char *call);
#define CUDA_CHECK(call) check_cuda((call), #call)
#define BLAS_CHECK(call)                                                                                     \
    do {                                                                                                     \
        if ((call) != CUBLAS_STATUS_SUCCESS) throw CudaError(#call);                                         \
    } while (0)

float *device_floats(std::size_t count);

struct DeviceDeleter {
    void operator()(void *pointer) const { cudaFree(pointer); }
};
using DevicePtr = std::unique_ptr<float, DeviceDeleter>;

struct PinnedDeleter {
    void operator()(void *pointer) const { cudaFreeHost(pointer); }
};
using PinnedPtr = std::unique_ptr<float[], PinnedDeleter>;

PinnedPtr pinned_floats(std::size_t count);

// An array on the device, with one owner.
class DeviceBuffer {
  public:
    DeviceBuffer() = default;
    explicit DeviceBuffer(std::size_t count);
    DeviceBuffer(const DeviceBuffer &) = delete;
    DeviceBuffer &operator=(const DeviceBuffer &) = delete;
    DeviceBuffer(DeviceBuffer &&other) noexcept;
    DeviceBuffer &operator=(DeviceBuffer &&other) noexcept;
    ~DeviceBuffer();

    float *get() const { return floats_; }
    std::size_t size() const { return count_; }

  private:
    float *floats_ = nullptr;
    std::size_t count_ = 0;
};

// The stream that all work goes to, its cuBLAS handle, and scratch memory that only grows.
class Context {
  public:
    Context();
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;
    ~Context();

    cudaStream_t stream() const { return stream_; }
    cublasHandle_t blas() const { return blas_; }
    float *workspace(std::size_t count);
    void trim();
    void synchronize() const { CUDA_CHECK(cudaStreamSynchronize(stream_)); }

  private:
    cudaStream_t stream_ = nullptr;
    cublasHandle_t blas_ = nullptr;
    float *workspace_ = nullptr;
    std::size_t workspace_count_ = 0;
};
