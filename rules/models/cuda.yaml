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
  cuda-graph: {noun: graph, release: cudaGraphDestroy(%), acquired-by: cudaGraphCreate}
  cuda-graph-exec: {noun: executable graph, release: cudaGraphExecDestroy(%), released-by: cudaGraphExecDestroy}
  cuda-texture: {noun: texture object, release: cudaDestroyTextureObject(%), released-by: cudaDestroyTextureObject}
  cuda-surface: {noun: surface object, release: cudaDestroySurfaceObject(%), released-by: cudaDestroySurfaceObject}
  cuda-external-memory: {noun: external memory object, release: cudaDestroyExternalMemory(%), acquired-by: cudaImportExternalMemory}
  cuda-external-semaphore:
    noun: external semaphore
    release: cudaDestroyExternalSemaphore(%)
    acquired-by: cudaImportExternalSemaphore
  cuda-graphics:
    noun: graphics resource
    release: cudaGraphicsUnregisterResource(%)
    acquired-by: cudaGraphics{GL,EGL}Register*
  cuda-library:
    noun: code library
    release: cudaLibraryUnload(%)
    ends-at-reset: false
    acquired-by: cudaLibraryLoad{Data,FromFile}

functions:
  cudaMalloc: {acquires: "*0", family: cuda-device, size: 1}
  cudaMallocPitch: {acquires: "*0", family: cuda-device, size: [2, 3]}
  cudaMalloc3D: {acquires: "*0.ptr", family: cuda-device}
  cudaMallocManaged: {acquires: "*0", family: cuda-managed, size: 1}
  cudaMemPoolImportPointer: {acquires: "*0", family: cuda-pool}
  cudaExternalMemoryGetMappedBuffer: {acquires: "*0", family: cuda-device}
  cudaFree: {releases: 0, family: cuda-device}
  cudaHostGetDevicePointer: {view: "*0", of: 1, on-success: true}
  cudaGetMipmappedArrayLevel: {view: "*0", of: 1, on-success: true}

  cudaMemcpy{,Async,ToSymbol,ToSymbolAsync,FromSymbol,FromSymbolAsync}: {copies: 1, to: 0}
  cudaMemcpy{2D,Peer,2DFromArray}{,Async}: {copies: 2, to: 0}
  cudaMemcpy{,2D}ToArray{,Async}: {copies: 3, to: 0}
  cudaMemcpyFromArray{,Async}: {copies: 1, to: 0}

  # A graph needs the memory that its nodes name. A copy or an instance of it does not need the graph itself.
  cudaStreamBeginCapture: {begins-capture: true}
  cudaStreamBeginCaptureToGraph:
    effects: [{lends: 1, to: 0, slot: capture}, {begins-capture: true}]
  cudaStreamEndCapture:
    effects:
      - {acquires: "*1", family: cuda-graph, unless-lent: 0, slot: capture}
      - {empties: 0, slot: capture}
      - {ends-capture: "*1"}
  cudaGraphClone:
    effects:
      - {acquires: "*0", family: cuda-graph}
      - {lends: 1, to: "*0", only-contents: true, on-success: true}
  cudaGraphInstantiate{,WithFlags,WithParams}:
    effects:
      - {acquires: "*0", family: cuda-graph-exec}
      - {lends: 1, to: "*0", slot: graph, only-contents: true, on-success: true}
  cudaGraphExecUpdate: {lends: 1, to: 0, slot: graph, only-contents: true}
  # What a changed node used before is not known, so the instance is no longer taken to need any of it.
  cudaGraphExec*NodeSet*: {empties: 0, slot: graph}
  cudaGraphDebugDotPrint: {inspects: 0}
  cudaGraphAddChildGraphNode: {lends: 4, to: 1, only-contents: true}
  cudaGraphAddMemsetNode: {lends: "*4.dst", to: 1}
  cudaGraphAddMemcpyNode1D:
    effects: [{lends: 4, to: 1}, {lends: 5, to: 1}]
  cudaGraphAddMemcpyNodeToSymbol: {lends: 5, to: 1}
  cudaGraphAddMemcpyNodeFromSymbol: {lends: 4, to: 1}

  cudaCreateTextureObject:
    effects:
      - {acquires: "*0", family: cuda-texture}
      - {lends: "*1.array", to: "*0", slot: array, on-success: true}
      - {lends: "*1.mipmap", to: "*0", slot: mipmap, on-success: true}
      - {lends: "*1.devPtr", to: "*0", slot: memory, on-success: true}
  cudaGetTextureObjectResourceDesc:
    effects:
      - {recalls: "*0.res.array.array", from: 1, slot: array}
      - {recalls: "*0.res.mipmap.mipmap", from: 1, slot: mipmap}
      - {recalls: "*0.res.linear.devPtr", from: 1, slot: memory}
      - {recalls: "*0.res.pitch2D.devPtr", from: 1, slot: memory}
  cudaCreateSurfaceObject:
    effects:
      - {acquires: "*0", family: cuda-surface}
      - {lends: "*1.array", to: "*0", slot: array, on-success: true}
  cudaGetSurfaceObjectResourceDesc:
    effects:
      - {recalls: "*0.res.array.array", from: 1, slot: array}
  cudaGetTextureObject{Texture,ResourceView}Desc: {inspects: 1}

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

