# The CUDA driver (cuda.h). Its memory, streams and events are the runtime's under other names.
version: 1
result: status
ends-at-reset: true

families:
  cu-device: {noun: device buffer, release: cuMemFree(%), memory: true, like: cuda-device, acquired-by: cuMemAlloc, size: 1}
  cu-managed: {noun: managed buffer, release: cuMemFree(%), memory: true, like: cuda-device}
  cu-pool:
    noun: pool buffer
    release: cuMemFreeAsync(%, stream)
    like: cuda-device
    memory: true
    pooled: true
    ends-at-reset: false
    acquired-by: [cuMemAllocAsync, cuMemAllocFromPoolAsync]
    size: 1
  cu-pinned:
    noun: pinned buffer
    release: cuMemFreeHost(%)
    like: cuda-pinned
    memory: true
    acquired-by: [cuMemAllocHost, cuMemHostAlloc]
    size: 1
  cu-registration:
    noun: host registration
    release: cuMemHostUnregister(%)
    like: cuda-registration
    acquired-by: cuMemHostRegister
    at: 0
    duty: true
  cu-ipc: {noun: IPC mapping, release: cuIpcCloseMemHandle(%), memory: true, like: cuda-ipc, acquired-by: cuIpcOpenMemHandle}
  cu-array: {noun: CUDA array, release: cuArrayDestroy(%), like: cuda-array, acquired-by: [cuArrayCreate, cuArray3DCreate]}
  cu-mipmap: {noun: mipmapped array, release: cuMipmappedArrayDestroy(%), like: cuda-mipmap, acquired-by: cuMipmappedArrayCreate}
  cu-memory-pool:
    noun: memory pool
    release: cuMemPoolDestroy(%)
    like: cuda-memory-pool
    acquired-by: [cuMemPoolCreate, cuMemPoolImportFromShareableHandle]
  cu-address-range:
    noun: reserved address range
    release: cuMemAddressFree(%, size)
    memory: true
    acquired-by: cuMemAddressReserve
  # A mapping keeps the memory alive, so the handle may be released as soon as it is mapped.
  cu-physical:
    noun: physical allocation
    release: cuMemRelease(%)
    ends-at-reset: false
    acquired-by: [cuMemImportFromShareableHandle, cuMulticastCreate]
  # The handle that is looked up is the one that was mapped, so the caller may drop its first reference too.
  cu-retained-physical:
    noun: physical allocation
    release: cuMemRelease(%)
    like: cu-physical
    shared: true
    ends-at-reset: false
  cu-mapping: {noun: memory mapping, release: "cuMemUnmap(%, size)", acquired-by: cuMemMap, at: 0, duty: true, size: 1}
  cu-context: {noun: context, release: cuCtxDestroy(%), ends-at-reset: false}
  cu-module:
    noun: module
    release: cuModuleUnload(%)
    acquired-by: cuModuleLoad{,Data,DataEx,FatBinary}
  cu-stream:
    noun: stream
    release: cuStreamDestroy(%)
    like: cuda-stream
    acquired-by: [cuStreamCreate, cuStreamCreateWithPriority, cuGreenCtxStreamCreate]
  cu-event: {noun: event, release: cuEventDestroy(%), like: cuda-event, acquired-by: [cuEventCreate, cuIpcOpenEventHandle]}
  cu-graph: {noun: graph, release: cuGraphDestroy(%), like: cuda-graph, acquired-by: cuGraphCreate}
  cu-graph-exec:
    noun: executable graph
    release: cuGraphExecDestroy(%)
    like: cuda-graph-exec
    released-by: cuGraphExecDestroy
  cu-texture:
    noun: texture object
    release: cuTexObjectDestroy(%)
    like: cuda-texture
    released-by: cuTexObjectDestroy
  cu-surface:
    noun: surface object
    release: cuSurfObjectDestroy(%)
    like: cuda-surface
    released-by: cuSurfObjectDestroy
  cu-external-memory:
    noun: external memory object
    release: cuDestroyExternalMemory(%)
    like: cuda-external-memory
    acquired-by: cuImportExternalMemory
  cu-external-semaphore:
    noun: external semaphore
    release: cuDestroyExternalSemaphore(%)
    like: cuda-external-semaphore
    acquired-by: cuImportExternalSemaphore
  cu-graphics:
    noun: graphics resource
    release: cuGraphicsUnregisterResource(%)
    like: cuda-graphics
    acquired-by: cuGraphics{GL,EGL}Register*
  cu-library:
    noun: code library
    release: cuLibraryUnload(%)
    like: cuda-library
    ends-at-reset: false
    acquired-by: cuLibraryLoad{Data,FromFile}
  cu-linker: {noun: linker state, release: cuLinkDestroy(%), acquired-by: cuLinkCreate, at: "*3"}
  cu-green-context: {noun: green context, release: cuGreenCtxDestroy(%), acquired-by: cuGreenCtxCreate}
  cu-texture-reference: {noun: texture reference, release: cuTexRefDestroy(%), acquired-by: cuTexRefCreate}

