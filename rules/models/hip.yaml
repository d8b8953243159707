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
  hip-retained-physical:
    noun: physical allocation
    release: hipMemRelease(%)
    like: hip-physical
    shared: true
    ends-at-reset: false
  hip-address-range:
    noun: reserved address range
    release: hipMemAddressFree(%, size)
    memory: true
    acquired-by: hipMemAddressReserve
  hip-mapping: {noun: memory mapping, release: "hipMemUnmap(%, size)", acquired-by: hipMemMap, at: 0, duty: true, size: 1}
  hip-mipmap:
    noun: mipmapped array
    release: hipFreeMipmappedArray(%)
    acquired-by: [hipMallocMipmappedArray, hipMipmappedArrayCreate]
    released-by: [hipFreeMipmappedArray, hipMipmappedArrayDestroy]
  hip-external-memory: {noun: external memory object, release: hipDestroyExternalMemory(%), acquired-by: hipImportExternalMemory}
  hip-external-semaphore:
    noun: external semaphore
    release: hipDestroyExternalSemaphore(%)
    acquired-by: hipImportExternalSemaphore
  hip-graphics: {noun: graphics resource, release: hipGraphicsUnregisterResource(%), acquired-by: hipGraphicsGLRegister*}
  hip-memory-pool:
    noun: memory pool
    release: hipMemPoolDestroy(%)
    acquired-by: [hipMemPoolCreate, hipMemPoolImportFromShareableHandle]
  hip-stream:
    noun: stream
    release: hipStreamDestroy(%)
    acquired-by: ["hipStreamCreate{,WithFlags,WithPriority}", hipExtStreamCreateWithCUMask]
  hip-event: {noun: event, release: hipEventDestroy(%), acquired-by: ["hipEventCreate{,WithFlags}", hipIpcOpenEventHandle]}
  hip-graph: {noun: graph, release: hipGraphDestroy(%), acquired-by: hipGraphCreate}
  hip-graph-exec: {noun: executable graph, release: hipGraphExecDestroy(%), released-by: hipGraphExecDestroy}
  hip-module:
    noun: module
    release: hipModuleUnload(%)
    acquired-by: hipModuleLoad{,Data,DataEx}
  hip-texture: {noun: texture object, release: hipDestroyTextureObject(%), released-by: [hipDestroyTextureObject, hipTexObjectDestroy]}
  hip-surface: {noun: surface object, release: hipDestroySurfaceObject(%), released-by: hipDestroySurfaceObject}
  hipblas-handle: {noun: hipBLAS handle, release: hipblasDestroy(%), acquired-by: hipblasCreate}
  rocblas-handle: {noun: rocBLAS handle, release: rocblas_destroy_handle(%), acquired-by: rocblas_create_handle}

functions:
  hipMemImportFromShareableHandle: {acquires: "*0", family: hip-physical}
  hipMemRetainAllocationHandle: {acquires: "*0", family: hip-retained-physical}
  hipMemPoolImportPointer: {acquires: "*0", family: hip-pool}
  hipTexObjectCreate: {acquires: "*0", family: hip-texture}
  hipHostGetDevicePointer: {view: "*0", of: 1, on-success: true}
  hip{Malloc,MemAlloc}Pitch: {acquires: "*0", family: hip-device, size: [2, 3]}
  hipMalloc3D: {acquires: "*0.ptr", family: hip-device}
  hipMallocManaged: {acquires: "*0", family: hip-managed, size: 1}

  hipMemcpy{,HtoD,DtoH,DtoD,ToSymbol,FromSymbol}{,Async}: {copies: 1, to: 0, also: hipMemcpyWithStream}
  hipMemcpy{2D,Peer}{,Async}: {copies: 2, to: 0}

  # A graph needs the memory that its nodes name. A copy or an instance of it does not need the graph itself.
  hipStreamBeginCapture: {begins-capture: true}
  hipStreamEndCapture:
    effects: [{acquires: "*1", family: hip-graph}, {ends-capture: "*1"}]
  hipGraphClone:
    effects:
      - {acquires: "*0", family: hip-graph}
      - {lends: 1, to: "*0", only-contents: true, on-success: true}
  hipGraphInstantiate{,WithFlags}:
    effects:
      - {acquires: "*0", family: hip-graph-exec}
      - {lends: 1, to: "*0", slot: graph, only-contents: true, on-success: true}
  hipGraphExecUpdate: {lends: 1, to: 0, slot: graph, only-contents: true}
  # What a changed node used before is not known, so the instance is no longer taken to need any of it.
  hipGraphExec*NodeSet*: {empties: 0, slot: graph}
  hipGraphAddChildGraphNode: {lends: 4, to: 1, only-contents: true}
  hipGraphAddMemsetNode: {lends: "*4.dst", to: 1}
  hipGraphAddMemcpyNode1D:
    effects: [{lends: 4, to: 1}, {lends: 5, to: 1}]
  hipGraphAddMemcpyNodeToSymbol: {lends: 5, to: 1}
  hipGraphAddMemcpyNodeFromSymbol: {lends: 4, to: 1}

  hipCreateTextureObject:
    effects:
      - {acquires: "*0", family: hip-texture}
      - {lends: "*1.array", to: "*0", slot: array, on-success: true}
      - {lends: "*1.mipmap", to: "*0", slot: mipmap, on-success: true}
      - {lends: "*1.devPtr", to: "*0", slot: memory, on-success: true}
  hipGetTextureObjectResourceDesc:
    effects:
      - {recalls: "*0.res.array.array", from: 1, slot: array}
      - {recalls: "*0.res.mipmap.mipmap", from: 1, slot: mipmap}
      - {recalls: "*0.res.linear.devPtr", from: 1, slot: memory}
      - {recalls: "*0.res.pitch2D.devPtr", from: 1, slot: memory}
  hipCreateSurfaceObject:
    effects:
      - {acquires: "*0", family: hip-surface}
      - {lends: "*1.array", to: "*0", slot: array, on-success: true}
  hipGetTextureObject{Texture,ResourceView}Desc: {inspects: 1}

  hip{blas,sparse}SetStream: {lends: 1, to: 0, slot: stream}
  hip{blas,sparse}GetStream: {recalls: "*1", from: 0, slot: stream}
  hip{fft,rand}SetStream: {lends: 1, to: 0, slot: stream}
  rocblas_set_stream: {lends: 1, to: 0, slot: stream}
  rocblas_get_stream: {recalls: "*1", from: 0, slot: stream}
  rocblas_set_workspace: {lends: 1, to: 0, slot: workspace, also: hipfftSetWorkArea}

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

