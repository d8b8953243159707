# OpenCL (CL/cl.h). Objects are counted, and being a kernel's argument keeps nothing alive.
version: 1
result: status

families:
  cl-memory:
    noun: OpenCL buffer
    release: clReleaseMemObject(%)
    counted: true
    acquired-by: [clCreateImage, clCreateImage2D, clCreateImage3D, clCreateImageWithProperties, clCreatePipe]
    status: "*last"
    retained-by: clRetainMemObject
  cl-svm: {noun: shared virtual buffer, release: "clSVMFree(context, %)", memory: true}
  cl-mapping:
    noun: OpenCL mapping
    release: clEnqueueUnmapMemObject(queue, buffer, %, 0, NULL, NULL)
    memory: true
  cl-context:
    noun: OpenCL context
    release: clReleaseContext(%)
    counted: true
    acquired-by: clCreateContext{,FromType}
    status: "*last"
    retained-by: clRetainContext
  cl-queue:
    noun: OpenCL command queue
    release: clReleaseCommandQueue(%)
    counted: true
    acquired-by: clCreateCommandQueue{,WithProperties}
    status: "*last"
    retained-by: clRetainCommandQueue
  cl-program:
    noun: OpenCL program
    release: clReleaseProgram(%)
    counted: true
    acquired-by: ["clCreateProgramWith{Source,Binary,BuiltInKernels,IL}", clLinkProgram]
    status: "*last"
    retained-by: clRetainProgram
  cl-kernel:
    noun: OpenCL kernel
    release: clReleaseKernel(%)
    counted: true
    acquired-by: [clCreateKernel, clCloneKernel]
    status: "*last"
    retained-by: clRetainKernel
  cl-sampler:
    noun: OpenCL sampler
    release: clReleaseSampler(%)
    counted: true
    acquired-by: clCreateSampler{,WithProperties}
    status: "*last"
    retained-by: clRetainSampler
  cl-event:
    noun: OpenCL event
    release: clReleaseEvent(%)
    counted: true
    acquired-by: clCreateUserEvent
    status: "*last"
    retained-by: clRetainEvent

functions:
  # Only CL_MEM_USE_HOST_PTR keeps the host's memory, so the buffer is not known to need it.
  clCreateBuffer:
    status: "*last"
    effects: [{acquires: ret, family: cl-memory, size: 2}, {lends: 3}]
  clCreateBufferWithProperties:
    status: "*last"
    effects: [{acquires: ret, family: cl-memory, size: 3}, {lends: 4}]
  clCreateSubBuffer:
    status: "*last"
    effects:
      - {acquires: ret, family: cl-memory}
      - {holds: 0, in: ret, on-success: true}
  clSVMAlloc: {result: pointer, acquires: ret, family: cl-svm, size: 2}
  clSVMFree: {result: other, releases: 1, family: cl-svm}

  clSetKernelArg: {lends: "*3", to: 0, slot: argument, slot-argument: 1}
  clSetKernelArgSVMPointer: {lends: 2, to: 0, slot: argument, slot-argument: 1}
  clGetKernel*Info: {inspects: 0}

  # A command gives an event, unless its last argument is null.
  clEnqueue{Read,Write,Copy}{BufferRect,Image}:
    acquires: "*last"
    family: cl-event
    also: ["clEnqueue{FillBuffer,FillImage,CopyImageToBuffer,CopyBufferToImage,MigrateMemObjects}",
           "clEnqueue{NDRangeKernel,NativeKernel,Task,Marker,MarkerWithWaitList,BarrierWithWaitList}",
           "clEnqueueSVM{MemFill,Map,Unmap,MigrateMem}"]
  clEnqueueWriteBuffer:
    effects: [{copies: 5, to: 1}, {acquires: "*last", family: cl-event}]
  clEnqueueReadBuffer:
    effects: [{copies: 1, to: 5}, {acquires: "*last", family: cl-event}]
  clEnqueueCopyBuffer:
    effects: [{copies: 1, to: 2}, {acquires: "*last", family: cl-event}]
  clEnqueueSVMMemcpy:
    effects: [{copies: 3, to: 2}, {acquires: "*last", family: cl-event}]
  clEnqueueSVMFree:
    effects: [{takes: "2[]"}, {acquires: "*last", family: cl-event}]
  clEnqueueMapBuffer:
    status: "*last"
    effects: [{acquires: ret, family: cl-mapping, size: 5}, {acquires: "*8", family: cl-event}]
  clEnqueueMapImage:
    status: "*last"
    effects: [{acquires: ret, family: cl-mapping}, {acquires: "*10", family: cl-event}]
  clEnqueueUnmapMemObject:
    effects: [{releases: 2, family: cl-mapping}, {acquires: "*last", family: cl-event}]

  # The callback may release the object and its own data.
  clSetEventCallback:
    effects: [{takes: 0}, {takes: 3}]
  clSet{MemObjectDestructor,ContextDestructor,ProgramRelease}Callback: {takes: 2}

  clGetExtensionFunctionAddress{,ForPlatform}: {result: other}
  cl{Get,Set,Enqueue}[A-Z]*:
    also: [clBuildProgram, clCompileProgram, clCreateKernelsInProgram, clWaitForEvents, clFlush, clFinish]

# A command retains its objects, and an object its context or program. clSVMFree waits for no command.
uses-end:
  - clEnqueue{Read,Write,Copy,Fill}*
  - clEnqueue{NDRangeKernel,Task,Marker*,Barrier*,WaitForEvents,MigrateMemObjects,UnmapMemObject}
  - clCreate{Buffer*,SubBuffer,CommandQueue*,Kernel*,ProgramWith*,Sampler*,UserEvent,Pipe}
  - cl{Get,Retain,Release}*
  - cl{BuildProgram,CompileProgram,LinkProgram,WaitForEvents,Flush,Finish,SetUserEventStatus}
  - clSetKernelArg{,SVMPointer}
uses-last: "*"
