// TH's tensor of the element type that `real` and `Real` name. It is read once for each.
typedef struct THTensor { long *size, *stride; int nDimension; THStorage *storage; ptrdiff_t storageOffset; int refcount; char flag; } THTensor;

TH_API THTensor *THTensor_(new)(void), *THTensor_(newWithTensor)(THTensor *), *THTensor_(newClone)(THTensor *);
TH_API THTensor *THTensor_(newContiguous)(THTensor *), *THTensor_(newSelect)(THTensor *, int, long);
TH_API THTensor *THTensor_(newNarrow)(THTensor *, int, long, long), *THTensor_(newTranspose)(THTensor *, int, int);
TH_API THTensor *THTensor_(newWithSize1d)(long), *THTensor_(newWithSize2d)(long, long);
TH_API THLongStorage *THTensor_(newSizeOf)(THTensor *), *THTensor_(newStrideOf)(THTensor *);
TH_API void THTensor_(retain)(THTensor *), THTensor_(free)(THTensor *), THTensor_(freeCopyTo)(THTensor *, THTensor *);
TH_API real *THTensor_(data)(const THTensor *);
TH_API ptrdiff_t THTensor_(nElement)(const THTensor *);
TH_API int THTensor_(nDimension)(const THTensor *), THTensor_(isContiguous)(const THTensor *);
TH_API long THTensor_(size)(const THTensor *, int), THTensor_(stride)(const THTensor *, int);
