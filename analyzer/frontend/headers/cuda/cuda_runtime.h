// The CUDA runtime, with the overloads that spare C++ a cast.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <cuda_runtime_api.h>
#include <library_types.h>

struct cudaExtent make_cudaExtent(size_t, size_t, size_t);
struct cudaPos make_cudaPos(size_t, size_t, size_t);
struct cudaPitchedPtr make_cudaPitchedPtr(void *, size_t, size_t, size_t);

#ifdef __cplusplus
extern "C++" {
// A template needs a body to be used with a local type.
template <class T> cudaError_t cudaMalloc(T **p, size_t n) { return ::cudaMalloc((void **)p, n); }
template <class T> cudaError_t cudaMallocHost(T **p, size_t n, unsigned flags = 0) { return ::cudaHostAlloc((void **)p, n, flags); }
template <class T> cudaError_t cudaHostAlloc(T **p, size_t n, unsigned flags) { return ::cudaHostAlloc((void **)p, n, flags); }
template <class T> cudaError_t cudaMallocManaged(T **p, size_t n, unsigned flags = cudaMemAttachGlobal) { return ::cudaMallocManaged((void **)p, n, flags); }
template <class T> cudaError_t cudaMallocAsync(T **p, size_t n, cudaStream_t stream) { return ::cudaMallocAsync((void **)p, n, stream); }
template <class T> cudaError_t cudaMallocAsync(T **, size_t, cudaMemPool_t, cudaStream_t);
template <class T> cudaError_t cudaMallocFromPoolAsync(T **, size_t, cudaMemPool_t, cudaStream_t);
template <class T> cudaError_t cudaMallocPitch(T **, size_t *, size_t, size_t);
template <class T> cudaError_t cudaHostGetDevicePointer(T **, void *, unsigned);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();
template <class T> cudaError_t cudaLaunchKernel(T *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class T> cudaError_t cudaLaunchCooperativeKernel(T *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, T, int, size_t);
template <class T> cudaError_t cudaOccupancyMaxPotentialBlockSize(int *, int *, T, size_t = 0, int = 0);
cudaError_t cudaEventCreate(cudaEvent_t *, unsigned);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, cudaGraphNode_t *, char *, size_t);
}
#endif

#endif
