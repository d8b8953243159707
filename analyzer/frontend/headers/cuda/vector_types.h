// CUDA's small vectors, and its keywords for compilers that lack them.
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#ifndef __host__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __align__(n) __attribute__((aligned(n)))
#endif
#define CUDARTAPI
#define CUDART_CB

#define GPULINT_VECTORS(name, T) \
    typedef struct name##1 { T x; } name##1; \
    typedef struct name##2 { T x, y; } name##2; \
    typedef struct name##3 { T x, y, z; } name##3; \
    typedef struct name##4 { T x, y, z, w; } name##4; \
    __host__ __device__ name##1 make_##name##1(T); \
    __host__ __device__ name##2 make_##name##2(T, T); \
    __host__ __device__ name##3 make_##name##3(T, T, T); \
    __host__ __device__ name##4 make_##name##4(T, T, T, T);
GPULINT_VECTORS(char, signed char)
GPULINT_VECTORS(uchar, unsigned char)
GPULINT_VECTORS(short, short)
GPULINT_VECTORS(ushort, unsigned short)
GPULINT_VECTORS(int, int)
GPULINT_VECTORS(uint, unsigned)
GPULINT_VECTORS(long, long)
GPULINT_VECTORS(ulong, unsigned long)
GPULINT_VECTORS(longlong, long long)
GPULINT_VECTORS(ulonglong, unsigned long long)
GPULINT_VECTORS(float, float)
GPULINT_VECTORS(double, double)
#undef GPULINT_VECTORS

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __host__ __device__ constexpr dim3(unsigned a = 1, unsigned b = 1, unsigned c = 1) : x(a), y(b), z(c) {}
    __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#endif
} dim3;

#endif