functions:
  cuMemRetainAllocationHandle: {acquires: "*0", family: cu-retained-physical}
  cuMemHostGetDevicePointer: {view: "*0", of: 1, on-success: true}
  cuMipmappedArrayGetLevel: {view: "*0", of: 1, on-success: true}
  cuExternalMemoryGetMappedMipmappedArray: {acquires: "*0", family: cu-mipmap}
  cuMemAllocPitch: {acquires: "*0", family: cu-device, size: [2, 3]}
  cuMemAllocManaged: {acquires: "*0", family: cu-managed, size: 1}
  cuMemPoolImportPointer: {acquires: "*0", family: cu-pool}
  cuExternalMemoryGetMappedBuffer: {acquires: "*0", family: cu-device}
  cuMemCreate: {acquires: "*0", family: cu-physical, size: 1}
  # The new context becomes the thread's current one, which later calls use without naming it.
  cuCtxCreate:
    effects: [{acquires: "*0", family: cu-context}, {lends: "*0", slot: current, on-success: true}]
  cuCtx{Get,Pop}Current: {recalls: "*0", slot: current}

  cuMemcpy{,HtoD,DtoH,DtoD}{,Async}: {copies: 1, to: 0}
  cuMemcpyPeer{,Async}: {copies: 2, to: 0}

  # A graph needs the memory that its nodes name. A copy or an instance of it does not need the graph itself.
  cuStreamBeginCapture: {begins-capture: true}
  cuStreamBeginCaptureToGraph:
    effects: [{lends: 1, to: 0, slot: capture}, {begins-capture: true}]
  cuStreamEndCapture:
    effects:
      - {acquires: "*1", family: cu-graph, unless-lent: 0, slot: capture}
      - {empties: 0, slot: capture}
      - {ends-capture: "*1"}
  cuGraphClone:
    effects:
      - {acquires: "*0", family: cu-graph}
      - {lends: 1, to: "*0", only-contents: true, on-success: true}
  cuGraphInstantiate{,WithFlags,WithParams}:
    effects:
      - {acquires: "*0", family: cu-graph-exec}
      - {lends: 1, to: "*0", slot: graph, only-contents: true, on-success: true}
  cuGraphExecUpdate: {lends: 1, to: 0, slot: graph, only-contents: true}
  # What a changed node used before is not known, so the instance is no longer taken to need any of it.
  cuGraphExec*NodeSet*: {empties: 0, slot: graph}
  cuGraphDebugDotPrint: {inspects: 0}
  cuGraphAddChildGraphNode: {lends: 4, to: 1, only-contents: true}
  cuGraphAddMemsetNode: {lends: "*4.dst", to: 1}

  cuTexObjectCreate:
    effects:
      - {acquires: "*0", family: cu-texture}
      - {lends: "*1.hArray", to: "*0", slot: array, on-success: true}
      - {lends: "*1.hMipmappedArray", to: "*0", slot: mipmap, on-success: true}
      - {lends: "*1.devPtr", to: "*0", slot: memory, on-success: true}
  cuTexObjectGetResourceDesc:
    effects:
      - {recalls: "*0.res.array.hArray", from: 1, slot: array}
      - {recalls: "*0.res.mipmap.hMipmappedArray", from: 1, slot: mipmap}
      - {recalls: "*0.res.linear.devPtr", from: 1, slot: memory}
      - {recalls: "*0.res.pitch2D.devPtr", from: 1, slot: memory}
  cuSurfObjectCreate:
    effects:
      - {acquires: "*0", family: cu-surface}
      - {lends: "*1.hArray", to: "*0", slot: array, on-success: true}
  cuSurfObjectGetResourceDesc:
    effects:
      - {recalls: "*0.res.array.hArray", from: 1, slot: array}
  cuTexObjectGet{Texture,ResourceView}Desc: {inspects: 1}

  cuCtxDestroy:
    effects:
      - {releases: 0, family: cu-context}
      - {resets: true}
  cuDevicePrimaryCtxReset: {resets: true}
  cuDevicePrimaryCtxRetain: {retains-context: true}
  cuDevicePrimaryCtxRelease: {releases-context: true}
  cuMemPoolTrimTo: {trims: true, also: cuDeviceGraphMemTrim}

  # The callback or the graph may release these later.
  cuLaunchHostFunc: {takes: 2, also: cuStreamAddCallback}
  cuUserObjectCreate: {takes: 1}
  cuGraphAddMemFreeNode: {takes: last}

  cuPointerGetAttribute{,s}: {ignores: last}
  cuInit:
    also:
      - cu{Array,Ctx,Device,Driver,Event,Func,Get,Graph,Ipc,Kernel,Launch,Library,Link,Mem,Module}[A-Z0-9]*
      - cu{Multicast,Occupancy,Profiler,Stream,TensorMap,TexObject,TexRef,SurfObject}[A-Z]*
      - cu{Memcpy,Memset,Graphics}*

