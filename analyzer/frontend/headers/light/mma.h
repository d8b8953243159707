// The names of the tensor-core interface that can appear outside a kernel's body.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include <cuda_bf16.h>

#ifdef __cplusplus
namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {};
}
}
#endif

#endif
