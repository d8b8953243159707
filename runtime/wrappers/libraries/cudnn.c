// cuDNN's handle and descriptors.
#include "wrappers/libraries/handles.h"

// clang-format off
#define DESCRIPTOR(what) PAIR(cudnnCreate##what##Descriptor, cudnnDestroy##what##Descriptor, KIND_DESCRIPTOR)

PAIR(cudnnCreate, cudnnDestroy, KIND_HANDLE)
DESCRIPTOR(Activation)
DESCRIPTOR(Convolution)
DESCRIPTOR(CTCLoss)
DESCRIPTOR(Dropout)
DESCRIPTOR(Filter)
DESCRIPTOR(LRN)
DESCRIPTOR(OpTensor)
DESCRIPTOR(Pooling)
DESCRIPTOR(ReduceTensor)
DESCRIPTOR(RNN)
DESCRIPTOR(RNNData)
DESCRIPTOR(SpatialTransformer)
DESCRIPTOR(Tensor)
CREATE(cudnnBackendCreateDescriptor, KIND_DESCRIPTOR, (int type, void **result), (type, result))
DESTROY(cudnnBackendDestroyDescriptor, KIND_DESCRIPTOR, void *)
