// cuSOLVER's handles.
#include "wrappers/libraries/handles.h"

// clang-format off
PAIR(cusolverDnCreate, cusolverDnDestroy, KIND_HANDLE)
PAIR(cusolverSpCreate, cusolverSpDestroy, KIND_HANDLE)
