# ONNX Runtime, whose calls are members of the OrtApi table. A null OrtStatus is success.
version: 1
result: status

families:
  ort-value:
    noun: ONNX Runtime value
    release: api->ReleaseValue(%)
    acquired-by: OrtApi.{CreateTensorAsOrtValue,CreateValue,GetValue}
    at: "*last"
    released-by: OrtApi.ReleaseValue
  ort-memory:
    noun: ONNX Runtime buffer
    release: api->AllocatorFree(allocator, %)
    memory: true
    acquired-by: OrtApi.AllocatorAlloc
    at: "*2"
    size: 1
    released-by: OrtApi.AllocatorFree
  ort-environment:
    noun: ONNX Runtime environment
    release: api->ReleaseEnv(%)
    acquired-by: OrtApi.CreateEnv{,WithCustomLogger,WithGlobalThreadPools}
    at: "*last"
    released-by: OrtApi.ReleaseEnv
  ort-session:
    noun: ONNX Runtime session
    release: api->ReleaseSession(%)
    acquired-by: OrtApi.CreateSession{,FromArray}
    at: "*last"
    released-by: OrtApi.ReleaseSession
  ort-session-options:
    noun: ONNX Runtime set of session options
    release: api->ReleaseSessionOptions(%)
    acquired-by: OrtApi.{Create,Clone}SessionOptions
    at: "*last"
    released-by: OrtApi.ReleaseSessionOptions
  ort-run-options:
    noun: ONNX Runtime set of run options
    release: api->ReleaseRunOptions(%)
    acquired-by: OrtApi.CreateRunOptions
    at: "*last"
    released-by: OrtApi.ReleaseRunOptions
  ort-binding:
    noun: ONNX Runtime I/O binding
    release: api->ReleaseIoBinding(%)
    acquired-by: OrtApi.CreateIoBinding
    at: "*last"
    released-by: OrtApi.ReleaseIoBinding
  ort-allocator:
    noun: ONNX Runtime allocator
    release: api->ReleaseAllocator(%)
    acquired-by: OrtApi.CreateAllocator
    at: "*last"
    released-by: OrtApi.ReleaseAllocator
  ort-memory-info:
    noun: ONNX Runtime memory info
    release: api->ReleaseMemoryInfo(%)
    acquired-by: OrtApi.Create{,Cpu}MemoryInfo
    at: "*last"
    released-by: OrtApi.ReleaseMemoryInfo

functions:
  OrtApi.Run: {acquires: "7[]", count: 6, family: ort-value, only-if-null: true}
  OrtApi.CreateTensorWithDataAsOrtValue:
    effects: [{acquires: "*6", family: ort-value}, {lends: 1, to: "*6", on-success: true}]
  OrtApi.CreateTensorWithDataAndDeleterAsOrtValue:
    effects: [{takes: 1}, {acquires: "*6", family: ort-value}]
  # The array is followed; the values in it are not.
  OrtApi.GetBoundOutputValues: {acquires: "*2", family: ort-memory}
  OrtApi.GetTensorMutableData: {view: "*1", of: 0, on-success: true}
  OrtApi.{IsTensor,GetTensorTypeAndShape,GetValueCount,GetValueType}: {inspects: 0}
  OrtAllocator.Free: {result: other, releases: 1, family: ort-memory}
  OrtModelEditorApi.AddInitializerToGraph: {takes: 2, on-success: true}

  OrtApi.{CreateStatus,GetErrorCode,GetErrorMessage,GetBuildInfoString,GetKeyValue,Get*Api}: {result: other}
  OrtApi.{Ep,Hardware}Device_*: {result: other}
  OrtApi.*: {also: "OrtSessionOptionsAppendExecutionProvider_*"}

unknown: [OrtApi.Release*, OrtApi.RunAsync]

uses-end:
  - OrtApi.{Run,RunWithBinding,IsTensor,GetTensorTypeAndShape,GetValueCount,GetValueType,SessionGet*Count}
  - OrtApi.{SetIntraOpNumThreads,SetInterOpNumThreads,SetSessionGraphOptimizationLevel,CloneSessionOptions}
uses-last: "*"
