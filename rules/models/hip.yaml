# HIP (hip_runtime_api.h), and the handles of hipBLAS and rocBLAS.
version: 1
result: status
ends-at-reset: true

families:
  hip-device:
    noun: device buffer
    release: hipFree(%)
    memory: true
    acquired-by: [hipMalloc, hipExtMallocWithFlags]
    size: 1
  hip-managed: {noun: managed buffer, release: hipFree(%), memory: true, like: hip-device}
  hip-pool:
    noun: pool buffer
    release: hipFreeAsync(%, stream)
    like: hip-device
    memory: true
    pooled: true
    ends-at-reset: false
    acquired-by: [hipMallocAsync, hipMallocFromPoolAsync]
    size: 1
  hip-pinned:
    noun: pinned buffer
    release: hipHostFree(%)
    memory: true
    acquired-by: [hipHostMalloc, hipHostAlloc, hipMallocHost, hipMemAllocHost]
    size: 1
    released-by: [hipHostFree, hipFreeHost]
  hip-registration: {noun: host registration, release: hipHostUnregister(%), acquired-by: hipHostRegister, at: 0, duty: true}
  hip-ipc: {noun: IPC mapping, release: hipIpcCloseMemHandle(%), memory: true, acquired-by: hipIpcOpenMemHandle}
  hip-array:
    noun: HIP array
    release: hipFreeArray(%)
    acquired-by: [hipMallocArray, hipMalloc3DArray, hipArrayCreate, hipArray3DCreate]
    released-by: [hipFreeArray, hipArrayDestroy]
  hip-physical:
    noun: physical allocation
    release: hipMemRelease(%)
    ends-at-reset: false
    acquired-by: hipMemCreate
    size: 1
  hip-memory-pool: {noun: memory pool, release: hipMemPoolDestroy(%), acquired-by: hipMemPoolCreate}
  hip-stream:
    noun: stream
    release: hipStreamDestroy(%)
    acquired-by: ["hipStreamCreate{,WithFlags,WithPriority}", hipExtStreamCreateWithCUMask]
  hip-event: {noun: event, release: hipEventDestroy(%), acquired-by: [hipEventCreate, hipEventCreateWithFlags]}
  hip-graph: {noun: graph, release: hipGraphDestroy(%), acquired-by: [hipGraphCreate, hipGraphClone]}
  hip-graph-exec:
    noun: executable graph
    release: hipGraphExecDestroy(%)
    acquired-by: hipGraphInstantiate{,WithFlags}
  hip-module:
    noun: module
    release: hipModuleUnload(%)
    acquired-by: hipModuleLoad{,Data,DataEx}
  hip-texture: {noun: texture object, release: hipDestroyTextureObject(%), acquired-by: hipCreateTextureObject}
  hip-surface: {noun: surface object, release: hipDestroySurfaceObject(%), acquired-by: hipCreateSurfaceObject}
  hipblas-handle: {noun: hipBLAS handle, release: hipblasDestroy(%), acquired-by: hipblasCreate}
  rocblas-handle: {noun: rocBLAS handle, release: rocblas_destroy_handle(%), acquired-by: rocblas_create_handle}

functions:
  hip{Malloc,MemAlloc}Pitch: {acquires: "*0", family: hip-device, size: [2, 3]}
  hipMalloc3D: {acquires: "*0.ptr", family: hip-device}
  hipMallocManaged: {acquires: "*0", family: hip-managed, size: 1}
  hipStreamEndCapture: {acquires: "*1", family: hip-graph}

  hipMemcpy{,HtoD,DtoH,DtoD,ToSymbol,FromSymbol}{,Async}: {copies: 1, to: 0, also: hipMemcpyWithStream}
  hipMemcpy{2D,Peer}{,Async}: {copies: 2, to: 0}

  hipDeviceReset: {resets: true}
  hipMemPoolTrimTo: {trims: true}
  hipLaunchHostFunc: {takes: 2, also: hipStreamAddCallback}
  hipUserObjectCreate: {takes: 1}
  hipPointerGetAttributes: {ignores: 1}
  hipGetError{String,Name}: {result: pure}
  hipCreateChannelDesc*: {result: other, also: [hipApiName, hipKernelNameRef*]}
  hip[A-Z]*: {also: ["hip{blas,rand,fft,sparse,solver}[A-Z]*", rocblas_*]}

unknown:
  - hip*{Free,Destroy,Release,Delete}*
  - hip{blas,rand,fft,sparse,solver}*Destroy*
  - rocblas_*{free,destroy}*
