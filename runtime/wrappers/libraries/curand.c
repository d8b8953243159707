// cuRAND's generators.
#include "wrappers/libraries/handles.h"

// clang-format off
CREATE(curandCreateGenerator, KIND_HANDLE, (void **result, int type), (result, type))
CREATE(curandCreateGeneratorHost, KIND_HANDLE, (void **result, int type), (result, type))
DESTROY(curandDestroyGenerator, KIND_HANDLE, void *)
