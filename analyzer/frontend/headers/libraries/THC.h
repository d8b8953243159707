// Torch's THC library: tensors and storages on the device, of each element type.
#ifndef THC_INC
#define THC_INC

#include <TH.h>
#include <THCGeneral.h>

#define THCStorage TH_CONCAT_3(TH, CReal, Storage)
#define THCStorage_(name) TH_CONCAT_4(TH, CReal, Storage_, name)
#define THCTensor TH_CONCAT_3(TH, CReal, Tensor)
#define THCTensor_(name) TH_CONCAT_4(TH, CReal, Tensor_, name)

typedef struct { char str[64]; } THCDescBuff;

#define GPULINT_THC_TYPE(S, T, real) \
    typedef struct S { real *data; ptrdiff_t size; int refcount; } S; \
    typedef struct T { long *size, *stride; int nDimension; S *storage; ptrdiff_t storageOffset; int refcount; } T; \
    THC_API S *S##_new(THCState *), *S##_newWithSize(THCState *, ptrdiff_t); \
    THC_API T *T##_new(THCState *), *T##_newWithTensor(THCState *, T *), *T##_newClone(THCState *, T *), *T##_newContiguous(THCState *, T *); \
    THC_API T *T##_newSelect(THCState *, T *, int, long), *T##_newNarrow(THCState *, T *, int, long, long), *T##_newTranspose(THCState *, T *, int, int); \
    THC_API T *T##_newWithSize1d(THCState *, long), *T##_newWithSize2d(THCState *, long, long); \
    THC_API THLongStorage *T##_newSizeOf(THCState *, T *), *T##_newStrideOf(THCState *, T *); \
    THC_API void S##_free(THCState *, S *), T##_retain(THCState *, T *), T##_free(THCState *, T *), T##_freeCopyTo(THCState *, T *, T *); \
    THC_API real *T##_data(THCState *, const T *); \
    THC_API ptrdiff_t T##_nElement(THCState *, const T *); \
    THC_API THCDescBuff T##_sizeDesc(THCState *, const T *);
GPULINT_THC_TYPE(THCudaStorage, THCudaTensor, float)
GPULINT_THC_TYPE(THCudaDoubleStorage, THCudaDoubleTensor, double)
GPULINT_THC_TYPE(THCudaLongStorage, THCudaLongTensor, long)
GPULINT_THC_TYPE(THCudaIntStorage, THCudaIntTensor, int)
GPULINT_THC_TYPE(THCudaByteStorage, THCudaByteTensor, unsigned char)
#undef GPULINT_THC_TYPE

#endif
