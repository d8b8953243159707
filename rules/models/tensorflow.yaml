# TensorFlow's C and eager APIs. A TF_Status stands for the code in it: a call writes the code through its last
# argument, and TF_GetCode reads it back.
version: 1

families:
  tf-status: {noun: TensorFlow status, release: TF_DeleteStatus(%), released-by: TF_DeleteStatus, quiet: true}
  tf-tensor: {noun: TensorFlow tensor, release: TF_DeleteTensor(%), released-by: TF_DeleteTensor}
  tf-handle: {noun: TensorFlow tensor handle, release: TFE_DeleteTensorHandle(%), released-by: TFE_DeleteTensorHandle}
  tf-op: {noun: TensorFlow operation, release: TFE_DeleteOp(%), acquired-by: TFE_NewOp, status: "*last"}
  tf-context: {noun: TensorFlow context, release: TFE_DeleteContext(%), acquired-by: TFE_NewContext, status: "*last"}
  tf-session:
    noun: TensorFlow session
    release: TF_DeleteSession(%, status)
    acquired-by: [TF_NewSession, TF_LoadSessionFromSavedModel]
    status: "*last"
  tf-dlpack:
    noun: DLPack tensor
    release: TFE_CallDLManagedTensorDeleter(%)
    acquired-by: TFE_HandleToDLPack
    status: "*last"

functions:
  TF_NewStatus:
    effects: [{acquires: ret, family: tf-status}, {fills: ret}]
  TF_GetCode: {alias: ret, of: "*0"}

  TF_AllocateTensor: {result: pointer, acquires: ret, family: tf-tensor, size: 3}
  # The deallocator gets the data and its own argument, also where the call fails.
  TF_NewTensor:
    result: pointer
    effects: [{takes: 3}, {takes: 6}, {acquires: ret, family: tf-tensor, size: 4}]
  TF_TensorMaybeMove:
    result: pointer
    effects:
      - {acquires: ret, family: tf-tensor}
      - {copies: 0, to: ret, on-success: true}
      - {releases: 0, family: tf-tensor, on-success: true}
  TF_SessionRun: {status: "*last", acquires: "6[]", count: 7, family: tf-tensor}
  TF_TensorData: {view: ret, of: 0, also: TFE_TensorHandleDevicePointer}

  TFE_NewTensorHandle{,FromTensor}: {status: "*last", acquires: ret, family: tf-handle}
  TFE_TensorHandleCopy{ToDevice,SharingTensor}:
    status: "*last"
    effects: [{acquires: ret, family: tf-handle}, {copies: 0, to: ret, on-success: true}]
  TFE_TensorHandleResolve:
    status: "*last"
    effects: [{acquires: ret, family: tf-tensor}, {copies: 0, to: ret, on-success: true}]
  TFE_NewTensorHandleFromDeviceMemory:
    status: "*last"
    effects: [{takes: 5}, {takes: 8}, {acquires: ret, family: tf-handle, size: 6}]
  TFE_HandleFromDLPack:
    status: "*1"
    effects: [{takes: 0}, {acquires: ret, family: tf-handle}]
  TFE_Execute: {status: "*last", acquires: "1[]", count: "*2", family: tf-handle}

  TF_[A-Z][a-z]*: {also: "TFE_[A-Z][a-z]*"}

unknown:
  - TF{,E}_*Delete*
  - TF_{SetOutput,AssignVariable}*
  - TFE_NewCustomDeviceTensorHandle

# An operation retains its inputs, and a handle its tensor. Whatever is made in a context needs that context.
uses-end:
  - TF_{GetCode,Message,NumDims,Dim,TensorByteSize,TensorElementCount,TensorType,SessionRun}
  - TFE_{NewTensorHandle,OpAddInput,OpSetDevice,Execute,TensorHandleResolve,TensorHandleCopySharingTensor}
  - TFE_TensorHandle{DataType,NumDims,NumElements,Dim}
  - TFE_OpSetAttr{Bool,Int,Float,Type,String,Shape}
uses-last: "*"
