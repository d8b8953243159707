// NPP's number types, sizes and allocators.
#ifndef NV_NPP_H
#define NV_NPP_H

#include <cuda_runtime.h>

typedef unsigned char Npp8u;
typedef signed char Npp8s;
typedef unsigned short Npp16u;
typedef short Npp16s;
typedef unsigned Npp32u;
typedef int Npp32s;
typedef float Npp32f;
typedef double Npp64f;
typedef enum { NPP_ERROR = -2, NPP_NO_ERROR = 0, NPP_SUCCESS = 0 } NppStatus;
typedef struct { int width, height; } NppiSize;
typedef struct { int x, y; } NppiPoint;
typedef struct { int x, y, width, height; } NppiRect;

#define GPULINT_IMAGES(type) \
    Npp##type *nppiMalloc_##type##_C1(int, int, int *), *nppiMalloc_##type##_C3(int, int, int *), *nppiMalloc_##type##_C4(int, int, int *)

#ifdef __cplusplus
extern "C" {
#endif
GPULINT_IMAGES(8u);
GPULINT_IMAGES(16u);
GPULINT_IMAGES(32s);
GPULINT_IMAGES(32f);
Npp8u *nppsMalloc_8u(size_t);
Npp32s *nppsMalloc_32s(size_t);
Npp32f *nppsMalloc_32f(size_t);
Npp64f *nppsMalloc_64f(size_t);
void nppiFree(void *), nppsFree(void *);
#ifdef __cplusplus
}
#endif

#undef GPULINT_IMAGES

#endif
