// Declares a floating-point type of 16 or 8 bits, and its pair. All arithmetic goes through float.
#ifndef GPULINT_NARROW_FLOATS_H
#define GPULINT_NARROW_FLOATS_H

#include <vector_types.h>

#define GPULINT_NARROW_FLOAT(Name, Pair, Bits) \
    struct Name##_raw { Bits x; }; \
    struct Pair##_raw { Bits x, y; }; \
    struct Name { \
        Bits __x; \
        Name() = default; \
        __host__ __device__ Name(double); \
        __host__ __device__ Name(const Name##_raw &); \
        __host__ __device__ operator float() const; \
        __host__ __device__ operator Name##_raw() const; \
        __host__ __device__ Name &operator+=(float), &operator-=(float), &operator*=(float), &operator/=(float); \
    }; \
    struct Pair { \
        Name x, y; \
        Pair() = default; \
        __host__ __device__ Pair(const Name &, const Name &); \
        __host__ __device__ Pair(const Pair##_raw &); \
        __host__ __device__ operator Pair##_raw() const; \
    };

#endif
