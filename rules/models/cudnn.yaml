# cuDNN. A descriptor only borrows the memory that it is given, such as the dropout state.
version: 1
result: status
ends-at-reset: true

families:
  cudnn-handle: {noun: cuDNN handle, release: cudnnDestroy(%), acquired-by: cudnnCreate}
  cudnn-backend:
    noun: cuDNN backend descriptor
    release: cudnnBackendDestroyDescriptor(%)
    acquired-by: cudnnBackendCreateDescriptor
    at: "*1"
  cudnn-activation:
    noun: cuDNN activation descriptor
    release: cudnnDestroyActivationDescriptor(%)
    acquired-by: cudnnCreateActivationDescriptor
  cudnn-attention:
    noun: cuDNN attention descriptor
    release: cudnnDestroyAttnDescriptor(%)
    acquired-by: cudnnCreateAttnDescriptor
  cudnn-convolution:
    noun: cuDNN convolution descriptor
    release: cudnnDestroyConvolutionDescriptor(%)
    acquired-by: cudnnCreateConvolutionDescriptor
  cudnn-ctc-loss:
    noun: cuDNN CTC loss descriptor
    release: cudnnDestroyCTCLossDescriptor(%)
    acquired-by: cudnnCreateCTCLossDescriptor
  cudnn-dropout:
    noun: cuDNN dropout descriptor
    release: cudnnDestroyDropoutDescriptor(%)
    acquired-by: cudnnCreateDropoutDescriptor
  cudnn-filter:
    noun: cuDNN filter descriptor
    release: cudnnDestroyFilterDescriptor(%)
    acquired-by: cudnnCreateFilterDescriptor
  cudnn-fused-constants:
    noun: cuDNN fused-ops parameter pack
    release: cudnnDestroyFusedOpsConstParamPack(%)
    acquired-by: cudnnCreateFusedOpsConstParamPack
  cudnn-fused-plan:
    noun: cuDNN fused-ops plan
    release: cudnnDestroyFusedOpsPlan(%)
    acquired-by: cudnnCreateFusedOpsPlan
  cudnn-fused-variants:
    noun: cuDNN fused-ops parameter pack
    release: cudnnDestroyFusedOpsVariantParamPack(%)
    acquired-by: cudnnCreateFusedOpsVariantParamPack
  cudnn-lrn:
    noun: cuDNN LRN descriptor
    release: cudnnDestroyLRNDescriptor(%)
    acquired-by: cudnnCreateLRNDescriptor
  cudnn-op-tensor:
    noun: cuDNN tensor operation descriptor
    release: cudnnDestroyOpTensorDescriptor(%)
    acquired-by: cudnnCreateOpTensorDescriptor
  cudnn-pooling:
    noun: cuDNN pooling descriptor
    release: cudnnDestroyPoolingDescriptor(%)
    acquired-by: cudnnCreatePoolingDescriptor
  cudnn-reduction:
    noun: cuDNN reduction descriptor
    release: cudnnDestroyReduceTensorDescriptor(%)
    acquired-by: cudnnCreateReduceTensorDescriptor
  cudnn-rnn:
    noun: cuDNN RNN descriptor
    release: cudnnDestroyRNNDescriptor(%)
    acquired-by: cudnnCreateRNNDescriptor
  cudnn-rnn-data:
    noun: cuDNN RNN data descriptor
    release: cudnnDestroyRNNDataDescriptor(%)
    acquired-by: cudnnCreateRNNDataDescriptor
  cudnn-sequence:
    noun: cuDNN sequence descriptor
    release: cudnnDestroySeqDataDescriptor(%)
    acquired-by: cudnnCreateSeqDataDescriptor
  cudnn-spatial-transformer:
    noun: cuDNN spatial transformer descriptor
    release: cudnnDestroySpatialTransformerDescriptor(%)
    acquired-by: cudnnCreateSpatialTransformerDescriptor
  cudnn-tensor:
    noun: cuDNN tensor descriptor
    release: cudnnDestroyTensorDescriptor(%)
    acquired-by: cudnnCreateTensorDescriptor
  cudnn-tensor-transform:
    noun: cuDNN tensor transform descriptor
    release: cudnnDestroyTensorTransformDescriptor(%)
    acquired-by: cudnnCreateTensorTransformDescriptor
  cudnn-rnn-plan:
    noun: cuDNN persistent RNN plan
    release: cudnnDestroyPersistentRNNPlan(%)
    acquired-by: cudnnCreatePersistentRNNPlan
    at: "*3"

functions:
  cudnnSetStream: {lends: 1, to: 0, slot: stream}
  cudnnGetStream: {recalls: "*1", from: 0, slot: stream}
  cudnn{Set,Restore}DropoutDescriptor: {lends: 3, to: 0, slot: states}
  cudnnGetDropoutDescriptor: {recalls: "*3", from: 0, slot: states}
  cudnnGet*{Size,Algorithm}*: {inspects: 0, also: cudnnDropoutGet*}
  cudnnGet{ErrorString,Version,CudartVersion,MaxDeviceVersion}: {result: pure}
  cudnn[A-Z]*:

unknown: cudnn*{Free,Destroy}*

uses-end:
  - cudnn*{Forward,Backward}*
  - cudnn{Create,Destroy,Get,Find,Derive,Transform,DropoutGet}*
  - cudnn{Add,Op,Reduce,Scale,Set}Tensor
  - cudnn{CTCLoss,Im2Col,ReorderFilterAndBias,SetStream,SetDropoutDescriptor,RestoreDropoutDescriptor}
  - cudnnSet{Activation,CTCLoss,Convolution,Filter,LRN,OpTensor,Pooling,RNNData,ReduceTensor}*
  - cudnnSet{SeqData,SpatialTransformer,Tensor}*
uses-last:
  - "*"
  - cudnnCreatePersistentRNNPlan
  - cudnnGetFusedOps*
  # These give pointers into the weights.
  - cudnnGet{RNNWeightParams,RNNLinLayer*,MultiHeadAttnWeights}

streams:
  "*":
  cudnn{Activation,Batch,Convolution,Dropout,LRN,MultiHeadAttn,Normalization,Pooling,RNN,Softmax}*{Forward,Backward}*:
    {queues: all, on-handle: 0}
  cudnn{Add,Op,Reduce,Scale,Set,Transform}Tensor: {queues: all, on-handle: 0}
  cudnn{Find*,Destroy}: {finishes-all: true}