unknown: cuGraph{Destroy,Release}*

uses-end:
  - cu{Memcpy,Memset,MemAlloc,MemFree,Event,Occupancy}*
  - cuMem{Advise,GetInfo,PrefetchAsync,RangeGetAttribute,RangeGetAttributes}
  - cuMemPool{Create,Destroy,GetAccess,GetAttribute,SetAccess,SetAttribute,TrimTo}
  - cuMemHost{Alloc,GetFlags,Register,Unregister}
  - cuStream{Create*,Destroy,Synchronize,Query,WaitEvent,AttachMemAsync,AddCallback,IsCapturing}
  - cuStream{BeginCapture,EndCapture,GetDevice,GetFlags,GetId,GetPriority,WaitValue*,WriteValue*}
  - cuGraph{Create,Clone,Destroy,Instantiate*,ExecDestroy,ExecUpdate,Launch,Upload,DebugDotPrint}
  - cuGraph{AddDependencies,AddEmptyNode,AddChildGraphNode}
  - cu{ArrayGetDescriptor,Array3DGetDescriptor,LaunchHostFunc}
  - cu{Tex,Surf}ObjectGet*Desc
uses-last:
  - "*"
  - cuMemAllocFromPoolAsync

streams:
  "*":
  cuStreamCreate{,WithPriority}: {creates: "*0", flags: 1}
  cuEventCreate: {creates: "*0"}
  cuMemAlloc{,FromPool}Async: {allocates: "*0", on: last}
  cuMemFreeAsync: {frees: 0, on: 1}
  cuMemFree: {frees-now: 0}
  cuMem{FreeHost,HostUnregister}: {unpins: 0}
  cuMemcpy*: {queues: all, waits: true}
  cuMemcpy{,HtoD,DtoH}: {queues: 0, and: 1, waits: true}
  cuMemcpyDtoD: {queues: 0, and: 1}
  cuMemcpy*Async: {queues: all, on: last}
  cuMemcpy{,HtoD,DtoH,DtoD}Async: {queues: 0, and: 1, on: 3}
  cuMemset*: {queues: 0}
  cuMemset*Async: {queues: 0, on: last}
  cuLaunch{,Cooperative}Kernel: {launches: 9, on: 8}
  cuGraphLaunch: {queues: 0, on: 1}
  cu{LaunchHostFunc,StreamAddCallback}: {calls: 1, with: 2, on: 0}
  cuEventRecord{,WithFlags}: {records: 0, on: 1}
  cuStreamWaitEvent: {awaits: 1, on: 0}
  cuStreamSynchronize: {finishes: 0}
  cuStreamQuery: {finishes: 0, query: true}
  cuEventSynchronize: {finishes-event: 0}
  cuEventQuery: {finishes-event: 0, query: true}
  cu{CtxSynchronize,CtxDestroy,DevicePrimaryCtxReset}: {finishes-all: true}
  # These order streams in ways that are not followed.
  cu{StreamWaitValue*,StreamBatchMemOp,CtxWaitEvent,CtxRecordEvent,ArrayDestroy}: {finishes-all: true}