uses-end:
  - hip{Memcpy,Memset,Malloc,Free,Destroy,Event,Occupancy}*
  - hipMem{Advise,GetInfo,PrefetchAsync,RangeGetAttribute,RangeGetAttributes}
  - hipMemPool{Create,Destroy,GetAccess,GetAttribute,SetAccess,SetAttribute,TrimTo}
  - hipHost{Alloc,GetFlags,Register,Unregister}
  - hipStream{Create*,Destroy,Synchronize,Query,WaitEvent,AttachMemAsync,AddCallback,IsCapturing}
  - hipStream{BeginCapture,EndCapture,GetDevice,GetFlags,GetId,GetPriority}
  - hipGraph{Create,Clone,Destroy,Instantiate*,ExecDestroy,ExecUpdate,Launch,Upload,DebugDotPrint}
  - hipGraph{AddDependencies,AddEmptyNode,AddChildGraphNode}
  - hip{ArrayGetInfo,GetChannelDesc,GetDevice*,GetError*,PointerGetAttributes,LaunchHostFunc}
  - hipGet{Texture,Surface}Object*Desc
  - hip{HostMalloc,HostFree,ExtMallocWithFlags}
  - hipblas[SDCZHI][a-z]*
  - hipblas{Gemm*,SetVector*,SetMatrix*,GetVector*,GetMatrix*}
  - rocblas_{[sdczh]gem,[sdczh]axpy,[sdczh]dot,[sdcz]scal,[sdcz]copy,[sdcz]trs,gemm}*
  - hip{fftExec,randGenerate}*
uses-last:
  - "*"
  - hipMallocFromPoolAsync
  - hipblasSet*

streams:
  "*":
  hipStreamCreate: {creates: "*0"}
  hipStreamCreateWith{Flags,Priority}: {creates: "*0", flags: 1}
  hipEventCreate{,WithFlags}: {creates: "*0"}
  hipMalloc{,FromPool}Async: {allocates: "*0", on: last}
  hipFreeAsync: {frees: 0, on: 1}
  hipMemcpy*: {queues: all, waits: true}
  hipMemcpy: {queues: 0, and: 1, waits: true, direction: 3}
  hipMemcpy*Async: {queues: all, on: last}
  hipMemcpyAsync: {queues: 0, and: 1, on: 4}
  hipMemcpy2DAsync: {queues: 0, and: 2, on: 7}
  hipMemset*: {queues: 0}
  hipMemset*Async: {queues: 0, on: last}
  hipLaunch{,Cooperative}Kernel: {launches: 3, on: 5}
  hipGraphLaunch: {queues: 0, on: 1}
  hipLaunchHostFunc: {calls: 1, with: 2, on: 0}
  hipStreamAddCallback: {calls: 1, with: 2, on: 0}
  hipEventRecord{,WithFlags}: {records: 0, on: 1}
  hipStreamWaitEvent: {awaits: 1, on: 0}
  hipStreamSynchronize: {finishes: 0}
  hipStreamQuery: {finishes: 0, query: true}
  hipEventSynchronize: {finishes-event: 0}
  hipEventQuery: {finishes-event: 0, query: true}
  hipDevice{Synchronize,Reset}: {finishes-all: true}
  hipMemcpy{HtoD,DtoH,DtoD}Async: {queues: 0, and: 1, on: 3}
  hipMemcpyWithStream: {queues: 0, and: 1, on: 4, waits: true}
  hipModuleLaunchKernel: {launches: 9, on: 8}
  hipFree: {frees-now: 0}
  hip{blas[SDCZH][a-z]*,blasGemm*,fftExec*,randGenerate*}: {queues: all, on-handle: 0}
  rocblas_{[sdczh]gem,[sdczh]axpy,[sdcz]scal,[sdcz]copy,[sdcz]trs,gemm}*: {queues: all, on-handle: 0}
  # Unlike CUDA, HIP says that releasing pinned memory waits for the device. The rest may wait too.
  hip{HostFree,FreeHost,HostUnregister,FreeArray,CtxSynchronize,StreamWaitValue*,WaitExternalSemaphoresAsync}: {finishes-all: true}
  hip{blas[SDCZH]dot*,blas*nrm2*,blas*asum*,blasI[a-z]*,blasGet[MV]*,blasSet[MV]*,sparse*,solver*}: {finishes-all: true}
  rocblas_*: {finishes-all: true}
