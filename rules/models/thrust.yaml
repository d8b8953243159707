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

# A wrapper such as device_ptr keeps the pointer, and a search returns one into the buffer.
uses-end:
  - thrust::{sort,sort_by_key,stable_sort,stable_sort_by_key,reduce,transform_reduce,inner_product}
  - thrust::{count,count_if,equal,fill,sequence,generate,reverse,replace,scatter}
  # These return only the end of their output.
  - thrust::{copy,copy_n,copy_if,fill_n,gather,transform,inclusive_scan,exclusive_scan,reduce_by_key}
  - cub::*Device[A-Z]*::*
uses-last: "*"
