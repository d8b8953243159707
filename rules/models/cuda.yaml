# The CUDA runtime (cuda_runtime_api.h). The format is in docs/models.md.
version: 1
result: status
ends-at-reset: true

families:
  cuda-device: {noun: device buffer, release: cudaFree(%), memory: true}
  cuda-managed: {noun: managed buffer, release: cudaFree(%), memory: true, like: cuda-device}
  cuda-pool:
    noun: pool buffer
    release: cudaFreeAsync(%, stream)
    like: cuda-device
    memory: true
    pooled: true
    ends-at-reset: false
    acquired-by: [cudaMallocAsync, cudaMallocFromPoolAsync]
    size: 1
  cuda-pinned:
    noun: pinned buffer
    release: cudaFreeHost(%)
    memory: true
    acquired-by: [cudaMallocHost, cudaHostAlloc]
    size: 1
  cuda-registration: {noun: host registration, release: cudaHostUnregister(%), acquired-by: cudaHostRegister, at: 0, duty: true}
  cuda-ipc: {noun: IPC mapping, release: cudaIpcCloseMemHandle(%), memory: true, acquired-by: cudaIpcOpenMemHandle}
  cuda-array: {noun: CUDA array, release: cudaFreeArray(%), acquired-by: [cudaMallocArray, cudaMalloc3DArray]}
  cuda-mipmap:
    noun: mipmapped array
    release: cudaFreeMipmappedArray(%)
    acquired-by: [cudaMallocMipmappedArray, cudaExternalMemoryGetMappedMipmappedArray]
  cuda-memory-pool:
    noun: memory pool
    release: cudaMemPoolDestroy(%)
    acquired-by: [cudaMemPoolCreate, cudaMemPoolImportFromShareableHandle]
  cuda-stream:
    noun: stream
    release: cudaStreamDestroy(%)
    acquired-by: cudaStreamCreate{,WithFlags,WithPriority}
  cuda-event:
    noun: event
    release: cudaEventDestroy(%)
    acquired-by: [cudaEventCreate, cudaEventCreateWithFlags, cudaIpcOpenEventHandle]
  cuda-graph: {noun: graph, release: cudaGraphDestroy(%), acquired-by: [cudaGraphCreate, cudaGraphClone]}
  cuda-graph-exec:
    noun: executable graph
    release: cudaGraphExecDestroy(%)
    acquired-by: cudaGraphInstantiate{,WithFlags,WithParams}
  cuda-texture: {noun: texture object, release: cudaDestroyTextureObject(%), acquired-by: cudaCreateTextureObject}
  cuda-surface: {noun: surface object, release: cudaDestroySurfaceObject(%), acquired-by: cudaCreateSurfaceObject}

functions:
  cudaMalloc: {acquires: "*0", family: cuda-device, size: 1}
  cudaMallocPitch: {acquires: "*0", family: cuda-device, size: [2, 3]}
  cudaMalloc3D: {acquires: "*0.ptr", family: cuda-device}
  cudaMallocManaged: {acquires: "*0", family: cuda-managed, size: 1}
  cudaMemPoolImportPointer: {acquires: "*0", family: cuda-pool}
  cudaExternalMemoryGetMappedBuffer: {acquires: "*0", family: cuda-device}
  cudaStreamEndCapture: {acquires: "*1", family: cuda-graph}
  cudaFree: {releases: 0, family: cuda-device}

  cudaMemcpy{,Async,ToSymbol,ToSymbolAsync,FromSymbol,FromSymbolAsync}: {copies: 1, to: 0}
  cudaMemcpy{2D,Peer,2DFromArray}{,Async}: {copies: 2, to: 0}
  cudaMemcpy{,2D}ToArray{,Async}: {copies: 3, to: 0}
  cudaMemcpyFromArray{,Async}: {copies: 1, to: 0}

  cudaDeviceReset: {resets: true, also: cudaThreadExit}
  cudaMemPoolTrimTo: {trims: true, also: cudaDeviceGraphMemTrim}

  # The callback or the graph may release these later.
  cudaLaunchHostFunc: {takes: 2, also: cudaStreamAddCallback}
  cudaUserObjectCreate: {takes: 1}
  cudaGraphAddMemFreeNode: {takes: last}

  cudaPointerGetAttributes: {ignores: 1}
  cudaGetError{String,Name}: {result: pure}
  cudaCreateChannelDesc*: {result: other}
  cuda[A-Z]*:

unknown: cuda*{Free,Destroy,Release,Delete}*
