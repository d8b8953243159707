# Thrust and CUB. Their algorithms and pointer wrappers only borrow; their allocators are not followed.
version: 1

functions:
  thrust::*:
  cub::*:
  # These return a cudaError_t.
  cub::*Device[A-Z]*::*: {result: status}

unknown:
  - thrust::*{free,delete,deallocate}
  - cub::*CachingDeviceAllocator::*