uses-end:
  - cuda{Memcpy,Memset,Malloc,Free,Destroy,Event,Occupancy}*
  - cudaMem{Advise,GetInfo,PrefetchAsync,RangeGetAttribute,RangeGetAttributes}
  - cudaMemPool{Create,Destroy,GetAccess,GetAttribute,SetAccess,SetAttribute,TrimTo}
  - cudaHost{Alloc,GetFlags,Register,Unregister}
  - cudaStream{Create*,Destroy,Synchronize,Query,WaitEvent,AttachMemAsync,AddCallback,IsCapturing}
  - cudaStream{BeginCapture,EndCapture,GetDevice,GetFlags,GetId,GetPriority}
  - cudaGraph{Create,Clone,Destroy,Instantiate*,ExecDestroy,ExecUpdate,Launch,Upload,DebugDotPrint}
  - cudaGraph{AddDependencies,AddEmptyNode,AddChildGraphNode}
  - cuda{ArrayGetInfo,GetChannelDesc,GetDevice*,GetError*,PointerGetAttributes,LaunchHostFunc}
  - cudaGet{Texture,Surface}Object*Desc
uses-last:
  - "*"
  - cudaMallocFromPoolAsync

streams:
  "*":
  cudaStreamCreate: {creates: "*0"}
  cudaStreamCreateWith{Flags,Priority}: {creates: "*0", flags: 1}
  cudaEventCreate{,WithFlags}: {creates: "*0"}
  cudaMalloc{,FromPool}Async: {allocates: "*0", on: last}
  cudaFreeAsync: {frees: 0, on: 1}
  cudaMemcpy*: {queues: all, waits: true}
  cudaMemcpy: {queues: 0, and: 1, waits: true, direction: 3}
  cudaMemcpy*Async: {queues: all, on: last}
  cudaMemcpyAsync: {queues: 0, and: 1, on: 4}
  cudaMemcpy2DAsync: {queues: 0, and: 2, on: 7}
  cudaMemset*: {queues: 0}
  cudaMemset*Async: {queues: 0, on: last}
  cudaLaunch{,Cooperative}Kernel: {launches: 3, on: 5}
  cudaGraphLaunch: {queues: 0, on: 1}
  cudaLaunchHostFunc: {calls: 1, with: 2, on: 0}
  cudaStreamAddCallback: {calls: 1, with: 2, on: 0}
  cudaEventRecord{,WithFlags}: {records: 0, on: 1}
  cudaStreamWaitEvent: {awaits: 1, on: 0}
  cudaStreamSynchronize: {finishes: 0}
  cudaStreamQuery: {finishes: 0, query: true}
  cudaEventSynchronize: {finishes-event: 0}
  cudaEventQuery: {finishes-event: 0, query: true}
  cudaDevice{Synchronize,Reset}: {finishes-all: true}
  cudaFree: {frees-now: 0}
  cuda{FreeHost,HostUnregister}: {unpins: 0}
  # These wait, or order streams in ways that are not followed.
  cuda{ThreadSynchronize,ThreadExit,FreeArray,FreeMipmappedArray,WaitExternalSemaphoresAsync}: {finishes-all: true}

never-wait: ["dim3::*", "make_{cuda,int,uint,float,double}*", "__{half,float}2*", "nvtx[A-Z]*"]
