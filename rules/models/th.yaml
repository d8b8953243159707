# Torch7's TH and THC. Every `new` gives one reference, also for a view and where newContiguous returns its own
# argument. A failure raises an error. Later versions of THC take the state first, so arguments count from the end.
version: 1

families:
  th-tensor:
    noun: tensor
    release: THTensor_(free)(%)
    counted: true
  thc-tensor: {noun: device tensor, release: "THCTensor_(free)(state, %)", counted: true, like: th-tensor}
  thc-float-tensor: {noun: device tensor, release: "THCudaTensor_free(state, %)", counted: true, like: th-tensor}
  thc-long-tensor: {noun: device tensor, release: "THCudaLongTensor_free(state, %)", counted: true, like: th-tensor}
  th-float-tensor: {noun: tensor, release: THFloatTensor_free(%), counted: true, like: th-tensor}
  th-long-tensor: {noun: tensor, release: THLongTensor_free(%), counted: true, like: th-tensor}
  th-storage: {noun: storage, release: THStorage_(free)(%), counted: true}
  th-long-storage: {noun: storage, release: THLongStorage_free(%), counted: true, like: th-storage}
  thc-storage: {noun: device storage, release: "THCStorage_(free)(state, %)", counted: true, like: th-storage}
  thc-memory:
    noun: device buffer
    release: THCudaFree(state, %)
    like: cuda-device
    memory: true
    pooled: true

functions:
  TH*Tensor_new*: {acquires: ret, family: th-tensor}
  THFloatTensor_new*: {acquires: ret, family: th-float-tensor}
  THLongTensor_new*: {acquires: ret, family: th-long-tensor}
  THCuda*Tensor_new*: {acquires: ret, family: thc-tensor}
  # As long as the pattern above, and later, so it wins.
  THCudaTensor_new*: {acquires: ret, family: thc-float-tensor}
  THCudaLongTensor_new*: {acquires: ret, family: thc-long-tensor}
  TH*Tensor_newContiguous: {acquires: ret, family: th-tensor, or-retains: last}
  THFloatTensor_newContiguous: {acquires: ret, family: th-float-tensor, or-retains: last}
  THLongTensor_newContiguous: {acquires: ret, family: th-long-tensor, or-retains: last}
  THCuda*Tensor_newContiguous: {acquires: ret, family: thc-tensor, or-retains: last}
  THCudaTensor_newContiguous: {acquires: ret, family: thc-float-tensor, or-retains: last}
  THCudaLongTensor_newContiguous: {acquires: ret, family: thc-long-tensor, or-retains: last}
  THCudaTensor_newClone:
    effects: [{acquires: ret, family: thc-float-tensor}, {copies: last, to: ret}]
  THCuda{Byte,Char,Short,Int,Long,Half,Double}Tensor_newClone:
    effects: [{acquires: ret, family: thc-tensor}, {copies: last, to: ret}]
  TH{Byte,Char,Short,Int,Long,Half,Float,Double}Tensor_newClone:
    effects: [{acquires: ret, family: th-tensor}, {copies: last, to: ret}]
  TH{,Cuda}{,Byte,Char,Short,Int,Long,Half,Float,Double}Tensor_new{SizeOf,StrideOf}:
    acquires: ret
    family: th-long-storage
  TH*Tensor_free: {releases: last, family: th-tensor}
  TH*Tensor_retain: {retains: last, family: th-tensor}
  THCuda*Tensor_retain: {retains: last, family: thc-tensor}
  THCudaTensor_retain: {retains: last, family: thc-float-tensor}
  TH*Tensor_freeCopyTo: {releases: last-1, family: th-tensor}
  TH*Tensor_copy*: {copies: last, to: last-1}

  TH*Storage_new*: {acquires: ret, family: th-storage}
  THLongStorage_new*: {acquires: ret, family: th-long-storage}
  THCuda*Storage_new*: {acquires: ret, family: thc-storage}
  TH*Storage_newWithData*:
    effects: [{takes: 0}, {acquires: ret, family: th-storage}]
  THCuda*Storage_newWithData*:
    effects: [{takes: 1}, {acquires: ret, family: thc-storage}]
  TH*Storage_free: {releases: last, family: th-storage}
  TH*Storage_retain: {retains: last, family: th-storage}
  THCuda*Storage_retain: {retains: last, family: thc-storage}

  THCudaMalloc: {result: status, acquires: "*1", family: thc-memory, size: 2}
  THCudaFree: {result: status, releases: 1, family: thc-memory}

  THAtomicIncrementRef: {increments: "*0"}
  THAtomicDecrementRef: {decrements: "*0", gives: is-zero}

  THError: {result: never, also: [_THError, _THAssertionFailed]}
  THArgCheck: {prints: true, also: [_THArgCheck, __THCudaCheck, __THCublasCheck]}
  TH*{Tensor,Storage,Blas}_*: {also: [THCState_*, THNN_*]}

# A tensor that shares a storage counts as a reference to it; a plain pointer to the data does not.
uses-end:
  - TH*{Tensor,Storage,Blas}_*
  - THNN_*
  - THCuda{Malloc,Free}
  - "{,_}THArgCheck"
uses-last:
  - "*"
  - TH*{Tensor,Storage}_{data,storage,getStoragePtr,getTextureObject,newWithData*,newWithAllocator}
