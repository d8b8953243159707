// The generator states that host code allocates for kernels.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>

typedef struct curandStateXORWOW { unsigned words[12]; } curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStatePhilox4_32_10 { unsigned words[16]; } curandStatePhilox4_32_10_t;
typedef struct curandStateMRG32k3a { unsigned words[12]; } curandStateMRG32k3a_t;
typedef struct curandStateSobol32 { unsigned words[35]; } curandStateSobol32_t;
#if __has_include(<curand_mtgp32.h>)
#include <curand_mtgp32.h>
#endif

#endif
