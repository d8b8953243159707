# MAGMA. Its allocators give plain device and pinned memory, and its routines only borrow, workspaces too.
version: 1
ends-at-reset: true

families:
  magma-device:
    noun: device buffer
    release: magma_free(%)
    like: cuda-device
    memory: true
    result: status
    acquired-by: "magma_{,s,d,c,z,i,index_,uindex_}malloc"
    released-by: [magma_free, magma_free_internal]
  magma-pinned:
    noun: pinned buffer
    release: magma_free_pinned(%)
    like: cuda-pinned
    memory: true
    result: status
    acquired-by: "magma_{,s,d,c,z,i,index_}malloc_pinned"
    released-by: [magma_free_pinned, magma_free_pinned_internal]

functions:
  magma_{s,d,c,z,h,i}*:
  magma_{get,copy,mem}*:
  magmablas_*:

# Host memory and queues; and the sparse types, which adopt the arrays that they are set to.
unknown:
  - magma_*{free,alloc_cpu,create,destroy}*
  - magma_{s,d,c,z}{csr,v}{set,get}*

uses-last: "*"
