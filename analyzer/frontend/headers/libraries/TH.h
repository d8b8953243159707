// Torch's TH library: tensors and storages on the host, of each element type.
#ifndef TH_INC
#define TH_INC

#include <THGeneral.h>

#define THStorage TH_CONCAT_3(TH, Real, Storage)
#define THStorage_(name) TH_CONCAT_4(TH, Real, Storage_, name)
#define THTensor TH_CONCAT_3(TH, Real, Tensor)
#define THTensor_(name) TH_CONCAT_4(TH, Real, Tensor_, name)

#define real long
#define Real Long
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#define real unsigned char
#define Real Byte
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#define real char
#define Real Char
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#define real short
#define Real Short
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#define real int
#define Real Int
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#define real float
#define Real Float
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#define real double
#define Real Double
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#define real THHalf
#define Real Half
#include "generic/THStorage.h"
#include "generic/THTensor.h"
#undef real
#undef Real

#endif
