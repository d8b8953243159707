// What nvcc gives every CUDA file unasked, cut down to what host code needs. Kernels do not parse cleanly
// with it, and need not: their bodies are only searched for what they keep.
#ifndef GPULINT_PRELUDE_H
#define GPULINT_PRELUDE_H
#pragma clang system_header

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __maxnreg__(n)
#define __forceinline__ inline
#define __align__(n) __attribute__((aligned(n)))

// The special functions of <cmath> would be half of a small file's parse. homes.c lists what they would include.
#define _GLIBCXX_BITS_SPECFUN_H

#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// A launch calls one of these, depending on Clang's version.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
extern const __device__ int warpSize;
__device__ void __syncthreads();
__device__ void __syncwarp(unsigned = ~0u);
template <class T, class V> __device__ T atomicAdd(T *, V);
extern "C" __host__ __device__ float rsqrtf(float);
extern "C" __host__ __device__ double rsqrt(double);

// Plain functions, since a project's own templates of these names must lose to them as they do under nvcc.
#define GPULINT_MIN_MAX(Result, A, B) \
    __host__ __device__ Result min(A, B); \
    __host__ __device__ Result max(A, B);
GPULINT_MIN_MAX(int, int, int)
GPULINT_MIN_MAX(float, float, float)
GPULINT_MIN_MAX(double, double, double)
#undef GPULINT_MIN_MAX
template <class A, class B> __host__ __device__ auto min(A a, B b) -> decltype(a % 1 + b);
template <class A, class B> __host__ __device__ auto max(A a, B b) -> decltype(a % 1 + b);
__host__ __device__ double min(float, double), min(double, float), max(float, double), max(double, float);

// The runtime's header offers these only to nvcc.
template <class T> cudaError_t cudaFuncSetAttribute(T *, cudaFuncAttribute, int);
template <class T> cudaError_t cudaFuncSetCacheConfig(T *, cudaFuncCache);
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, T *);
template <class T> cudaError_t cudaGetSymbolAddress(void **, const T &);
template <class T> cudaError_t cudaGetSymbolSize(size_t *, const T &);
template <class T> cudaError_t cudaMemcpyToSymbol(const T &, const void *, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyHostToDevice);
template <class T> cudaError_t cudaMemcpyFromSymbol(void *, const T &, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyDeviceToHost);
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T &, const void *, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyHostToDevice, cudaStream_t = 0);
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void *, const T &, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyDeviceToHost, cudaStream_t = 0);

// Only now: the runtime's header would otherwise bring in all of the device library.
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0

#endif
